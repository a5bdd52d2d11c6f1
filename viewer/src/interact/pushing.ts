/** A click on the character shoves it, and so does Enter on the picture. */

import { Vector3 } from "three";
import { onStillClick } from "../scene/picking.ts";
import type { Viewport } from "../scene/viewport.ts";
import type { CommandSocket } from "../service/socket.ts";

/** Two at once are still less than what topples a body of the usual size [N s]. */
const IMPULSE = 30;
/** A touch this far from the body's midline pushes as much sideways as away [m]. */
const GLANCING = 0.2;

export function offerPushes(canvas: HTMLElement, viewport: Viewport, commands: CommandSocket): void {
  const { camera } = viewport.viewpoint;
  const push = (way: Vector3) => commands.tell({ op: "push", impulse: way.setY(0).setLength(IMPULSE).toArray() });

  onStillClick(canvas, camera, (ray) => {
    if (!viewport.figure?.isHitBy(ray)) return;
    const middle = viewport.figure.eyes;
    const inward = middle.clone().sub(ray.closestPointToPoint(middle, new Vector3()));
    push(ray.direction.clone().addScaledVector(inward.setY(0), 1 / GLANCING));
  });
  canvas.addEventListener("keydown", ({ key, ctrlKey, metaKey, repeat }) => {
    if (key === "Enter" && !ctrlKey && !metaKey && !repeat) push(camera.getWorldDirection(new Vector3()));
  });
}
