/** Cuts a face out of a camera's image, so that nothing around it is left. */

import { Vector2, Vector3 } from "three";
import { PICTURE_LANDMARKS } from "../service/messages.ts";

export type CameraImage = HTMLVideoElement | HTMLCanvasElement | ImageBitmap;

/** As MediaPipe gives it: x and z in widths of the image and y in heights, from its top left. */
export interface Landmark {
  x: number;
  y: number;
  z: number;
}

export interface Cutout {
  /** A JPEG file in Base64. */
  image: string;
  /** `PICTURE_LANDMARKS`, in that image. */
  landmarks: number[][];
}

/** The edge of MediaPipe's face mesh. */
const EDGE = [
  10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377, 152, 148, 176, 149, 150, 136,
  172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109,
];
/** Turned further from the camera [rad], half of a face is hidden, and the room shows between its nose and its chin. */
const MOST_TURN = Math.PI / 4;
/** [pixels] */
const SIDE = 192;
const QUALITY = 0.75;
/** So many pixels inside the outline go too: the camera's, as scaling mixes them; ours, as trackers err. */
const MARGIN = { camera: 2, ours: 4 };

export class FaceCutter {
  private readonly context = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE }).getContext(
    "2d",
    { willReadFrequently: true },
  );

  /** None if no part of the face is in the image, or it is turned away. */
  cut(image: CameraImage, landmarks: readonly Landmark[]): Cutout | undefined {
    const { context } = this;
    const [width, height] =
      image instanceof HTMLVideoElement ? [image.videoWidth, image.videoHeight] : [image.width, image.height];
    const mesh = landmarks.map(({ x, y, z }) => new Vector3(x * width, y * height, z * width));
    const inPixels = (index: number) => mesh[index] ?? new Vector3().setScalar(Number.NaN);
    const [across, down] = [inPixels(454).clone().sub(inPixels(234)), inPixels(152).clone().sub(inPixels(10))];
    if (!(across.cross(down).angleTo(new Vector3(0, 0, 1)) < MOST_TURN)) return undefined;
    const outline = outlineOf(mesh, EDGE.map(inPixels));
    const [xs, ys] = [outline.map(({ x }) => x), outline.map(({ y }) => y)];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const side = Math.max(right - left, bottom - top);
    const corner = { x: (left + right - side) / 2, y: (top + bottom - side) / 2 };
    const points = PICTURE_LANDMARKS.map(inPixels);
    const depth = points.reduce((sum, { z }) => sum + z / points.length, 0);
    const placed = points.map(({ x, y, z }) =>
      [x - corner.x, y - corner.y, z - depth].map((value) => Number((value / side).toFixed(4))),
    );
    if (!context || !placed.flat().every(Number.isFinite)) return undefined;

    context.reset();
    context.scale(SIDE / side, SIDE / side);
    context.translate(-corner.x, -corner.y);
    for (const { x, y } of outline) context.lineTo(x, y);
    context.closePath();
    context.clip();
    context.drawImage(image, 0, 0);
    context.globalCompositeOperation = "destination-out";
    context.lineJoin = "round";
    context.lineWidth = 2 * Math.max(MARGIN.camera, (MARGIN.ours * side) / SIDE);
    context.stroke();
    if (!fillAround(context)) return undefined;
    const [, encoded = ""] = context.canvas.toDataURL("image/jpeg", QUALITY).split(",");
    return { image: encoded, landmarks: placed };
  }
}

/** On the far side of a turned face the mesh's edge is behind the cheek, so the outermost points are taken. */
function outlineOf(mesh: Vector3[], edge: Vector3[]): Vector3[] {
  const centre = edge.reduce((sum, point) => sum.addScaledVector(point, 1 / edge.length), new Vector3());
  const fromCentre = (point: Vector3) => new Vector2(point.x - centre.x, point.y - centre.y);
  const sectors = edge.map((point) => ({ direction: fromCentre(point).normalize(), point }));
  for (const point of mesh) {
    const way = fromCentre(point);
    const sector = sectors.reduce((best, each) => (each.direction.dot(way) > best.direction.dot(way) ? each : best));
    if (way.length() > fromCentre(sector.point).length()) sector.point = point;
  }
  return sectors.sort((a, b) => a.direction.angle() - b.direction.angle()).map(({ point }) => point);
}

/** JPEG has no transparency. The face's mean colour leaves no dark rim on the avatar. False if there is no face. */
function fillAround(context: CanvasRenderingContext2D): boolean {
  const image = context.getImageData(0, 0, SIDE, SIDE);
  const { data } = image;
  const sums = [0, 0, 0];
  let count = 0;
  for (let at = 0; at < data.length; at += 4) {
    if (data[at + 3] !== 255) continue;
    count++;
    for (let channel = 0; channel < 3; channel++) sums[channel] = (sums[channel] ?? 0) + (data[at + channel] ?? 0);
  }
  const mean = [...sums.map((sum) => sum / count), 255];
  for (let at = 0; at < data.length; at += 4) if (data[at + 3] !== 255) data.set(mean, at);
  context.putImageData(image, 0, 0);
  return count > 0;
}
