/** Reads `/frames` off the main thread and hands the sound straight to the speaker: slow drawing cannot starve it. */

import { PictureDecoder } from "../picture/decoder.ts";
import type { FramesMessage, Header } from "../service/messages.ts";
import { closed, keepTrying } from "../service/retry.ts";
import { CompactDecoder, type Decoded } from "./compact.ts";
import type { Pose } from "./poses.ts";
import { type FromReceiver, type ToReceiver, type ToSpeaker, wallTime } from "./traffic.ts";

/** The fixed part of a frame: time (f64), first sample (u64), the character's place (u32), samples (u32). */
const FIXED_BYTES = 24;

let speaker: MessagePort | undefined;
let header: Header | undefined;
let decoder: CompactDecoder | undefined;
/** The frames of one moment, by character, until the last has come. */
const moment = new Map<string, Decoded>();

const toPage = (message: FromReceiver) => postMessage(message);
const toSpeaker = (message: ToSpeaker) => speaker?.postMessage(message);
const pictures = new PictureDecoder((character, picture) => {
  postMessage({ type: "picture", character, picture } satisfies FromReceiver, {
    transfer: picture ? [picture.image] : [],
  });
});

function receive(data: string | ArrayBuffer): void {
  if (typeof data === "string") {
    const message: FramesMessage = JSON.parse(data);
    if (message.type === "header") {
      header = message;
      moment.clear();
      pictures.clear();
      decoder = header.coding ? new CompactDecoder(header, header.coding) : undefined;
    }
    if (message.type === "picture") pictures.take(message);
    else toPage(message);
    return;
  }
  const frame = decoder ? decoder.decode(new Uint8Array(data)) : plainFrame(data);
  const character = frame && header?.characters[frame.place];
  if (!header || !character) return;
  moment.set(character.id, frame);
  if (frame.place < header.characters.length - 1) return;
  const samples = mixed([...moment.values()].map((each) => each.samples));
  toSpeaker({ type: "sound", firstSample: frame.sample - samples.length, samples });
  const time = frame.sample / header.sampleRate;
  const poses = new Map<string, Pose>();
  for (const [id, { values }] of moment)
    poses.set(id, { time, values: new Float32Array(values), joints: character.skeleton.names.length });
  moment.clear();
  toPage({ type: "pose", poses, arrived: wallTime() });
}

/** They end together, but a newcomer's may begin later. */
function mixed(sounds: Int16Array[]): Int16Array {
  const length = Math.max(...sounds.map((sound) => sound.length));
  return new Int16Array(length).map((_, at) => {
    const sum = sounds.reduce((sum, sound) => sum + (sound[at - length + sound.length] ?? 0), 0);
    return Math.min(Math.max(sum, -32768), 32767);
  });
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
  pictures.clear();
}

self.onmessage = ({ data }: MessageEvent<ToReceiver>) => {
  if (data.type === "speaker") speaker = data.port;
  else void keepTrying((succeeded) => listen(data.url, succeeded));
};
