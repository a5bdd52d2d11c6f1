/** The head's turn, the eyes' direction and ARKit weights, from the 478 landmarks of a face and its measures at rest. */

import { Euler, MathUtils, Quaternion, Vector3 } from "three";
import { FOCAL_LENGTH, mean, orientation, type Points } from "./landmarks.ts";

const SIDES = ["Left", "Right"] as const;
/** By side, as in `SIDES`. */
const EYES = [
  { corners: [263, 362], lids: [386, 374], iris: 473, brow: [334, 293], mouth: 291 },
  { corners: [33, 133], lids: [159, 145], iris: 468, brow: [105, 63], mouth: 61 },
] as const;
const NOSE_BRIDGE = [168, 6, 197];
const NOSE_BASE = [2, 98, 327];
const CHIN = [175, 199, 200];
const BEFORE_EARS = [234, 454, 127, 356];
/** The tracker's face turns less than the real one. */
const TURN_GAIN = { yaw: 1.1, pitch: 1.4 };
/** How far an iris is seen to move for the sine of the eye's turn. The lids hide some of its way up and down. */
const IRIS_TRAVEL = { across: 0.13, up: 0.085 };
/** The turn of an eye at which an `eyeLook` weight is 1 [rad], as in the service. */
const FULL_LOOK = MathUtils.degToRad(35);

/** Lengths are in distances between the outer corners of the eyes, and angles in radians. */
export type FaceMeasures = ReturnType<typeof measureFace>;

export function measureFace(seen: Points) {
  // No expression has a part in the head's axes.
  const [origin, unit] = [mean(seen, ...NOSE_BRIDGE), seen(33).distanceTo(seen(263))];
  const left = mean(seen, 263, 356, 454, 251).sub(mean(seen, 33, 127, 234, 21));
  const ahead = origin.clone().sub(mean(seen, ...BEFORE_EARS));
  const apparent = orientation(ahead.clone().cross(left), ahead);
  const toHead = apparent.clone().invert();
  const at: Points = (index) => seen(index).sub(origin).applyQuaternion(toHead).divideScalar(unit);
  const apart = ([one, other]: readonly [number, number]) => at(one).distanceTo(at(other));

  const head = new Euler().setFromQuaternion(apparent, "YXZ");
  head.set(TURN_GAIN.pitch * head.x, TURN_GAIN.yaw * head.y, head.z);
  // A face beside the middle of the picture is seen from its side, though it has not turned.
  const [across, up] = [origin.x / FOCAL_LENGTH, origin.y / FOCAL_LENGTH];
  const toCamera = new Quaternion().setFromUnitVectors(new Vector3(0, 0, 1), new Vector3(-across, -up, 1).normalize());
  head.setFromQuaternion(toCamera.multiply(new Quaternion().setFromEuler(head)));
  const nose = mean(at, ...NOSE_BASE).y;
  const [l, r] = EYES;
  const iris = mean(at, l.iris, r.iris).sub(mean(at, ...l.corners, ...r.corners));
  return {
    /** The tangents of its direction from the camera: to the person's left, and up. */
    across,
    up,
    yaw: head.y,
    pitch: head.x,
    roll: head.z,
    irisAcross: iris.x,
    irisUp: iris.y,
    lipGap: apart([13, 14]),
    chin: mean(at, ...NOSE_BASE).distanceTo(mean(at, ...CHIN)),
    mouthWidth: apart([l.mouth, r.mouth]),
    innerBrows: mean(at, 107, 336).y,
    eyeLeft: apart(l.lids) / apart(l.corners),
    eyeRight: apart(r.lids) / apart(r.corners),
    browLeft: mean(at, ...l.brow).y,
    browRight: mean(at, ...r.brow).y,
    cornerLeft: at(l.mouth).y - nose,
    cornerRight: at(r.mouth).y - nose,
  };
}

/** From where it was at rest, and in its axes there: so it does not matter how the camera is tilted. */
export function headTurn(now: FaceMeasures, rest: FaceMeasures): Quaternion {
  const turn = ({ pitch, yaw, roll }: FaceMeasures) =>
    new Quaternion().setFromEuler(new Euler(pitch, yaw, roll, "YXZ"));
  return turn(rest).invert().multiply(turn(now));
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

/** Of both eyes, as a share of that at rest. */
export function eyeOpening(now: FaceMeasures, rest: FaceMeasures): number {
  return (now.eyeLeft + now.eyeRight) / (rest.eyeLeft + rest.eyeRight);
}

/** `shut` is the `eyeOpening` of a whole blink, if that is known. */
export function faceWeights(now: FaceMeasures, rest: FaceMeasures, shut = 0): Record<string, number> {
  const change = (name: keyof FaceMeasures) => now[name] - rest[name];
  // The gap between the lips tells most of the jaw, but rounded lips hide some of it.
  const jaw = ramp(2.15 * change("lipGap") + 0.8 * change("chin") - 0.55 * change("mouthWidth"), 0.03, 1);
  const pucker = ramp(-change("mouthWidth"), 0.04, 0.17);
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
    const corner = change(`corner${side}`) + 0.26 * Math.max(change("lipGap"), 0);
    const [blink, smile] = [ramp(open, 0.84, shut), ramp(corner, 0.02, 0.095)];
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
      mouthFrown: ramp(-corner, 0.03, 0.1),
      mouthStretch: ramp(change("mouthWidth"), 0.05, 0.2) * (1 - smile),
    };
    for (const [name, weight] of Object.entries(own)) weights[name + side] = weight;
  }
  return weights;
}
