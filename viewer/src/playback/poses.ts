/** The poses that have arrived, and those between them. */

import { Quaternion } from "three";
import type { FacePicture } from "../picture/decoder.ts";
import type { PoseData } from "../service/messages.ts";

export interface Pose {
  time: number;
  /** The root's position, each joint's rotation, and then the face's weights. */
  values: Float32Array;
  joints: number;
  /** The live picture that lies on the face. */
  picture?: FacePicture;
}

export const ROOT_VALUES = 3;
const KEPT_SECONDS = 2;
/** Frames further apart than this have a stall between them, not a motion. */
const LONGEST_BLEND_SECONDS = 0.5;

export class PoseBuffer {
  private poses: Pose[] = [];

  add(pose: Pose): void {
    this.poses.push(pose);
    while ((this.poses[1]?.time ?? pose.time) < pose.time - KEPT_SECONDS) this.poses.shift();
  }

  at(time: number): Pose | undefined {
    return between(this.poses, time);
  }
}

/** The pose at `time`, of poses in the order of their times; outside of those, the nearest one. */
export function between(poses: Pose[], time: number): Pose | undefined {
  const index = poses.findLastIndex((pose) => pose.time <= time);
  const [before, after] = [poses[index], poses[index + 1]];
  if (!before || !after || after.time - before.time > LONGEST_BLEND_SECONDS) return before ?? after;
  const share = (time - before.time) / (after.time - before.time);
  const values = before.values.map((value, i) => value + share * ((after.values[i] ?? value) - value));
  const [from, to] = [new Quaternion(), new Quaternion()];
  for (let at = ROOT_VALUES; at < ROOT_VALUES + 4 * before.joints; at += 4) {
    from.fromArray(before.values, at).slerp(to.fromArray(after.values, at), share).toArray(values, at);
  }
  return { time, values, joints: before.joints };
}

export function decodePose({ values, joints }: PoseData, time: number): Pose {
  const bytes = Uint8Array.from(atob(values), (character) => character.charCodeAt(0));
  return { time, values: new Float32Array(bytes.buffer), joints };
}
