/** Cuts its input into pieces of 16-bit samples. */

import { FULL_SCALE, PIECE_SECONDS, type Piece, RECORDER } from "./piece.ts";

declare const sampleRate: number;
declare const currentTime: number;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: new () => AudioWorkletProcessor): void;

class Recorder extends AudioWorkletProcessor {
  private readonly samples = new Int16Array(Math.round(PIECE_SECONDS * sampleRate));
  private filled = 0;

  process(inputs: Float32Array[][]): boolean {
    for (const value of inputs[0]?.[0] ?? []) {
      this.samples[this.filled++] = Math.round(FULL_SCALE * Math.max(-1, Math.min(1, value)));
      if (this.filled < this.samples.length) continue;
      this.port.postMessage({ samples: this.samples, sampleRate, contextTime: currentTime } satisfies Piece);
      this.filled = 0;
    }
    return true;
  }
}

registerProcessor(RECORDER, Recorder);
