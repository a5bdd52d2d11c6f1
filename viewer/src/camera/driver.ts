/** Turns what was tracked into the `drive` op. A part that is not seen is left out, and so the service fades it back. */

import { MathUtils, Quaternion } from "three";
import type { Command } from "../service/messages.ts";
import { armRotations, chestTurn, type Rotations } from "./body.ts";
import type { Measures } from "./calibration.ts";
import { eyeOpening, eyeTurn, faceWeights, headTurn } from "./face.ts";
import type { Landmarks } from "./landmarks.ts";
import { ROTATIONS, Smoother, WEIGHTS } from "./smoothing.ts";

const CHEST = ["vt10", "vt6", "vt1"];
const NECK = ["vc4", "vc2", "skullbase"];
const EYES = ["l_eyeball_joint", "r_eyeball_joint"];
/** Input holds for some of the tracker's longest recent intervals, so that a busy machine loses no part between two [s]. */
const HOLD = { intervals: 4, least: 0.5, most: 4, memory: 3 };
/** Lids that are further shut than this hide the irises. */
const HIDDEN_IRIS = 0.5;
/** Behind glasses, shut eyes are tracked as half open. So that opening is learnt from blinks, and slowly forgotten. */
const SHUT = { least: 0.28, most: 0.6, margin: 0.05, risePerSecond: 0.005 };

function shared(joints: string[], turn: Quaternion): Rotations {
  return Object.fromEntries(joints.map((joint) => [joint, new Quaternion().slerp(turn, 1 / joints.length)]));
}

function mapValues<T, U>(values: Record<string, T>, change: (value: T) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, change(value)]));
}

const rounded = (value: number) => Math.round(value * 1e4) / 1e4;

export class Driver {
  private readonly joints = new Smoother(ROTATIONS);
  private readonly face = new Smoother(WEIGHTS);
  private readonly eyes = new Quaternion();
  private interval = 0;
  private shut = SHUT.most;

  /** `now` is missing while the face is. `seconds` have passed since the last picture. */
  command(landmarks: Landmarks, now: Measures | undefined, rest: Measures, seconds: number): Command | undefined {
    const chest = now ? chestTurn(now.chest, rest.chest) : new Quaternion();
    const rotations = armRotations(landmarks, chest);
    const weights = now ? this.weights(now, rest, seconds) : {};
    if (now) {
      const { eyeBlinkLeft = 0, eyeBlinkRight = 0 } = weights;
      if (Math.max(eyeBlinkLeft, eyeBlinkRight) < HIDDEN_IRIS) this.eyes.setFromEuler(eyeTurn(now.face, rest.face));
      const neck = chest.clone().invert().multiply(headTurn(now.face, rest.face));
      Object.assign(rotations, shared(CHEST, chest), shared(NECK, neck));
      for (const eye of EYES) rotations[eye] = this.eyes;
    }
    const joints = mapValues(this.joints.smooth(rotations, seconds), (turn) => turn.toArray().map(rounded));
    const face = mapValues(this.face.smooth(weights, seconds), rounded);
    this.interval = Math.max(seconds, this.interval * Math.exp(-seconds / HOLD.memory));
    const hold = MathUtils.clamp(HOLD.intervals * this.interval, HOLD.least, HOLD.most);
    return Object.keys(joints).length ? { op: "drive", joints, face, hold } : undefined;
  }

  private weights(now: Measures, rest: Measures, seconds: number): Record<string, number> {
    const lowest = Math.min(this.shut + SHUT.risePerSecond * seconds, eyeOpening(now.face, rest.face) + SHUT.margin);
    this.shut = MathUtils.clamp(lowest, SHUT.least, SHUT.most);
    return faceWeights(now.face, rest.face, this.shut);
  }
}
