/**
 * Finds an avatar's eyes, nose, lips and chin on its meshes, since no file names them.
 *
 * Face space moves with the head. Its origin is between the eyes, +X is the character's left and +Z ahead, and its
 * unit is the distance between the eyes.
 */

import { Box3, type BufferAttribute, MathUtils, Matrix4, type Mesh, type Object3D, Vector3 } from "three";
import { sharesOf } from "../scene/materials.ts";
import { CELL, DepthMap, locate, type SurfacePoint } from "./depth.ts";

/** What has to be known of a figure. */
export interface Head {
  object: Object3D;
  meshes: Mesh[];
  /** The joints that carry a node, the nearest first. */
  jointsAbove(node: Object3D): string[];
  /** Puts the figure in its rest pose, facing +Z, with this weight for each of the face's shapes. */
  rest(weightOf: (shape: string) => number): void;
  /** A joint's world matrix, in the latest pose. */
  jointMatrix(name: string): Matrix4;
}

/** A line across the mouth, from the character's right to its left. */
type Lip<Point> = [Point, Point, Point];

export interface Features<Point> {
  nose: Point;
  chin: Point;
  corners: [right: Point, left: Point];
  upperLip: Lip<Point>;
  lowerLip: Lip<Point>;
}

export interface Face {
  /** From the frame of `HEAD_JOINT` to face space. */
  fromHead: Matrix4;
  features: Features<SurfacePoint>;
  /** For each vertex, how far it is skin of the face, and whether it is inside the mouth. */
  regions: Map<Mesh, Float32Array>;
}

/** Of the head's meshes, the vertices that move with it. */
type Vertices = Map<Mesh, Map<number, Vector3>>;

export const HEAD_JOINT = "skullbase";
/** The parts of `sharesOf`. Its last is the rest of the body. */
const PARTS = ["r_eyeball_joint", "l_eyeball_joint", HEAD_JOINT];
/** For a face that cannot open its mouth. The height is a share of the chin's. */
const USUAL_MOUTH = { height: 0.6, halfWidth: 0.4 };
/** Over these depths behind the eyes' fronts, the face gives way to the side of the head. */
const SIDES = { from: 0.45, to: 0.85 };
/** Below the nose, what lies this far behind the surface is the inside of the mouth, or the neck. */
const HIDDEN = { from: 0.06, to: 0.16 };
/** A mesh that lies wholly in here is eyeballs, lashes or brows, even if nothing moves it. */
const AROUND_EYES = new Box3(new Vector3(-1, -0.4, -0.8), new Vector3(1, 0.6, 0.2));
const MOUTH_CAVITY = { halfWidth: 0.7, halfHeight: 0.7, depth: 1.3 };

/** None if the avatar has no surface where a face would be. It leaves the figure in some rest pose. */
export function findFace(head: Head): Face | undefined {
  const partOf = (node: Object3D) => {
    const parts = head.jointsAbove(node).map((joint) => PARTS.indexOf(joint));
    return parts.find((part) => part >= 0) ?? PARTS.length;
  };
  const shares = new Map(head.meshes.map((mesh) => [mesh, sharesOf(mesh, partOf)]));
  const posed = (weightOf: (shape: string) => number) => {
    head.rest(weightOf);
    head.object.updateMatrixWorld();
    return headVertices(shares);
  };
  const blinking = posed((shape) => Number(shape.startsWith("eyeBlink")));
  const [open, moved, rest] = [posed((shape) => Number(shape === "jawOpen")), posed(() => 1), posed(() => 0)];

  const [right, left] = [findEye(head, 0, shares, rest, blinking), findEye(head, 1, shares, rest, blinking)];
  const scale = 1 / right.distanceTo(left);
  const origin = right.clone().lerp(left, 0.5);
  const fromWorld = new Matrix4().makeScale(scale, scale, scale).multiply(new Matrix4().setPosition(origin.negate()));
  for (const pose of [open, moved, rest])
    for (const positions of pose.values()) for (const each of positions.values()) each.applyMatrix4(fromWorld);

  // Hair, glasses and hats take no part in expressions, and do not cover the upper lip.
  const skin = new DepthMap(rest).at(0, -0.8)?.mesh;
  const isFace = ([mesh, positions]: [Mesh, Map<number, Vector3>]) =>
    mesh === skin ||
    [...positions.values()].every((position) => AROUND_EYES.containsPoint(position)) ||
    [...positions].some(([index, position]) => {
      const isEye = (shares.get(mesh)?.getX(index) ?? 0) + (shares.get(mesh)?.getY(index) ?? 0) > 0.5;
      return isEye || position.distanceTo(moved.get(mesh)?.get(index) ?? position) > CELL;
    });
  const face: Vertices = new Map([...rest].filter(isFace));
  const map = new DepthMap(face);
  const features = findFeatures(map, open);
  if (!features) return undefined;
  const regions = new Map<Mesh, Float32Array>();
  for (const [mesh, positions] of rest) {
    const values = new Float32Array(2 * (shares.get(mesh)?.count ?? 0));
    for (const [index, position] of positions) {
      const [onSkin, inMouth] = regionOf(position, map, features);
      const onHead = MathUtils.smoothstep(1 - (shares.get(mesh)?.getW(index) ?? 1), 0.3, 0.7);
      values.set([face.has(mesh) ? onSkin * onHead : 0, inMouth], 2 * index);
    }
    if (values.some(Boolean)) regions.set(mesh, values);
  }
  return { fromHead: fromWorld.multiply(head.jointMatrix(HEAD_JOINT)), features, regions };
}

