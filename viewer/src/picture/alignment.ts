/** Where on an avatar's face each landmark of a person's belongs, in face space (see `features.ts`). */

import { MathUtils, Vector2, Vector3 } from "three";
import { PICTURE_LANDMARKS } from "../service/messages.ts";
import type { Features } from "./features.ts";

/** Points of MediaPipe's face mesh. Rows run from the person's right to their left. */
const MESH = {
  rightEye: [33, 133],
  leftEye: [362, 263],
  forehead: 10,
  nose: 4,
  chin: 152,
  corners: [61, 291],
  upperLip: [81, 13, 311],
  lowerLip: [178, 14, 402],
  upperLipTop: 0,
  lowerLipBottom: 17,
} as const;
/** Closed lips are kept this far apart, so that the map between them does not fold. */
const LEAST_GAP = 0.02;

export interface Alignment {
  /** In the order of `PICTURE_LANDMARKS`. */
  places: Vector2[];
  /** From 0 to 1. Where the avatar's mouth is open and the person's is not, the picture has nothing to fill it with. */
  mouthShown: number;
}

/** The landmarks as they would be seen from the front, upright, and with the eyes 1 apart. `aspect` is height by width. */
function frontView(landmarks: number[][], aspect: number): (index: number) => Vector2 {
  const at = (index: number) =>
    new Vector3().fromArray(landmarks[PICTURE_LANDMARKS.indexOf(index)] ?? []).multiply(new Vector3(1, aspect, 1));
  const middleOf = ([one, other]: readonly [number, number]) => at(one).lerp(at(other), 0.5);
  const [right, left] = [middleOf(MESH.rightEye), middleOf(MESH.leftEye)];
  const [origin, across] = [right.clone().lerp(left, 0.5), left.clone().sub(right)];
  const up = at(MESH.forehead).sub(at(MESH.chin)).projectOnPlane(across).setLength(across.length());
  return (index) => {
    const way = at(index).sub(origin);
    return new Vector2(way.dot(across), way.dot(up)).divideScalar(across.lengthSq());
  };
}

/** The face keeps its shape, and is stretched to bring its eyes, nose, lips and chin on the avatar's. */
export function align(landmarks: number[][], aspect: number, avatar: Features<Vector2>): Alignment {
  const person = frontView(landmarks, aspect);
  const places = new Map<number, Vector2>();
  const [middle, avatarMiddle] = [MESH.upperLip[1], avatar.upperLip[1]];
  // A cartoon's face is short, and has less room for a mouth.
  const scale = Math.min(1, avatarMiddle.y / person(middle).y);
  const between = (from: number, to: number) => person(to).sub(person(from)).multiplyScalar(scale);

  // A mouth that is wider than the avatar's covers it as it is. A narrower one has to take the avatar's shape.
  const widths = (avatar.corners[1].x - avatar.corners[0].x) / between(...MESH.corners).x;
  const fitted = (index: number, onAvatar: Vector2) =>
    between(middle, index)
      .add(avatarMiddle)
      .lerp(onAvatar, MathUtils.smoothstep(widths, 0.8, 1));
  // Likewise, as far as it is open wider, it is drawn over the lower lip.
  const lipsAt = (i: 0 | 1 | 2) => {
    const upper = fitted(MESH.upperLip[i], avatar.upperLip[i]);
    const [own, wanted] = [upper.y - avatar.lowerLip[i].y, between(MESH.lowerLip[i], MESH.upperLip[i]).y];
    const gap = Math.max(own, wanted, LEAST_GAP);
    const lower = fitted(MESH.lowerLip[i], avatar.lowerLip[i]).setY(upper.y - gap);
    places.set(MESH.upperLip[i], upper).set(MESH.lowerLip[i], lower);
    return { lower, drop: gap - own, filled: wanted / Math.max(own, LEAST_GAP) };
  };
  const [, { lower, drop, filled }] = [lipsAt(0), lipsAt(1), lipsAt(2)];
  for (const i of [0, 1] as const)
    places.set(MESH.corners[i], fitted(MESH.corners[i], lowered(avatar.corners[i], 0.4 * drop)));
  places.set(MESH.upperLipTop, between(middle, MESH.upperLipTop).add(avatarMiddle));
  places.set(MESH.lowerLipBottom, between(MESH.lowerLip[1], MESH.lowerLipBottom).add(lower));

  const levels: Level[] = [
    [person(MESH.nose), avatar.nose],
    [person(middle), avatarMiddle],
    [person(MESH.chin), lowered(avatar.chin, 0.5 * drop)],
  ];
  return {
    places: PICTURE_LANDMARKS.map((index) => places.get(index) ?? stretched(person(index), levels)),
    mouthShown: MathUtils.smoothstep(filled, 0.3, 0.6),
  };
}

type Level = [from: Vector2, to: Vector2];

function lowered(point: Vector2, by: number): Vector2 {
  return point.clone().setY(point.y - by);
}

/** A point moves as the levels above and below it do. They are given from the eyes, which stay, down. */
function stretched(point: Vector2, levels: Level[]): Vector2 {
  const shift = new Vector2();
  let above = 0;
  for (const [from, to] of levels) {
    const share = MathUtils.clamp(MathUtils.inverseLerp(above, from.y, point.y), 0, 1);
    shift.lerp(to.clone().sub(from), share);
    above = from.y;
  }
  return shift.add(point);
}
