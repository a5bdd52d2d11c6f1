/** Finds smiles and nods in a person's face, and gives the behaviors that answer them. Times are in seconds. */

import { MathUtils } from "three";
import { type FaceMeasures, faceWeights } from "./face.ts";

const ANSWERS = {
  smile: { behavior: '<faceLexeme id="smile" lexeme="SMILE" amount="0.9" start="0" end="2.5"/>', apart: 6 },
  nod: { behavior: '<head id="nod" lexeme="NOD" amount="0.5"/>', apart: 4 },
};
type Signal = keyof typeof ANSWERS;

/** A smile begins at one weight and ends at a lower. A shorter one may be a vowel. */
const SMILE = { begins: 0.45, ends: 0.2, seconds: 0.4 };
/** In a nod the head goes down by `depth` [rad] and most of the way back, within `seconds`. */
const NOD = { depth: MathUtils.degToRad(6), back: 0.6, seconds: 1.6 };

export class Responder {
  private readonly answered = { smile: Number.NEGATIVE_INFINITY, nod: Number.NEGATIVE_INFINITY };
  /** When the present smile began; infinity once it has been counted. */
  private smileBegan?: number;
  private recent: Array<{ time: number; pitch: number; yaw: number }> = [];

  /** The behaviors that are due, as BML. `now` is missing while the face is. */
  answer(now: FaceMeasures | undefined, rest: FaceMeasures, time: number): string[] {
    if (!now) {
      [this.smileBegan, this.recent] = [undefined, []];
      return [];
    }
    const seen = { smile: this.smiled(now, rest, time), nod: this.nodded(now, time) };
    const due = (Object.keys(seen) as Signal[]).filter(
      (signal) => seen[signal] && time - this.answered[signal] >= ANSWERS[signal].apart,
    );
    for (const signal of due) this.answered[signal] = time;
    return due.map((signal) => ANSWERS[signal].behavior);
  }

  private smiled(now: FaceMeasures, rest: FaceMeasures, time: number): boolean {
    const { mouthSmileLeft = 0, mouthSmileRight = 0 } = faceWeights(now, rest);
    const smile = (mouthSmileLeft + mouthSmileRight) / 2;
    if (smile < SMILE.ends) this.smileBegan = undefined;
    if (smile < SMILE.begins) return false;
    this.smileBegan ??= time;
    if (time - this.smileBegan < SMILE.seconds) return false;
    this.smileBegan = Number.POSITIVE_INFINITY;
    return true;
  }

  private nodded({ pitch, yaw }: FaceMeasures, time: number): boolean {
    // The last two are kept in any case, since a slow tracker sees a nod in three pictures.
    const before = this.recent.filter(
      (each, index) => time - each.time <= NOD.seconds || index >= this.recent.length - 2,
    );
    this.recent = [...before, { time, pitch, yaw }];
    const pitches = before.map((each) => each.pitch);
    const lowest = Math.max(...pitches);
    const depth = lowest - Math.min(...pitches.slice(0, pitches.indexOf(lowest)));
    const yaws = this.recent.map((each) => each.yaw);
    // A head that also turns is looking about.
    const isNod =
      depth >= NOD.depth && lowest - pitch >= NOD.back * depth && Math.max(...yaws) - Math.min(...yaws) < depth;
    if (isNod) this.recent = [];
    return isNod;
  }
}
