/** What the page, the receiver (a worker) and the speaker (a worklet) say to each other. */

import type { FacePicture } from "../picture/decoder.ts";
import type { FramesMessage, PictureMessage } from "../service/messages.ts";
import type { Pose } from "./poses.ts";

/** A new connection, whose clock may have nothing to do with the last one's. */
export interface Restart {
  type: "restart";
}

export type ToReceiver = { type: "connect"; url: string } | { type: "speaker"; port: MessagePort };

export type FromReceiver =
  | Restart
  | Exclude<FramesMessage, PictureMessage>
  | { type: "picture"; character: string; picture?: FacePicture }
  | { type: "pose"; poses: Map<string, Pose>; arrived: number };

export type ToSpeaker = Restart | { type: "sound"; firstSample: number; samples: Int16Array };

/** When the audio context's clock says `contextTime`, the sound is at the world's `time`. */
export interface Played {
  contextTime: number;
  time: number;
}

export const SPEAKER = "speaker";

/** A steady wall clock that all threads share [s]. */
export function wallTime(): number {
  return (performance.timeOrigin + performance.now()) / 1000;
}
