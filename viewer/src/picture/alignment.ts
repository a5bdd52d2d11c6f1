/** Where on an avatar's face each landmark of a person's belongs, in face space (see `features.ts`). */

import { MathUtils, Vector2, Vector3 } from "three";
import { PICTURE_LANDMARKS, PICTURE_OUTLINE } from "../service/messages.ts";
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
/** The share of its depth by which the hidden part of the outline is brought forward. */
const FAR_SIDE_SHIFT = 0.7;

export interface Alignment {
  /** Each of `PICTURE_LANDMARKS` on the avatar, and in the picture. */
  places: Vector2[];
  sources: Vector2[];
  /** From 0 to 1. Where the avatar's mouth is open and the person's is not, the picture has nothing to fill it with. */
  mouthShown: number;
}

/** A person's landmarks, in widths of their picture. The face's axes are as long as the eyes are apart. */
class Person {
  private readonly points: Vector3[];
  private readonly aspect: number;
  private readonly origin: Vector3;
  private readonly across: Vector3;
  private readonly up: Vector3;

  /** `aspect` is the picture's height by its width. */
  constructor(landmarks: number[][], aspect: number) {
    this.aspect = aspect;
    this.points = landmarks.map(([x = 0, y = 0, z = 0]) => new Vector3(x, y * aspect, z));
    const middleOf = ([one, other]: readonly [number, number]) => this.at(one).lerp(this.at(other), 0.5);
    const [right, left] = [middleOf(MESH.rightEye), middleOf(MESH.leftEye)];
    this.origin = right.clone().lerp(left, 0.5);
    this.across = left.sub(right);
    this.up = this.at(MESH.forehead)
      .sub(this.at(MESH.chin))
      .projectOnPlane(this.across)
      .setLength(this.across.length());
  }

  /** Where a landmark would be seen from the front. */
  fromFront(index: number): Vector2 {
    const way = this.at(index).sub(this.origin);
    return new Vector2(way.dot(this.across), way.dot(this.up)).divideScalar(this.across.lengthSq());
  }

  /** The far side's outline is behind the cheek, and is brought forward so that the picture does not fold. */
  inPicture(index: number): Vector2 {
    const point = this.at(index);
    if (PICTURE_OUTLINE.includes(index)) {
      const [way, ahead] = [point.clone().sub(this.origin), this.across.clone().cross(this.up).normalize()];
      const isFar = way.clone().projectOnPlane(ahead).setZ(0).normalize().dot(ahead.clone().setZ(0).normalize());
      point.addScaledVector(ahead, FAR_SIDE_SHIFT * Math.max(isFar, 0) * Math.max(-way.dot(ahead), 0));
    }
    return new Vector2(point.x, point.y / this.aspect);
  }

  private at(index: number): Vector3 {
    return new Vector3().copy(this.points[PICTURE_LANDMARKS.indexOf(index)] ?? new Vector3());
  }
}

/** The face keeps its shape, and is stretched to bring its eyes, nose, lips and chin on the avatar's. */
export function align(landmarks: number[][], aspect: number, avatar: Features<Vector2>): Alignment {
  const seen = new Person(landmarks, aspect);
  const person = (index: number) => seen.fromFront(index);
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
    sources: PICTURE_LANDMARKS.map((index) => seen.inPicture(index)),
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
