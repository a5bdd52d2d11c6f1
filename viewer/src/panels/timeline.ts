/** The blocks that are playing, from any client, or that played last; and the playhead. */

import { setText } from "../dom.ts";
import type { Feedback, Interaction } from "../service/messages.ts";
import { type Chart, drawChart } from "./chart.ts";
import type { Block } from "./rows.ts";

export class Timeline {
  private readonly blocks = new Map<string, Block>();
  private readonly element: HTMLElement;
  private readonly caption: HTMLElement;
  private chart?: Chart;
  private changed = false;
  private paused = false;

  constructor(element: HTMLElement, caption: HTMLElement) {
    this.element = element;
    this.caption = caption;
    new ResizeObserver(() => {
      this.changed = true;
    }).observe(element);
  }

  /** The ids of the blocks that have yet to end. */
  get running(): string[] {
    return [...this.blocks].flatMap(([id, block]) => (block.end ? [] : [id]));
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
        this.blocks.set(id, { prediction: message, followed: {} });
      }
    } else if (block && message.type === "blockProgress" && part === "end") block.end ??= message;
    else return;
    this.changed = true;
  }

  learn({ followed, paused }: Interaction): void {
    this.paused = paused;
    for (const [id, points] of Object.entries(followed)) {
      const block = this.blocks.get(id);
      if (block && !block.end) block.followed = points;
    }
    this.changed = true;
  }

  show(time: number): void {
    const blocks = [...this.blocks.values()];
    if (this.changed || (this.chart && time > this.chart.goodUntil)) {
      this.changed = false;
      this.chart = blocks.length ? drawChart(blocks, this.element.clientWidth, time) : undefined;
      this.element.replaceChildren(...(this.chart ? [this.chart.element] : []));
    }
    this.chart?.seek(time);
    const caption = blocks.map((block) => `${block.prediction.id}: ${statusOf(block, time, this.paused)}`).join(" · ");
    setText(this.caption, caption);
  }
}

function statusOf({ prediction, end }: Block, time: number, paused: boolean): string {
  if (end && end.globalTime <= time) return end.status.toLowerCase();
  if (paused && prediction.globalEnd === null) return "paused";
  return prediction.globalStart !== null && prediction.globalStart <= time ? "playing" : "waiting";
}
