/** From the pointer into the scene. */

import { type Camera, Plane, type Ray, Raycaster, Vector2, Vector3 } from "three";

/** A pointer that has gone further was dragging [px]. */
const STILL = 4;

/** The ray under a pointer, over an element that the camera's picture fills. */
export function rayUnder({ clientX, clientY }: MouseEvent, picture: HTMLElement, camera: Camera): Ray {
  const { left, top, width, height } = picture.getBoundingClientRect();
  const caster = new Raycaster();
  caster.setFromCamera(new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height), camera);
  return caster.ray;
}

/** Where a ray meets the level plane at this height [m]. */
export function onTheLevel(ray: Ray, height: number): Vector3 | null {
  return ray.intersectPlane(new Plane(new Vector3(0, 1, 0), -height), new Vector3());
}

/** Listens for clicks that are not the end of a drag. One by the keyboard counts. */
export function onClick(element: HTMLElement, listener: (event: MouseEvent) => void): void {
  const pressed = new Vector2();
  element.addEventListener("pointerdown", ({ clientX, clientY }) => pressed.set(clientX, clientY));
  element.addEventListener("click", (event) => {
    if (!event.detail || pressed.distanceTo(new Vector2(event.clientX, event.clientY)) <= STILL) listener(event);
  });
}

export function onStillClick(picture: HTMLElement, camera: Camera, listener: (ray: Ray) => void): void {
  onClick(picture, (event) => listener(rayUnder(event, picture, camera)));
}
