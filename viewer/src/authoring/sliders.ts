/** A slider for each parameter of a unit. */

import { html } from "../dom.ts";
import type { Slider } from "../service/messages.ts";

export class Sliders {
  onChange = () => {};
  /** Of those that have been moved. */
  values: Record<string, number> = {};
  private readonly parent: HTMLElement;
  private shown: Slider[] = [];

  constructor(parent: HTMLElement) {
    this.parent = parent;
  }

  /** One that is as it was keeps its value, and the pointer that holds it. Returns whether a value was let go. */
  show(sliders: Slider[]): boolean {
    if (JSON.stringify(sliders) === JSON.stringify(this.shown)) return false;
    const same = sliders.filter((slider) => this.shown.some((old) => JSON.stringify(old) === JSON.stringify(slider)));
    const moved = Object.entries(this.values);
    const kept = moved.filter(([name]) => same.some((slider) => slider.name === name));
    this.values = Object.fromEntries(kept);
    this.shown = sliders;
    this.parent.replaceChildren(...sliders.map((slider) => this.row(slider)));
    return kept.length < moved.length;
  }

  private row({ name, default: usual, least, most, step }: Slider): HTMLElement {
    const value = Object.hasOwn(this.values, name) ? (this.values[name] ?? usual) : usual;
    const input = html("input", { type: "range", min: least, max: most, step, value, "aria-label": name });
    const output = html("output", {}, String(value));
    input.oninput = () => {
      this.values = { ...this.values, [name]: input.valueAsNumber };
      output.value = input.value;
      this.onChange();
    };
    return html("div", { class: "slider" }, html("span", { title: name }, name), input, output);
  }
}
