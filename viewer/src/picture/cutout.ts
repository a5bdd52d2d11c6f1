/** Cuts a face out of a camera's image, so that nothing around it is left. */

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

/** The face's outline in MediaPipe's mesh. */
const OUTLINE = [
  10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377, 152, 148, 176, 149, 150, 136,
  172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109,
];
/** [pixels] */
const SIDE = 192;
const QUALITY = 0.75;
/** Scaling mixes neighbouring pixels, so this many inside the outline go too: of the camera's or ours, the larger. */
const MARGIN = 2;

export class FaceCutter {
  private readonly context = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE }).getContext(
    "2d",
    { willReadFrequently: true },
  );

  /** None if no part of the face is in the image. */
  cut(image: CameraImage, landmarks: readonly Landmark[]): Cutout | undefined {
    const { context } = this;
    const [width, height] =
      image instanceof HTMLVideoElement ? [image.videoWidth, image.videoHeight] : [image.width, image.height];
    const inPixels = (index: number): Landmark => {
      const { x = Number.NaN, y = Number.NaN, z = Number.NaN } = landmarks[index] ?? {};
      return { x: x * width, y: y * height, z: z * width };
    };
    const outline = OUTLINE.map(inPixels);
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
    context.lineWidth = 2 * MARGIN * Math.max(1, side / SIDE);
    context.stroke();
    if (!fillAround(context)) return undefined;
    const [, encoded = ""] = context.canvas.toDataURL("image/jpeg", QUALITY).split(",");
    return { image: encoded, landmarks: placed };
  }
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
