/** Reads `/frames` off the main thread and hands the sound straight to the speaker: slow drawing cannot starve it. */

import type { FramesMessage, Header } from "../service/messages.ts";
import { closed, keepTrying } from "../service/retry.ts";
import { CompactDecoder, type Decoded } from "./compact.ts";
import { type FromReceiver, type ToReceiver, type ToSpeaker, wallTime } from "./traffic.ts";

/** The fixed part of a frame: time (f64), first sample (u64), the character's place (u32), samples (u32). */
const FIXED_BYTES = 24;

let speaker: MessagePort | undefined;
let header: Header | undefined;
let decoder: CompactDecoder | undefined;

const toPage = (message: FromReceiver) => postMessage(message);
const toSpeaker = (message: ToSpeaker) => speaker?.postMessage(message);

function receive(data: string | ArrayBuffer): void {
  if (typeof data === "string") {
    const message: FramesMessage = JSON.parse(data);
    if (message.type === "header") {
      header = message;
      decoder = header.coding ? new CompactDecoder(header, header.coding) : undefined;
    }
    toPage(message);
    return;
  }
  const frame = decoder ? decoder.decode(new Uint8Array(data)) : plainFrame(data);
  const character = frame && header?.characters[frame.place];
  if (!header || !character || frame.place !== 0) return;
  toSpeaker({ type: "sound", firstSample: frame.sample - frame.samples.length, samples: frame.samples });
  const time = frame.sample / header.sampleRate;
  const pose = { time, values: new Float32Array(frame.values), joints: character.skeleton.names.length };
  toPage({ type: "pose", pose, arrived: wallTime() });
}

function plainFrame(data: ArrayBuffer): Decoded {
  const fixed = new DataView(data);
  const soundBegins = data.byteLength - 2 * fixed.getUint32(20, true);
  const samples = new Int16Array(data.slice(soundBegins));
  const values = new Float32Array(data.slice(FIXED_BYTES, soundBegins));
  return {
    place: fixed.getUint32(16, true),
    sample: Number(fixed.getBigUint64(8, true)) + samples.length,
    values,
    samples,
  };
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
