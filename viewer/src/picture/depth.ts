/** A depth map of a face as it is seen from the front, in face space (see `features.ts`). */

import { type Mesh, Triangle, Vector3 } from "three";

/** The side of a cell: about a millimetre. */
export const CELL = 0.02;
/** How far the map reaches from between the eyes, in cells. */
const REACH = { across: 60, up: 20, down: 130 };

/** A point that stays in its place on a triangle, however that is skinned and morphed. */
export interface SurfacePoint {
  mesh: Mesh;
  corners: number[];
  weights: Vector3;
  /** Where it was when the map was made. */
  position: Vector3;
}

/** The point, where `vertex` says that its triangle's corners are. */
export function locate(
  { mesh, corners, weights }: SurfacePoint,
  vertex: (mesh: Mesh, index: number) => Vector3,
): Vector3 {
  return corners.reduce(
    (sum, index, i) => sum.addScaledVector(vertex(mesh, index), weights.getComponent(i)),
    new Vector3(),
  );
}

export class DepthMap {
  private readonly cells = new Map<number, SurfacePoint>();

  /** A triangle is left out unless all its vertices are given. */
  constructor(vertices: Iterable<[Mesh, Map<number, Vector3>]>) {
    for (const [mesh, positions] of vertices) {
      const { index, attributes } = mesh.geometry;
      const count = index?.count ?? attributes.position?.count ?? 0;
      for (let first = 0; first + 2 < count; first += 3) {
        const corners = [first, first + 1, first + 2].map((at) => index?.getX(at) ?? at);
        const [a, b, c] = corners.map((corner) => positions.get(corner));
        if (a && b && c) this.draw(mesh, corners, new Triangle(a, b, c));
      }
    }
  }

  /** The foremost point there. */
  at(x: number, y: number): SurfacePoint | undefined {
    return this.cells.get(keyOf(Math.round(x / CELL), Math.round(y / CELL)));
  }

  private draw(mesh: Mesh, corners: number[], triangle: Triangle): void {
    const { a, b, c } = triangle;
    const [low, high] = [a.clone().min(b).min(c).divideScalar(CELL).ceil(), a.clone().max(b).max(c).divideScalar(CELL)];
    const flat = triangle.clone();
    flat.a.z = flat.b.z = flat.c.z = 0;
    for (let column = Math.max(low.x, -REACH.across); column <= Math.min(high.x, REACH.across); column++) {
      for (let row = Math.max(low.y, -REACH.down); row <= Math.min(high.y, REACH.up); row++) {
        const position = new Vector3(column * CELL, row * CELL, 0);
        const weights = flat.getBarycoord(position, new Vector3());
        // The middle column runs along a symmetric mesh's edges, and rounding must not put it outside both sides.
        if (!weights || Math.min(...weights) < -1e-4) continue;
        position.z = weights.dot(new Vector3(a.z, b.z, c.z));
        const key = keyOf(column, row);
        if (position.z > (this.cells.get(key)?.position.z ?? Number.NEGATIVE_INFINITY))
          this.cells.set(key, { mesh, corners, weights, position });
      }
    }
  }
}

function keyOf(column: number, row: number): number {
  return 10_000 * column + row;
}
