/** The packets of `/frames?format=compact`, as docs/reference/compact.md specifies them. */

import type { Coding, Header } from "../service/messages.ts";
import { Predictor } from "./predictor.ts";

const VERSION = 1;
const [PREDICTED, SOUND] = [0, 2];
const START = 0xffff;
const CHECK_BYTES = 2;
const LONGEST_SILENCE_SECONDS = 10;

export interface Decoded {
  /** The character's, in the header. */
  place: number;
  /** The world's time, in samples. The sound ends there. */
  sample: number;
  /** The root's position, each joint's rotation, and then the face's weights. */
  values: ArrayLike<number>;
  samples: Int16Array;
}

interface Track {
  predictor?: Predictor;
  check?: number;
  sample?: number;
  sound?: Int16Array;
}

function crc(bytes: Uint8Array, start: number): number {
  let check = start;
  for (const byte of bytes) {
    check ^= byte << 8;
    for (let bit = 0; bit < 8; bit++) check = ((check << 1) ^ (check & 0x8000 ? 0x1021 : 0)) & 0xffff;
  }
  return check;
}

const damaged = (cause: string) => new Error(`the compact stream is damaged: ${cause}`);

/** For the packets that follow one header. */
export class CompactDecoder {
  private readonly header: Header;
  private readonly coding: Coding;
  private readonly tracks: Track[];

  constructor(header: Header, coding: Coding) {
    if (coding.version !== VERSION) throw new Error(`version ${coding.version} of the compact coding cannot be read`);
    this.header = header;
    this.coding = coding;
    this.tracks = header.characters.map(() => ({}));
  }

  /** Nothing for sound, which comes with the next pose, and while an intra frame is awaited, as after an error. */
  decode(packet: Uint8Array): Decoded | undefined {
    const [low = 0, high = 0] = packet;
    const [tag, tagBytes] = low < 128 ? [low, 1] : [low - 128 + 128 * high, 2];
    if (packet.length < tagBytes + CHECK_BYTES) throw damaged("a packet is cut short");
    const [place, kind] = [tag >> 2, tag & 3];
    const track = this.tracks[place];
    if (!track || kind > SOUND) throw damaged("a packet is of no known kind or character");
    if (kind === PREDICTED && !track.predictor) {
      track.sound = undefined;
      return undefined;
    }
    const body = packet.slice(tagBytes, -CHECK_BYTES);
    const check = crc(packet.subarray(0, -CHECK_BYTES), (kind === PREDICTED ? track.check : undefined) ?? START);
    if (check !== (packet.at(-2) ?? 0) + 256 * (packet.at(-1) ?? 0) || (kind === SOUND && body.length % 2)) {
      this.tracks[place] = {};
      throw damaged("a packet is cut or changed, or the one before it is missing");
    }
    if (kind === SOUND) {
      track.sound = new Int16Array(body.buffer);
      return undefined;
    }
    const predictor = (kind === PREDICTED && track.predictor) || new Predictor([1, ...this.coding.groups]);
    const [sample = 0, ...levels] = predictor.decode(body);
    const silence = Math.min(sample - (track.sample ?? sample), LONGEST_SILENCE_SECONDS * this.header.sampleRate);
    this.tracks[place] = { predictor, check, sample };
    return { place, sample, values: this.pose(levels), samples: track.sound ?? new Int16Array(Math.max(silence, 0)) };
  }

  private pose(levels: number[]): number[] {
    const parameters = this.coding.steps.map((step, index) => (levels[index] ?? 0) * step);
    const [values, face] = [parameters.slice(0, 3), parameters.length - this.header.faceNames.length];
    for (let at = 3; at < face; at += 3) {
      const [x = 0, y = 0, z = 0] = parameters.slice(at, at + 3);
      const size = x * x + y * y + z * z;
      values.push(...[2 * x, 2 * y, 2 * z, 1 - size].map((value) => value / (1 + size)));
    }
    return [...values, ...parameters.slice(face).map((weight) => Math.min(Math.max(weight, 0), 1))];
  }
}
