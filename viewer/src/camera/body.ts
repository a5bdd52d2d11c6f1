/**
 * Local rotations of the chest, arms and fingers, from the landmarks of a pose and of the hands.
 *
 * With no rotation, an arm and its fingers hang along -Y, with the thumb ahead. A right arm is solved as its mirror image.
 */

import { Euler, MathUtils, Quaternion, Vector3 } from "three";
import { FOCAL_LENGTH, type Landmark, type Landmarks, mean, orientation, type Points, pointsOf } from "./landmarks.ts";

export type Rotations = Record<string, Quaternion>;

const [X, Y, Z] = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
/** Of a thumb with no rotation. */
const THUMB = new Vector3(0, -1, 1).normalize();
const ARMS = [
  { side: "l", shoulder: 11, elbow: 13, wrist: 15, hand: "leftHand" },
  { side: "r", shoulder: 12, elbow: 14, wrist: 16, hand: "rightHand" },
] as const;
/** The landmark of each finger's knuckle. Those of its next joints and its tip follow. */
const KNUCKLES = { index: 5, middle: 9, ring: 13, pinky: 17 };
/** Of an adult [m]. Only their ratios count. */
const LENGTHS = { shoulders: 0.35, upperArm: 0.28, forearm: 0.25 };
/** The share of the shoulders' turn that is believed: it comes from their depth, which is a guess. */
const CHEST_YAW = 0.5;

const about = (axis: Vector3, angle: number) => new Quaternion().setFromAxisAngle(axis, angle);

/** The tracker also guesses at what is hidden or outside the picture. */
function isSeen(landmark?: Landmark): boolean {
  if (!landmark) return false;
  return (landmark.visibility ?? 0) > 0.6 && Math.max(Math.abs(landmark.x - 0.5), Math.abs(landmark.y - 0.5)) < 0.47;
}

/** The line of the shoulders [rad]. */
export function measureChest({ pose, metricPose, aspect }: Landmarks) {
  if (!pose || !metricPose) return { yaw: 0, roll: 0 };
  const [flat, metric] = [pointsOf(pose, aspect), pointsOf(metricPose, 1)].map((at) => at(11).sub(at(12))) as [
    Vector3,
    Vector3,
  ];
  return { yaw: Math.atan2(-metric.z, metric.x), roll: Math.atan2(flat.y, flat.x) };
}

export type ChestMeasures = ReturnType<typeof measureChest>;

export function chestTurn(now: ChestMeasures, rest: ChestMeasures): Quaternion {
  const limited = (angle: number) => MathUtils.clamp(angle, -0.35, 0.35);
  const angles = new Euler(0, limited(CHEST_YAW * (now.yaw - rest.yaw)), limited(now.roll - rest.roll), "YXZ");
  return new Quaternion().setFromEuler(angles);
}

/**
 * The pose in metres, from the camera. The tracker's own metric pose has hands a good deal too low. So each point
 * lies on the ray through its place in the picture, and only its depth is the metric pose's.
 */
function unprojected(flat: Points, metric: Points): Points {
  const [seen, line] = [flat(11).sub(flat(12)).setZ(0), metric(11).sub(metric(12))];
  const across = LENGTHS.shoulders * Math.max(Math.hypot(line.x, line.y) / line.length(), 0.5);
  const [distance, chest] = [(FOCAL_LENGTH * across) / seen.length(), mean(metric, 11, 12).z];
  return (index) => {
    const depth = Math.max(distance - (metric(index).z - chest), 0.3 * distance);
    return flat(index)
      .setZ(-FOCAL_LENGTH)
      .multiplyScalar(depth / FOCAL_LENGTH);
  };
}

