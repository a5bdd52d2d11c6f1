/** What the recorder (a worklet) sends to the page. */

export interface Piece {
  /** Mono. */
  samples: Int16Array;
  sampleRate: number;
  /** When it was recorded, on the audio context's clock [s]. */
  contextTime: number;
}

export const RECORDER = "recorder";
export const PIECE_SECONDS = 0.032;
export const FULL_SCALE = 32767;
