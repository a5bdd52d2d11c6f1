/** A route on the floor, as a row of dots that is counted from its end, so that they stand still. */

import { CircleGeometry, InstancedMesh, Matrix4, MeshBasicMaterial, Vector3 } from "three";
import { pairs, ROUTE_COLOUR } from "./sight.ts";

const MOST_DOTS = 400;
const SPACING = 0.22;

export class Trail {
  readonly object = new InstancedMesh(
    new CircleGeometry(0.04, 12).rotateX(-Math.PI / 2),
    new MeshBasicMaterial({ color: ROUTE_COLOUR }),
    MOST_DOTS,
  );

  constructor() {
    Object.assign(this.object, { count: 0, frustumCulled: false });
  }

  /** `route` is x, z, x, z and so on. */
  show(route: number[]): void {
    const corners = [...pairs(route)].map(([x, z]) => new Vector3(x, 0.005, z)).reverse();
    let count = 0;
    let along = 0;
    for (const [index, from] of corners.entries()) {
      const to = corners[index + 1] ?? from;
      const length = from.distanceTo(to);
      for (; along < length && count < MOST_DOTS; along += SPACING) {
        const size = count ? 1 : 2.5;
        const dot = new Matrix4().makeScale(size, 1, size).setPosition(from.clone().lerp(to, along / length));
        this.object.setMatrixAt(count++, dot);
      }
      along -= length;
    }
    this.object.count = count;
    this.object.instanceMatrix.needsUpdate = true;
  }
}
