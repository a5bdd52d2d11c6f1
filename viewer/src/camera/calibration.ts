/** A person's face and shoulders at rest. */

import type { ChestMeasures } from "./body.ts";
import type { FaceMeasures } from "./face.ts";

export interface Measures {
  face: FaceMeasures;
  chest: ChestMeasures;
}

const SECONDS = 1;
/** So that a blink is outvoted where the tracker is slow. */
const FEWEST_SAMPLES = 3;

function medians<T extends Record<string, number>>(samples: T[]): T {
  const median = (name: string) => samples.map((each) => each[name] ?? 0).sort((a, b) => a - b)[samples.length >> 1];
  return Object.fromEntries(Object.keys(samples[0] ?? {}).map((name) => [name, median(name)])) as T;
}

export class Calibration {
  /** There once the face has been seen for a second on end. */
  rest?: Measures;
  private samples: Measures[] = [];
  private began = 0;

  /** `time` is in seconds. */
  add(measures: Measures | undefined, time: number): void {
    if (this.rest) return;
    if (!this.samples.length) this.began = time;
    this.samples = measures ? [...this.samples, measures] : [];
    if (time - this.began < SECONDS || this.samples.length < FEWEST_SAMPLES) return;
    const { samples } = this;
    this.rest = { face: medians(samples.map(({ face }) => face)), chest: medians(samples.map(({ chest }) => chest)) };
  }
}
