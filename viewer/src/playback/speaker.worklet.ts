/** Plays the frames' sound through the jitter buffer, and tells the page which moment it is playing. */

import { Pacer } from "./pacer.ts";
import { type Played, SPEAKER, type ToSpeaker } from "./traffic.ts";

declare const sampleRate: number;
declare const currentTime: number;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: new () => AudioWorkletProcessor): void;

const KEPT_SECONDS = 4;
const FULL_SCALE = 32768;
/** Where the sound breaks off or skips, the step dies away by this factor a sample, instead of clicking. */
const STEP_DECAY = 0.97;

class Speaker extends AudioWorkletProcessor {
  private readonly ring = new Int16Array(KEPT_SECONDS * sampleRate);
  private pacer = new Pacer();
  private received = 0;
  /** The sample that follows on what was played last, unless that was a gap. */
  private following?: number;
  private lastValue = 0;
  private step = 0;

  constructor() {
    super();
    this.port.onmessage = ({ data: receiver }: MessageEvent<MessagePort>) => {
      receiver.onmessage = ({ data }) => this.receive(data);
    };
  }

  private receive(message: ToSpeaker): void {
    if (message.type === "restart") {
      this.pacer = new Pacer();
      this.ring.fill(0);
      return;
    }
    const { firstSample, samples } = message;
    const end = firstSample + samples.length;
    // Samples that the service skipped are silence.
    for (let at = Math.max(Math.min(this.received, firstSample), end - this.ring.length); at < end; at++) {
      this.ring[at % this.ring.length] = samples[at - firstSample] ?? 0;
    }
    this.received = end;
    this.pacer.arrive(end / sampleRate, currentTime);
  }

  private sample(at: number): number {
    return (this.ring[at % this.ring.length] ?? 0) / FULL_SCALE;
  }

  private isSilent(count: number): boolean {
    const first = Math.round(this.pacer.position * sampleRate);
    for (let at = first; at < Math.min(first + count, this.received); at++) if (this.sample(at) !== 0) return false;
    return true;
  }

  process(_: Float32Array[][], outputs: Float32Array[][]): boolean {
    const output = outputs[0]?.[0];
    if (!output) return true;
    const start = this.pacer.advance(currentTime, output.length / sampleRate, this.isSilent(2 * output.length));
    const first = start === undefined ? undefined : Math.round(start * sampleRate);
    const source = (i: number) => (first === undefined ? 0 : this.sample(first + i));
    if (first !== this.following) this.step = this.lastValue - source(0);
    for (let i = 0; i < output.length; i++) {
      this.step = Math.abs(this.step) < 1 / FULL_SCALE ? 0 : this.step * STEP_DECAY;
      output[i] = this.lastValue = source(i) + this.step;
    }
    this.following = first === undefined ? undefined : first + output.length;
    this.port.postMessage({ contextTime: currentTime, time: start ?? this.pacer.position } satisfies Played);
    return true;
  }
}

registerProcessor(SPEAKER, Speaker);
