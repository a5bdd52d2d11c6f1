/** A thin-plate spline: the map of the plane that takes some points to others, and bends least between them. */

import type { Vector2 } from "three";

/** Keeps the system solvable where two points coincide. */
const SMOOTHING = 1e-5;

/** `spline(point)`, for the numbers that `fitSpline` gives for so many points. */
export function splineShader(count: number): string {
  return `
    uniform vec2 splinePoints[${count}], splineWeights[${count + 3}];
    vec2 spline(vec2 point) {
      vec2 sum = splineWeights[${count}];
      sum += point.x * splineWeights[${count + 1}] + point.y * splineWeights[${count + 2}];
      for (int i = 0; i < ${count}; i++) {
        vec2 way = point - splinePoints[i];
        float square = dot(way, way) + 1e-12;
        sum += splineWeights[i] * square * log(square);
      }
      return sum;
    }`;
}

/** The weights as x, y, x, y…: each point's, and then the affine part's. Not finite if `from` is on one line. */
export function fitSpline(from: Vector2[], to: Vector2[]): number[] {
  const basis = (square: number) => (square ? square * Math.log(square) : 0);
  const rows = from.map((point, i) => [
    ...from.map((other, j) => (i === j ? SMOOTHING : basis(point.distanceToSquared(other)))),
    ...[1, point.x, point.y],
    ...(to[i] ?? []),
  ]);
  for (const term of [() => 1, ({ x }: Vector2) => x, ({ y }: Vector2) => y])
    rows.push([...from.map(term), 0, 0, 0, 0, 0]);
  return solve(rows).flat();
}

/** Gauss-Jordan elimination, in place. Each row has its right-hand sides at its end. */
function solve(rows: number[][]): number[][] {
  const unused = new Set(rows);
  const pivots = rows.map((_, column) => {
    const size = (row: number[]) => Math.abs(row[column] ?? 0);
    const pivot = [...unused].reduce((best, row) => (size(row) > size(best) ? row : best));
    unused.delete(pivot);
    for (const row of rows) {
      if (row === pivot) continue;
      const factor = (row[column] ?? 0) / (pivot[column] ?? 0);
      for (let at = column; at < row.length; at++) row[at] = (row[at] ?? 0) - factor * (pivot[at] ?? 0);
    }
    return pivot;
  });
  return pivots.map((row, column) => row.slice(rows.length).map((value) => value / (row[column] ?? 0)));
}
