/** The head's turn, the eyes' direction and ARKit weights, from the 478 landmarks of a face and its measures at rest. */

import { Euler, MathUtils, Quaternion, Vector3 } from "three";
import { FOCAL_LENGTH, mean, orientation, type Points } from "./landmarks.ts";

const AHEAD = new Vector3(0, 0, 1);
const SIDES = ["Left", "Right"] as const;
/** By side, as in `SIDES`. */
const EYES = [
  { corners: [263, 362], lids: [386, 374], iris: 473, brow: [334, 293], mouth: 291 },
  { corners: [33, 133], lids: [159, 145], iris: 468, brow: [105, 63], mouth: 61 },
] as const;
/** No expression moves these much. */
const NOSE_BRIDGE = [168, 6, 197];
/** How far an iris is seen to move for the sine of the eye's turn. The lids hide some of its way up and down. */
const IRIS_TRAVEL = { across: 0.13, up: 0.085 };
/** The turn of an eye at which an `eyeLook` weight is 1 [rad], as in the service. */
const FULL_LOOK = MathUtils.degToRad(35);

/** Lengths are in distances between the outer corners of the eyes, and angles in radians. */
export type FaceMeasures = ReturnType<typeof measureFace>;

export function measureFace(seen: Points) {
  // Neither the jaw nor the brows have a part in the head's axes.
  const left = mean(seen, 263, 356, 454, 251).sub(mean(seen, 33, 127, 234, 21));
  const ahead = left.clone().cross(mean(seen, 10, 109, 338).sub(mean(seen, 2, 98, 327)));
  const apparent = orientation(ahead.clone().cross(left), ahead);
  const [origin, unit] = [mean(seen, ...NOSE_BRIDGE), seen(33).distanceTo(seen(263))];
  const toHead = apparent.clone().invert();
  const at: Points = (index) => seen(index).sub(origin).applyQuaternion(toHead).divideScalar(unit);
  const apart = ([one, other]: readonly [number, number]) => at(one).distanceTo(at(other));

  // A face beside the middle of the picture is seen from its side, though it has not turned.
  const toCamera = new Vector3(-origin.x, -origin.y, FOCAL_LENGTH).normalize();
  const head = new Euler().setFromQuaternion(
    new Quaternion().setFromUnitVectors(AHEAD, toCamera).multiply(apparent),
    "YXZ",
  );
  const [l, r] = EYES;
  const iris = mean(at, l.iris, r.iris).sub(mean(at, ...l.corners, ...r.corners));
  return {
    /** The tangents of its direction from the camera: to the person's left, and up. */
    across: origin.x / FOCAL_LENGTH,
    up: origin.y / FOCAL_LENGTH,
    yaw: head.y,
    pitch: head.x,
    roll: head.z,
    irisAcross: iris.x,
    irisUp: iris.y,
    lipGap: apart([13, 14]),
    mouthWidth: apart([l.mouth, r.mouth]),
    innerBrows: mean(at, 107, 336).y,
    eyeLeft: apart(l.lids) / apart(l.corners),
    eyeRight: apart(r.lids) / apart(r.corners),
    browLeft: mean(at, ...l.brow).y,
    browRight: mean(at, ...r.brow).y,
    cornerLeft: at(l.mouth).y,
    cornerRight: at(r.mouth).y,
  };
}

/** From where it was at rest, in the axes of a person who faces the camera. */
export function headTurn(now: FaceMeasures, rest: FaceMeasures): Quaternion {
  return new Quaternion().setFromEuler(
    new Euler(now.pitch - rest.pitch, now.yaw - rest.yaw, now.roll - rest.roll, "YXZ"),
  );
}

/** Against the head: `x` down and `y` to the left [rad]. */
export function eyeTurn(now: FaceMeasures, rest: FaceMeasures): Euler {
  const angle = (sine: number) => Math.asin(MathUtils.clamp(sine, -0.6, 0.6));
  const down = angle((rest.irisUp - now.irisUp) / IRIS_TRAVEL.up);
  return new Euler(down, angle((now.irisAcross - rest.irisAcross) / IRIS_TRAVEL.across), 0, "YXZ");
}

/** 0 up to `from`, which is past the tracker's noise, and 1 from `to` on. */
function ramp(value: number, from: number, to: number): number {
  return MathUtils.clamp((value - from) / (to - from), 0, 1);
}

export function faceWeights(now: FaceMeasures, rest: FaceMeasures): Record<string, number> {
  const change = (name: keyof FaceMeasures) => now[name] - rest[name];
  const [jaw, pucker] = [ramp(change("lipGap"), 0.01, 0.38), ramp(-change("mouthWidth"), 0.04, 0.17)];
  const weights: Record<string, number> = {
    jawOpen: jaw,
    mouthPucker: pucker * (1 - jaw),
    mouthFunnel: pucker * jaw,
    browInnerUp: ramp(change("innerBrows"), 0.015, 0.075),
  };
  const eyes = eyeTurn(now, rest);
  for (const side of SIDES) {
    const open = now[`eye${side}`] / rest[`eye${side}`];
    // A jaw that drops takes the corners of the mouth along.
    const corner = change(`corner${side}`) + 0.35 * Math.max(change("lipGap"), 0);
    const [blink, smile] = [ramp(open, 0.82, 0.28), ramp(corner, 0.025, 0.11)];
    const teeth = 0.5 * smile * ramp(change("lipGap"), 0.015, 0.08);
    const look = (angle: number) => ramp(angle, 0, FULL_LOOK) * (1 - blink);
    const outward = side === "Left" ? eyes.y : -eyes.y;
    const own = {
      eyeBlink: blink,
      eyeWide: ramp(open, 1.1, 1.35),
      eyeLookDown: look(eyes.x),
      eyeLookUp: look(-eyes.x),
      eyeLookOut: look(outward),
      eyeLookIn: look(-outward),
      browOuterUp: ramp(change(`brow${side}`), 0.02, 0.08),
      browDown: ramp(-change("innerBrows"), 0.02, 0.055),
      mouthSmile: smile,
      mouthUpperUp: teeth,
      mouthLowerDown: teeth,
      cheekSquint: 0.4 * smile,
      mouthFrown: ramp(-corner, 0.035, 0.11),
      mouthStretch: ramp(change("mouthWidth"), 0.05, 0.2) * (1 - smile),
    };
    for (const [name, weight] of Object.entries(own)) weights[name + side] = weight;
  }
  return weights;
}
