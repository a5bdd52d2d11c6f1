/** Reads `/frames` off the main thread and hands the sound straight to the speaker: slow drawing cannot starve it. */

import type { FramesMessage, Header } from "../service/messages.ts";
import { closed, keepTrying } from "../service/retry.ts";
import { type FromReceiver, type ToReceiver, type ToSpeaker, wallTime } from "./traffic.ts";

/** The fixed part of a frame: time (f64), first sample (u64), the character's place (u32), samples (u32). */
const FIXED_BYTES = 24;

let speaker: MessagePort | undefined;
let header: Header | undefined;

const toPage = (message: FromReceiver) => postMessage(message);
const toSpeaker = (message: ToSpeaker) => speaker?.postMessage(message);

function receive(data: string | ArrayBuffer): void {
  if (typeof data === "string") {
    const message: FramesMessage = JSON.parse(data);
    if (message.type === "header") header = message;
    toPage(message);
    return;
  }
  const fixed = new DataView(data);
  const character = header?.characters[0];
  if (!character || fixed.getUint32(16, true) !== 0) return;
  const soundBegins = data.byteLength - 2 * fixed.getUint32(20, true);
  const samples = new Int16Array(data.slice(soundBegins));
  toSpeaker({ type: "sound", firstSample: Number(fixed.getBigUint64(8, true)), samples });
  const values = new Float32Array(data.slice(FIXED_BYTES, soundBegins));
  const pose = { time: fixed.getFloat64(0, true), values, joints: character.skeleton.names.length };
  toPage({ type: "pose", pose, arrived: wallTime() });
}

async function listen(url: string, succeeded: () => void): Promise<void> {
  const socket = new WebSocket(url);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    succeeded();
    toPage({ type: "restart" });
    toSpeaker({ type: "restart" });
  };
  socket.onmessage = ({ data }) => receive(data);
  await closed(socket);
}

self.onmessage = ({ data }: MessageEvent<ToReceiver>) => {
  if (data.type === "speaker") speaker = data.port;
  else void keepTrying((succeeded) => listen(data.url, succeeded));
};
