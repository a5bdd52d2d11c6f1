/** The blocks that are playing, from any client, or that played last; and the playhead. */

import type { Feedback } from "../service/messages.ts";
import { type Block, type Chart, drawChart } from "./chart.ts";

export class Timeline {
  private readonly blocks = new Map<string, Block>();
  private readonly element: HTMLElement;
  private readonly caption: HTMLElement;
  private chart?: Chart;
  private changed = false;

  constructor(element: HTMLElement, caption: HTMLElement) {
    this.element = element;
    this.caption = caption;
    new ResizeObserver(() => {
      this.changed = true;
    }).observe(element);
  }

  get running(): boolean {
    return [...this.blocks.values()].some((block) => !block.end);
  }

  clear(): void {
    this.blocks.clear();
    this.changed = true;
  }

  feedback(message: Feedback): void {
    const [id = "", part] = message.id.split(":");
    const block = this.blocks.get(id);
    if (message.type === "predictionFeedback") {
      if (block && !block.end) block.prediction = message;
      else {
        for (const [name, { end }] of this.blocks) if (end) this.blocks.delete(name);
        this.blocks.set(id, { prediction: message });
      }
    } else if (block && message.type === "blockProgress" && part === "end") block.end ??= message;
    else return;
    this.changed = true;
  }

  show(time: number): void {
    const blocks = [...this.blocks.values()];
    if (this.changed) {
      this.changed = false;
      this.chart = blocks.length ? drawChart(blocks, this.element.clientWidth) : undefined;
      this.element.replaceChildren(...(this.chart ? [this.chart.element] : []));
    }
    this.chart?.seek(time);
    const caption = blocks.map((block) => `${block.prediction.id}: ${statusOf(block, time)}`).join(" · ");
    if (this.caption.textContent !== caption) this.caption.textContent = caption;
  }
}

function statusOf({ prediction, end }: Block, time: number): string {
  if (end && end.globalTime <= time) return end.status.toLowerCase();
  return prediction.globalStart !== null && prediction.globalStart <= time ? "playing" : "waiting";
}