/** Where it is in the world, in the latest pose. */
export function vertexOf(mesh: Mesh, index: number): Vector3 {
  return mesh.getVertexPosition(index, new Vector3()).applyMatrix4(mesh.matrixWorld);
}

function headVertices(shares: Map<Mesh, BufferAttribute>): Vertices {
  const vertices: Vertices = new Map();
  for (const [mesh, own] of shares) {
    const positions = new Map<number, Vector3>();
    for (let index = 0; index < own.count; index++)
      if (own.getW(index) < 0.9) positions.set(index, vertexOf(mesh, index));
    if (positions.size) vertices.set(mesh, positions);
  }
  return vertices;
}

/** The middle of the eyeball, or else of what a blink closes, or else the joint: a cartoon's is far from its eye. */
function findEye(
  head: Head,
  part: number,
  shares: Map<Mesh, BufferAttribute>,
  rest: Vertices,
  shut: Vertices,
): Vector3 {
  const joint = new Vector3().setFromMatrixPosition(head.jointMatrix(PARTS[part] ?? ""));
  const [eyeball, lid] = [new Box3(), new Vector3()];
  let total = 0;
  for (const [mesh, positions] of rest) {
    for (const [index, position] of positions) {
      if ((shares.get(mesh)?.getComponent(index, part) ?? 0) > 0.5) eyeball.expandByPoint(position);
      const closed = shut.get(mesh)?.get(index) ?? position;
      const weight = position.x * joint.x > 0 ? position.distanceTo(closed) ** 4 : 0;
      lid.addScaledVector(position.clone().lerp(closed, 0.5), weight);
      total += weight;
    }
  }
  if (!eyeball.isEmpty()) return eyeball.getCenter(new Vector3()).setZ(eyeball.max.z);
  return total ? lid.divideScalar(total) : joint;
}

/** The surface points of a column, from one height down to another. */
function column(map: DepthMap, x: number, top: number, bottom: number): SurfacePoint[] {
  const rows = Math.max(0, Math.round((top - bottom) / CELL) + 1);
  return Array.from({ length: rows }, (_, row) => map.at(x, top - row * CELL) ?? []).flat();
}

interface Seam {
  upper: SurfacePoint;
  lower: SurfacePoint;
  /** How far they part when the jaw opens. */
  gap: number;
}

/** Of all neighbours in a column, those that part most. */
function seamOf(points: SurfacePoint[], open: Vertices): Seam | undefined {
  const drops = points.map((point) => {
    return point.position.y - locate(point, (mesh, index) => open.get(mesh)?.get(index) ?? point.position).y;
  });
  const seams = points.flatMap((upper, i) => {
    const lower = points[i + 1];
    return lower ? { upper, lower, gap: (drops[i + 1] ?? 0) - (drops[i] ?? 0) } : [];
  });
  return seams.sort((a, b) => b.gap - a.gap)[0];
}

/** The seam between the lips, from its middle out to one corner. */
function followSeam(map: DepthMap, open: Vertices, middle: Seam, side: number): Seam[] {
  const seams = [middle];
  for (let last = middle; ; ) {
    const { x, y } = last.upper.position;
    const next = seamOf(column(map, x + side * CELL, y + 3 * CELL, y - 4 * CELL), open);
    if (!next || next.gap < 0.12 * middle.gap) return seams;
    seams.push(next);
    last = next;
  }
}

function findFeatures(map: DepthMap, open: Vertices): Features<SurfacePoint> | undefined {
  const profile = column(map, 0, -0.4, -2.6);
  // The profile ends where it falls back to the neck, but not at the step under the nose or between the lips.
  const end = profile.findLastIndex(({ position }) => position.z > -0.25);
  const chin = profile[end];
  if (!chin) return undefined;
  const middle = seamOf(profile.slice(0, end), open);
  const lineTo = (side: number): Seam[] => {
    if (middle && middle.gap > 2 * CELL) return followSeam(map, open, middle, side);
    const y = USUAL_MOUTH.height * chin.position.y;
    return [0, 0.5, 1].flatMap(
      (share) => seamOf(column(map, side * share * USUAL_MOUTH.halfWidth, y, y - CELL), open) ?? [],
    );
  };
  const [right, left] = [lineTo(-1), lineTo(1)];
  const halfway = (line: Seam[]) => line[Math.floor(line.length / 2)];
  const [a, b, c, d, e] = [right.at(-1), halfway(right), right[0], halfway(left), left.at(-1)];
  if (!a || !b || !c || !d || !e) return undefined;
  const { y } = c.upper.position;
  const [nose] = column(map, 0, 0.45 * y, 0.7 * y).sort((one, other) => other.position.z - one.position.z);
  if (!nose) return undefined;
  return {
    nose,
    chin,
    corners: [a.upper, e.upper],
    upperLip: [b.upper, c.upper, d.upper],
    lowerLip: [b.lower, c.lower, d.lower],
  };
}

function regionOf(
  { x, y, z }: Vector3,
  map: DepthMap,
  features: Features<SurfacePoint>,
): [skin: number, mouth: number] {
  const mouth = features.upperLip[1].position;
  const isBelowNose = y < MathUtils.lerp(mouth.y, features.nose.position.y, 0.5);
  const behind = isBelowNose ? (map.at(x, y)?.position.z ?? z) - z : 0;
  const skin =
    (1 - MathUtils.smoothstep(-z, SIDES.from, SIDES.to)) * (1 - MathUtils.smoothstep(behind, HIDDEN.from, HIDDEN.to));
  const { halfWidth, halfHeight, depth } = MOUTH_CAVITY;
  const isInMouth = Math.abs(x) < halfWidth && Math.abs(y - mouth.y) < halfHeight && z > -depth && z < mouth.z;
  return [skin, Number(isInMouth)];
}
