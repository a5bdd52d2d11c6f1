/** What the tracker finds in one picture, and the same in a character's axes. */

import { Matrix4, Quaternion, Vector3 } from "three";

/** MediaPipe's: x to the right and y down, as shares of the unmirrored picture; z away, in its widths. */
export interface Landmark {
  x: number;
  y: number;
  z: number;
  visibility?: number;
}

/** A part that is not found is left out. Left and right are the person's own. */
export interface Landmarks {
  /** The picture's width over its height. */
  aspect: number;
  face?: Landmark[];
  pose?: Landmark[];
  /** The same points, in metres from the hips. */
  metricPose?: Landmark[];
  leftHand?: Landmark[];
  rightHand?: Landmark[];
}

/** Of a usual webcam, which sees 60° along the longer side of its picture, in lengths of that. */
export const FOCAL_LENGTH = 0.87;

/** A landmark by its number, as a new vector: +X to the left of a person who faces the camera, +Y up, +Z ahead. */
export type Points = (index: number) => Vector3;

/** From the middle of the picture, in lengths of its longer side. */
export function pointsOf(landmarks: Landmark[], aspect: number): Points {
  return (index) => {
    const { x = 0, y = 0, z = 0 } = landmarks[index] ?? {};
    return new Vector3(x - 0.5, (0.5 - y) / aspect, -z).multiplyScalar(Math.min(aspect, 1));
  };
}

export function mean(points: Points, ...indices: number[]): Vector3 {
  return indices.reduce((sum, index) => sum.add(points(index)), new Vector3()).divideScalar(indices.length);
}

/** The rotation that turns +Y to `up`, and +Z as near to `ahead` as that allows. */
export function orientation(up: Vector3, ahead: Vector3): Quaternion {
  const y = up.clone().normalize();
  const x = y.clone().cross(ahead).normalize();
  return new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(x, y, x.clone().cross(y))).normalize();
}
