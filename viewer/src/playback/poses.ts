/** The poses that have arrived, and those between them. */

import { Quaternion } from "three";

export interface Pose {
  time: number;
  /** The root's position, each joint's rotation, and then the face's weights. */
  values: Float32Array;
  joints: number;
}

export const ROOT_VALUES = 3;
const KEPT_SECONDS = 2;
/** Frames further apart than this have a stall between them, not a motion. */
const LONGEST_BLEND_SECONDS = 0.5;

export class PoseBuffer {
  private poses: Pose[] = [];

  get newest(): number {
    return this.poses.at(-1)?.time ?? Number.NEGATIVE_INFINITY;
  }

  add(pose: Pose): void {
    this.poses.push(pose);
    while ((this.poses[1]?.time ?? pose.time) < pose.time - KEPT_SECONDS) this.poses.shift();
  }

  clear(): void {
    this.poses = [];
  }

  /** The pose at `time`; outside of what is held, the nearest one. */
  at(time: number): Pose | undefined {
    const index = this.poses.findLastIndex((pose) => pose.time <= time);
    const [before, after] = [this.poses[index], this.poses[index + 1]];
    if (!before || !after || after.time - before.time > LONGEST_BLEND_SECONDS) return before ?? after;
    const share = (time - before.time) / (after.time - before.time);
    const values = before.values.map((value, i) => value + share * ((after.values[i] ?? value) - value));
    const [from, to] = [new Quaternion(), new Quaternion()];
    for (let at = ROOT_VALUES; at < ROOT_VALUES + 4 * before.joints; at += 4) {
      from.fromArray(before.values, at).slerp(to.fromArray(after.values, at), share).toArray(values, at);
    }
    return { time, values, joints: before.joints };
  }
}