/** Of the arms that are seen, under a chest that is turned so. */
export function armRotations(landmarks: Landmarks, chest: Quaternion): Rotations {
  const { pose, metricPose, aspect } = landmarks;
  const [rotations, toChest]: [Rotations, Quaternion] = [{}, chest.clone().invert()];
  for (const { side, shoulder, elbow, wrist, hand: name } of ARMS) {
    const hand = landmarks[name];
    if (!pose || !metricPose || !(hand || isSeen(pose[wrist]))) continue;
    const sign = side === "l" ? 1 : -1;
    const asLeft = (points: Points) => (index: number) =>
      points(index).applyQuaternion(toChest).multiply({ x: sign, y: 1, z: 1 });
    // A hand's own landmark of the wrist is the better one.
    const flat = pointsOf(hand?.[0] ? pose.with(wrist, hand[0]) : pose, aspect);
    const at = asLeft(unprojected(flat, pointsOf(metricPose, 1)));
    const arm = solveArm(at(elbow).sub(at(shoulder)), at(wrist).sub(at(shoulder)));
    const all = hand ? { ...arm, ...solveHand(asLeft(pointsOf(hand, aspect)), arm) } : arm;
    for (const [joint, { x, y, z, w }] of Object.entries(all)) {
      rotations[`${side}_${joint}`] = new Quaternion(x, sign * y, sign * z, w);
    }
  }
  return rotations;
}

/** Two bones that reach the `wrist`, and bend toward the `elbow`. Both are from the shoulder [m]. */
function solveArm(elbow: Vector3, wrist: Vector3) {
  const { upperArm, forearm } = LENGTHS;
  const reach = MathUtils.clamp(wrist.length(), 0.15, 0.995 * (upperArm + forearm));
  const along = (upperArm ** 2 - forearm ** 2 + reach ** 2) / (2 * reach);
  const aside = elbow.projectOnPlane(wrist).setLength(Math.sqrt(upperArm ** 2 - along ** 2));
  const upper = wrist.clone().setLength(along).add(aside);
  const fore = wrist.setLength(reach).sub(upper);
  // A straight arm does not show its twist, and so is given the least.
  const untwisted = Z.clone().applyQuaternion(
    new Quaternion().setFromUnitVectors(Y, upper.clone().negate().normalize()),
  );
  const bend = upper.angleTo(fore);
  const inside = untwisted.lerp(fore.clone().projectOnPlane(upper).normalize(), MathUtils.smoothstep(bend, 0.1, 0.5));
  return { shoulder: orientation(upper.clone().negate(), inside), elbow: about(X, -bend) };
}

function solveHand(seen: Points, arm: { shoulder: Quaternion; elbow: Quaternion }): Rotations {
  const palm = orientation(seen(0).sub(seen(KNUCKLES.middle)), seen(KNUCKLES.index).sub(seen(KNUCKLES.pinky)));
  const wrist = arm.shoulder.clone().multiply(arm.elbow).invert().multiply(palm);
  // Neither joint alone has the range for a forearm's twist from an elbow that was misjudged.
  const half = about(Y, Math.atan(wrist.y / wrist.w) || 0);
  const rotations: Rotations = { elbow: arm.elbow.clone().multiply(half), wrist: half.invert().multiply(wrist) };

  const toPalm = palm.invert();
  const bone = (from: number) =>
    seen(from + 1)
      .sub(seen(from))
      .applyQuaternion(toPalm)
      .normalize();
  for (const [finger, knuckle] of Object.entries(KNUCKLES)) {
    const [first, second, third] = [bone(knuckle), bone(knuckle + 1), bone(knuckle + 2)];
    const bend = MathUtils.clamp(Math.atan2(-first.x, -first.y), -0.3, 1.55);
    // Fingers close up as they bend.
    const spread = Math.asin(MathUtils.clamp(first.z, -0.35, 0.35)) * Math.cos(bend);
    rotations[`${finger}1`] = about(Z, -bend).multiply(about(X, -spread));
    rotations[`${finger}2`] = about(Z, -Math.min(first.angleTo(second), 1.75));
    rotations[`${finger}3`] = about(Z, -Math.min(second.angleTo(third), 1.4));
  }
  const toParent = new Quaternion();
  for (const joint of [1, 2, 3]) {
    const turn = new Quaternion().setFromUnitVectors(THUMB, bone(joint).applyQuaternion(toParent));
    rotations[`thumb${joint}`] = turn;
    toParent.premultiply(turn.clone().invert());
  }
  return rotations;
}
