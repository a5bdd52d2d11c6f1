/** The world's targets: a shape for each, under a button that is dragged or moved with the arrow keys. */

import { BoxGeometry, Color, Group, MathUtils, Mesh, MeshStandardMaterial, SphereGeometry, Vector3 } from "three";
import { html } from "../dom.ts";
import type { TargetData } from "../service/messages.ts";
import { onClick, onTheLevel, rayUnder } from "./picking.ts";
import type { Viewpoint } from "./viewpoint.ts";

export const CAMERA = "camera";

const COLOURS = { blue: "#4a7fd6", green: "#4aa56f", red: "#d6604a" };
const PLAIN_COLOUR = "#c79a4b";
const SHAPE_METRES = 0.11;
const STEP_METRES = 0.05;
/** How far a handle stays from the viewport's edges [px]: at the top and bottom, clear of the buttons and subtitles. */
const INSET = { side: 20, end: 76 };
const KEYS: Record<string, [number, number, number]> = {
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
  ArrowUp: [0, 1, 0],
  ArrowDown: [0, -1, 0],
  PageUp: [0, 0, -1],
  PageDown: [0, 0, 1],
};

interface Marker {
  id: string;
  size: number[] | null;
  shape: Mesh<BoxGeometry | SphereGeometry, MeshStandardMaterial>;
  handle: HTMLButtonElement;
  /** While it is dragged: how far it is in front of the camera [m]. */
  depth?: number;
}

export class Targets {
  readonly object = new Group();
  onChange = () => {};
  onMove = (_id: string, _target: TargetData) => {};
  onChoose = (_id: string) => {};
  onRemove = (_id: string) => {};
  private readonly markers = new Map<string, Marker>();
  private readonly layer: HTMLElement;
  private readonly viewpoint: Viewpoint;

  constructor(layer: HTMLElement, viewpoint: Viewpoint) {
    this.layer = layer;
    this.viewpoint = viewpoint;
  }

  show(targets: Record<string, TargetData>): void {
    for (const marker of this.markers.values()) if (!Object.hasOwn(targets, marker.id)) this.remove(marker);
    for (const [id, { position, size }] of Object.entries(targets)) {
      if (id === CAMERA) continue;
      let marker = this.markers.get(id);
      if (marker && String(marker.size) !== String(size)) this.remove(marker);
      marker = this.markers.get(id) ?? this.add(id, size);
      if (marker.depth !== undefined || marker.shape.position.equals(new Vector3().fromArray(position))) continue;
      marker.shape.position.fromArray(position);
      this.onChange();
    }
  }

  has(id: string): boolean {
    return this.markers.has(id);
  }

  /** Puts each handle over its shape; or at the viewport's edge, on its side, if the shape is out of view. */
  layOut(width: number, height: number): void {
    const { camera } = this.viewpoint;
    for (const { shape, handle } of this.markers.values()) {
      const seen = shape.position.clone().applyMatrix4(camera.matrixWorldInverse);
      seen.z = Math.min(seen.z, -camera.near);
      seen.applyMatrix4(camera.projectionMatrix);
      const [x, y] = [((1 + seen.x) * width) / 2, ((1 - seen.y) * height) / 2];
      const away = Math.abs(seen.x) > 1 || Math.abs(seen.y) > 1;
      handle.style.left = `${MathUtils.clamp(x, INSET.side, width - INSET.side)}px`;
      handle.style.top = `${away ? MathUtils.clamp(y, INSET.end, height - INSET.end) : y}px`;
      handle.classList.toggle("away", away);
      handle.classList.toggle("right", seen.x > 0);
    }
  }

  private add(id: string, size: number[] | null): Marker {
    const colour = Object.entries(COLOURS).find(([name]) => id.includes(name))?.[1] ?? PLAIN_COLOUR;
    const [x = SHAPE_METRES, y = SHAPE_METRES, z = SHAPE_METRES] = size ?? [];
    const geometry = size || id.includes("box") ? new BoxGeometry(x, y, z) : new SphereGeometry(0.55 * SHAPE_METRES);
    const shape = new Mesh(geometry, new MeshStandardMaterial({ color: new Color(colour), roughness: 0.6 }));
    const title = `Drag it, or move it with the arrow and page keys${size ? ". Delete takes it away" : ""}`;
    const handle = html(
      "button",
      { type: "button", class: size ? "handle solid" : "handle", title },
      html("span", {}, id),
    );
    handle.style.setProperty("--colour", colour);
    const marker: Marker = { id, size, shape, handle };
    this.listenTo(marker);
    this.markers.set(id, marker);
    this.object.add(shape);
    this.layer.append(handle);
    this.onChange();
    return marker;
  }

  private remove({ id, shape, handle }: Marker): void {
    shape.removeFromParent().geometry.dispose();
    shape.material.dispose();
    handle.remove();
    this.markers.delete(id);
    this.onChange();
  }

  private listenTo(marker: Marker): void {
    const { handle, shape } = marker;
    const { camera, controls } = this.viewpoint;
    handle.onpointerdown = (event) => {
      handle.setPointerCapture(event.pointerId);
      const depth = -shape.position.clone().applyMatrix4(camera.matrixWorldInverse).z;
      // One that is pulled in from beside the camera would fill the picture.
      marker.depth = handle.classList.contains("away") ? Math.max(depth, 0.7 * controls.getDistance()) : depth;
    };
    handle.onlostpointercapture = () => {
      marker.depth = undefined;
    };
    handle.onpointermove = (event) => {
      if (marker.depth === undefined) return;
      const ray = rayUnder(event, this.layer, camera);
      // A solid slides over the floor. Anything else keeps its distance from the camera.
      const ahead = ray.direction.dot(camera.getWorldDirection(new Vector3()));
      const position = marker.size ? onTheLevel(ray, shape.position.y) : ray.at(marker.depth / ahead, new Vector3());
      if (position && position.distanceTo(ray.origin) < camera.far) this.move(marker, position);
    };
    onClick(handle, () => this.onChoose(marker.id));
    handle.onkeydown = (event) => {
      if (marker.size && ["Delete", "Backspace"].includes(event.key)) this.onRemove(marker.id);
      const way = KEYS[event.key];
      if (!way) return;
      event.preventDefault();
      const [right, up, near] = way;
      const step = marker.size
        ? new Vector3(right, 0, near - up).applyAxisAngle(camera.up, controls.getAzimuthalAngle())
        : new Vector3(right, up, near).applyQuaternion(camera.quaternion);
      this.move(marker, step.multiplyScalar(STEP_METRES).add(shape.position));
    };
  }

  private move({ id, size, shape }: Marker, position: Vector3): void {
    shape.position.copy(position);
    this.onMove(id, { position: position.toArray(), size });
    this.onChange();
  }
}
