/** The camera: its presets, and orbiting by pointer and by keyboard. */

import { MathUtils, PerspectiveCamera, Spherical, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

/** What must be in the picture, in eye heights: how far its middle is below the eyes, its height and its width. */
const PRESETS = {
  face: { drop: 0.025, height: 0.27, width: 0.2 },
  upper: { drop: 0.135, height: 0.58, width: 0.62 },
  whole: { drop: 0.45, height: 1.42, width: 0.9 },
};
export type Preset = keyof typeof PRESETS;

export function isPreset(name: string | null): name is Preset {
  return name !== null && Object.hasOwn(PRESETS, name);
}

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

export class Viewpoint {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.05, 60);
  readonly controls: OrbitControls;
  /** None, once the user has moved the camera. */
  preset?: Preset;
  onPreset = (_?: Preset) => {};
  /** What the view of the whole body also takes in. */
  landmarks = (): Vector3[] => [];
  private eyes = new Vector3(0, 1.6, 0);
  private glide?: (now: number) => void;

  constructor(canvas: HTMLCanvasElement, movable: boolean) {
    this.controls = new OrbitControls(this.camera, movable ? canvas : null);
    Object.assign(this.controls, { minDistance: 0.3, maxDistance: 15, maxPolarAngle: 0.56 * Math.PI });
    if (!movable) return;
    // On a phone the stage fills the width, so an upward swipe must still scroll the page.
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

  /** Frames a character whose eyes are here. */
  meet(eyes: Vector3): void {
    this.eyes = eyes;
    this.frame(0);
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
    const { x, y, z } = this.eyes;
    const distance = (y * Math.max(height, width / this.camera.aspect)) / 2 / Math.tan((FIELD_OF_VIEW * Math.PI) / 360);
    // The camera stays near eye level, so that a character who looks at it looks straight ahead.
    const [target, position] = [new Vector3(x, y * (1 - drop), z), new Vector3(x, y * (1 - drop / 4), z + distance)];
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

  /** Moves `position` away from `target` until as many landmarks are in view as can be. */
  private backOff(position: Vector3, target: Vector3): void {
    const camera = this.camera.clone();
    const distance = position.z - target.z;
    const counts = BACKING.map((factor) => {
      camera.position.copy(position).setZ(target.z + factor * distance);
      camera.lookAt(target);
      camera.updateMatrixWorld();
      const seen = this.landmarks().map((landmark) => landmark.clone().project(camera));
      return seen.filter(({ x, y }) => Math.abs(x) < IN_VIEW.across && Math.abs(y) < IN_VIEW.up).length;
    });
    position.z = target.z + (BACKING[counts.indexOf(Math.max(...counts))] ?? 1) * distance;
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
