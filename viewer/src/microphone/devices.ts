/** Opening a microphone or a camera, with the browser's errors put in words that say what to do. */

import { reasonOf } from "../service/http.ts";

export type DeviceKind = "microphone" | "camera";

/** Asks for the permission if need be. Stop the stream's tracks to release the device. */
export async function openDevice(kind: DeviceKind, constraints: MediaTrackConstraints): Promise<MediaStream> {
  if (!isSecureContext) {
    throw new Error(`Browsers give the ${kind} only to a secure page. Open this one on localhost or over HTTPS.`);
  }
  try {
    return await navigator.mediaDevices.getUserMedia({ [kind === "camera" ? "video" : "audio"]: constraints });
  } catch (error) {
    throw new Error(explain(kind, error), { cause: error });
  }
}

function explain(kind: DeviceKind, error: unknown): string {
  switch (error instanceof DOMException ? error.name : "") {
    case "NotAllowedError":
      return (
        `Permission to use the ${kind} was refused. Allow it for this site, beside the address bar, ` +
        "and for the browser in the system's privacy settings. Then try again."
      );
    case "NotFoundError":
      return `No ${kind} was found. Connect one, and try again.`;
    // Firefox has the second name for a device that is busy.
    case "NotReadableError":
    case "AbortError":
      return `The ${kind} could not be started. Another program may be using it: close that, and try again.`;
    default:
      return `The ${kind} could not be opened (${reasonOf(error)}). Try another one, or another browser.`;
  }
}
