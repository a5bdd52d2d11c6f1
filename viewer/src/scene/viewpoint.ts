/** The camera: its presets, and orbiting by pointer and by keyboard. */

import { MathUtils, PerspectiveCamera, Spherical, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

/** What must be in the picture, in eye heights: how far its middle is below the eyes, its height and its width. */
const PRESETS = {
  face: { drop: 0.025, height: 0.27, width: 0.2 },
  upper: { drop: 0.135, height: 0.58, width: 0.62 },
  whole: { drop: 0.45, height: 1.42, width: 0.9 },
  room: { drop: 0.8, height: 4.2, width: 4.6 },
};
export type Preset = keyof typeof PRESETS;

export function isPreset(name: string | null): name is Preset {
  return name !== null && Object.hasOwn(PRESETS, name);
}

/** Whom the presets frame. */
interface Subject {
  eyes: Vector3;
  spot: Vector3;
  heading: number;
  standingEyes: Vector3;
  uprightness: number;
  recline: number;
}

/** How far the character goes before a preset follows [m]: its sway moves no camera, and a room holds still. */
const SLACK = { close: 0.12, room: 2.6 };
/** Under this `uprightness` a character sits, crouches or lies. The presets follow each such `step` of its posture. */
const LOW = { under: 0.8, step: 0.02 };
/** One who lies is seen from this far above the horizon [rad]. */
const LYING_PITCH = { close: 1.1, whole: 0.4 };
/** The room is seen from this far above the horizon [rad]. */
const ROOM_PITCH = 0.8;
const FIELD_OF_VIEW = 28;
/** A landmark is in view within this share of the picture, which keeps it clear of the edges and the buttons. */
const IN_VIEW = { across: 0.74, up: 0.72 };
/** The camera backs off in these steps to take landmarks in. One that is further out waits at the edge. */
const BACKING = [1, 1.1, 1.2, 1.3, 1.45, 1.6, 1.8, 2];
const GLIDE_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : 600;
const KEYS: Record<string, [around: number, down: number, zoom: number]> = {
  ArrowLeft: [-0.12, 0, 1],
  ArrowRight: [0.12, 0, 1],
  ArrowUp: [0, -0.08, 1],
  ArrowDown: [0, 0.08, 1],
  "+": [0, 0, 0.9],
  "=": [0, 0, 0.9],
  "-": [0, 0, 1.1],
};

/** A number that falls as a character gets down and lies back. It is 1 for all who stand or walk. */
function postureOf({ uprightness, recline }: Subject): number {
  return uprightness < LOW.under ? uprightness - recline : 1;
}

export class Viewpoint {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.05, 120);
  readonly controls: OrbitControls;
  /** None, once the user has moved the camera. */
  preset?: Preset;
  onPreset = (_?: Preset) => {};
  /** What the view of the whole body also takes in. */
  landmarks = (): Vector3[] => [];
  /** The posture that was last framed. */
  private posture = 1;
  /** Where the character is taken to stand. */
  private readonly anchor = new Vector3();
  private subject?: Subject;
  private glide?: (now: number) => void;

  constructor(canvas: HTMLCanvasElement, movable: boolean) {
    this.controls = new OrbitControls(this.camera, movable ? canvas : null);
    Object.assign(this.controls, { minDistance: 0.3, maxDistance: 40, maxPolarAngle: 0.56 * Math.PI });
    if (!movable) return;
    // On a phone the viewport fills the width, so an upward swipe must still scroll the page.
    canvas.style.touchAction = "pan-y";
    // A click that moves nothing is a push, and keeps the preset.
    const leavePreset = () => this.choose(undefined);
    this.controls.addEventListener("start", () => this.controls.addEventListener("change", leavePreset));
    this.controls.addEventListener("end", () => this.controls.removeEventListener("change", leavePreset));
    canvas.addEventListener("keydown", (event) => this.press(event));
  }

  choose(preset: Preset | undefined): void {
    this.preset = preset;
    this.onPreset(preset);
    this.frame(GLIDE_MS);
  }

  /** Frames a new character. */
  meet(subject: Subject): void {
    this.subject = subject;
    this.anchor.copy(subject.spot);
    this.frame(0);
  }

  /** Keeps a character who walks, sits or lies down in the picture, unless the user has moved the camera. */
  follow(subject: Subject): void {
    const hasMoved = Math.abs(postureOf(subject) - this.posture) > LOW.step;
    if (hasMoved && this.preset !== "room" && !this.glide) this.frame(GLIDE_MS);
    const way = subject.spot.sub(this.anchor);
    const beyond = way.length() - (this.preset === "room" ? SLACK.room : SLACK.close);
    if (beyond <= 0 || !this.preset || this.glide) return;
    way.setLength(beyond);
    for (const point of [this.anchor, this.camera.position, this.controls.target]) point.add(way);
    this.controls.update();
  }

  resize(aspect: number): void {
    this.camera.aspect = aspect;
    this.camera.updateProjectionMatrix();
    this.frame(0);
  }

  advance(): void {
    this.glide?.(performance.now());
  }

  private frame(milliseconds: number): void {
    this.glide = undefined;
    if (!this.preset) return;
    const { drop, height, width } = PRESETS[this.preset];
    const { x, y, z } = this.subject?.standingEyes ?? new Vector3(0, 1.6, 0);
    const distance = (y * Math.max(height, width / this.camera.aspect)) / 2 / Math.tan((FIELD_OF_VIEW * Math.PI) / 360);
    // The camera stays near eye level, so that a character who looks at it looks straight ahead.
    const [target, position] = [new Vector3(x, y * (1 - drop), z), new Vector3(x, y * (1 - drop / 4), z + distance)];
    const isRoom = this.preset === "room";
    if (isRoom) position.setFromSphericalCoords(distance, Math.PI / 2 - ROOM_PITCH, 0).add(target);
    // A sway of the pelvis is not a turn.
    const heading = isRoom ? 0 : Math.round((this.subject?.heading ?? 0) * 5) / 5;
    if (this.subject && this.subject.spot.distanceTo(this.anchor) > 0.05) this.anchor.copy(this.subject.spot);
    for (const point of [target, position]) point.applyAxisAngle(this.camera.up, heading).add(this.anchor);
    if (this.subject && !isRoom) this.lower(this.subject, heading, target, position);
    if (this.preset === "whole") this.backOff(position, target);
    const [oldTarget, oldPosition, began] = [
      this.controls.target.clone(),
      this.camera.position.clone(),
      performance.now(),
    ];
    this.glide = (now) => {
      const share = milliseconds ? MathUtils.smootherstep(now, began, began + milliseconds) : 1;
      this.controls.target.lerpVectors(oldTarget, target, share);
      this.camera.position.lerpVectors(oldPosition, position, share);
      this.controls.update();
      if (share === 1) this.glide = undefined;
    };
    this.advance();
  }

  /** Takes a view of a standing character along with its eyes, and tips that back as it reclines. */
  private lower(subject: Subject, heading: number, target: Vector3, position: Vector3): void {
    this.posture = postureOf(subject);
    if (subject.uprightness >= LOW.under) return;
    const standing = subject.standingEyes.applyAxisAngle(this.camera.up, heading).add(this.anchor);
    // The whole of one who sits is in the picture as it is.
    const eyes = standing.clone().lerp(subject.eyes, this.preset === "whole" ? subject.recline : 1);
    const across = new Vector3(1, 0, 0).applyAxisAngle(this.camera.up, heading);
    const pitch = this.preset === "whole" ? LYING_PITCH.whole : LYING_PITCH.close;
    position.sub(target).applyAxisAngle(across, -pitch * subject.recline);
    target
      .sub(standing)
      .applyAxisAngle(across, (-Math.PI / 2) * subject.recline)
      .add(eyes);
    position.add(target);
  }

  /** Moves `position` away from `target` until as many landmarks are in view as can be. */
  private backOff(position: Vector3, target: Vector3): void {
    const camera = this.camera.clone();
    const away = position.clone().sub(target).setY(0);
    const counts = BACKING.map((factor) => {
      camera.position.copy(position).addScaledVector(away, factor - 1);
      camera.lookAt(target);
      camera.updateMatrixWorld();
      const seen = this.landmarks().map((landmark) => landmark.clone().project(camera));
      return seen.filter(({ x, y }) => Math.abs(x) < IN_VIEW.across && Math.abs(y) < IN_VIEW.up).length;
    });
    position.addScaledVector(away, (BACKING[counts.indexOf(Math.max(...counts))] ?? 1) - 1);
  }

  private press(event: KeyboardEvent): void {
    const move = KEYS[event.key];
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.choose(undefined);
    const { position } = this.camera;
    const { radius, phi, theta } = new Spherical().setFromVector3(position.clone().sub(this.controls.target));
    const [around, down, zoom] = move;
    position.setFromSpherical(new Spherical(radius * zoom, phi + down, theta + around).makeSafe());
    position.add(this.controls.target);
    this.controls.update();
  }
}
