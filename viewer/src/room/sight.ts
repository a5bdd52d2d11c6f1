/** Pictures of what a character sees, and of what it remembers. */

import { Color } from "three";
import type { Sight } from "../service/messages.ts";

export const ROUTE_COLOUR = "#ff7a1a";
const BACKDROP = [0x1b2023, 0x59656b];
/** The side of the map [m]. */
const SHOWN = 12;

/** Each object has a hue of its own, and what is further off is darker. */
export function drawView(canvas: HTMLCanvasElement, { columns, things, pixels, distances }: Sight): void {
  const image = new ImageData(columns, pixels.length / columns);
  const colours = things.map((name, place) => {
    const hash = [...name].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) % 9973, 0);
    const colour = new Color().setHSL((hash * 0.618) % 1, 0.75, 0.4);
    return colour.set(BACKDROP[place] ?? colour).convertLinearToSRGB();
  });
  for (const [index, thing] of pixels.entries()) {
    const { r, g, b } = colours[thing] ?? new Color();
    const light = thing ? 300 / (1 + 0.16 * (distances[index] ?? 0)) : 255;
    image.data.set([r * light, g * light, b * light, 255], 4 * index);
  }
  Object.assign(canvas, { width: image.width, height: image.height }).getContext("2d")?.putImageData(image, 0, 0);
}

/** From above, with +Z downward as the room is first seen, and the character in the middle. */
export function drawMemory(canvas: HTMLCanvasElement, sight: Sight): void {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const [x = 0, z = 0] = sight.eye;
  const scale = canvas.width / SHOWN;
  pen.reset();
  pen.setTransform(scale, 0, 0, scale, canvas.width / 2 - scale * x, canvas.height / 2 - scale * z);
  const fill = (colour: string, trace: () => void) => {
    pen.beginPath();
    trace();
    pen.fillStyle = colour;
    pen.fill();
  };
  const squares = (spots: number[], side: number) => () => {
    for (const [x, z] of pairs(spots)) pen.rect(x - side / 2, z - side / 2, side, side);
  };
  const ahead = Math.PI / 2 - sight.heading;
  fill("#3d474c", squares(sight.floor, sight.tile));
  fill("#6cc5ba33", () => {
    pen.arc(x, z, 2, ahead - sight.field / 2, ahead + sight.field / 2);
    pen.lineTo(x, z);
  });
  fill("#e6e8e8", squares(sight.solid, sight.cell));
  pen.beginPath();
  for (const spot of pairs(sight.route)) pen.lineTo(...spot);
  Object.assign(pen, { strokeStyle: ROUTE_COLOUR, lineWidth: 0.1, lineJoin: "round" }).stroke();
  fill("#6cc5ba", () => pen.arc(x, z, 0.25, 0, 2 * Math.PI));
}

export function* pairs(flat: number[]): Generator<[number, number]> {
  for (let index = 0; index < flat.length; index += 2) yield [flat[index] ?? 0, flat[index + 1] ?? 0];
}
