/** The 1€ filter (Casiez, Roussel and Vogel 2012): it steadies what is still, and lets fast motion through. */

import { Quaternion } from "three";

/** How a kind of value is compared and blended, and how it is smoothed. */
export interface Kind<T> {
  distance(one: T, other: T): number;
  blend(from: T, to: T, share: number): T;
  /** The cutoff at rest [Hz], and its rise with each unit a second. */
  cutoff: number;
  rise: number;
}

export const WEIGHTS: Kind<number> = {
  distance: (one, other) => Math.abs(one - other),
  blend: (from, to, share) => from + share * (to - from),
  cutoff: 2,
  rise: 4,
};

export const ROTATIONS: Kind<Quaternion> = {
  distance: (one, other) => one.angleTo(other),
  blend: (from, to, share) => new Quaternion().slerpQuaternions(from, to, share),
  cutoff: 1,
  rise: 1.5,
};

/** Of values by name. One that was missing starts afresh. */
export class Smoother<T> {
  private readonly kind: Kind<T>;
  private last: Record<string, T> = {};

  constructor(kind: Kind<T>) {
    this.kind = kind;
  }

  /** `seconds` have passed since the last call. */
  smooth(values: Record<string, T>, seconds: number): Record<string, T> {
    const { distance, blend, cutoff, rise } = this.kind;
    const smoothed = Object.entries(values).map(([name, value]) => {
      const before = this.last[name] ?? value;
      const cycles = cutoff * seconds + rise * distance(before, value);
      return [name, blend(before, value, 1 - Math.exp(-2 * Math.PI * cycles))];
    });
    this.last = Object.fromEntries(smoothed);
    return this.last;
  }
}
