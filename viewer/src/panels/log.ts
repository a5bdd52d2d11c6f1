/** The feedback as it arrives. A line is faint until the moment that it reports is heard. */

import { html } from "../dom.ts";
import type { Feedback } from "../service/messages.ts";

const MOST_LINES = 300;

function describe(message: Feedback): [kind: string, ...text: Array<string | Node>] {
  switch (message.type) {
    case "predictionFeedback": {
      const { globalStart: start, globalEnd: end, behaviors } = message;
      const count = Object.keys(behaviors).length;
      const length = start === null || end === null ? "" : `, ${(end - start).toFixed(2)} s`;
      return ["plan", `${count} behavior${count === 1 ? "" : "s"}${length}`];
    }
    case "blockProgress":
      return ["block", message.status];
    case "syncPointProgress":
      return ["sync", message.targetTime == null ? "" : `asked for at ${message.targetTime.toFixed(2)} s`];
    case "warningFeedback":
      return ["warning", message.message];
    case "wordProgress":
      return ["word", message.word];
    case "eventProgress":
      return ["event", message.message];
    case "speechCut":
      return ["cut", message.heard, html("del", { title: "Not heard" }, message.unheard)];
    case "userActivity":
      return ["person", message.activity];
  }
}

export class Log {
  private readonly list: HTMLElement;
  private ahead: Array<{ line: HTMLElement; time: number }> = [];
  private fresh: HTMLElement[] = [];

  constructor(list: HTMLElement) {
    this.list = list;
  }

  clear(): void {
    this.ahead = [];
    this.fresh = [];
    this.list.replaceChildren();
  }

  feedback(message: Feedback): void {
    const [kind, ...text] = describe(message);
    const line = html(
      "li",
      { class: kind, title: JSON.stringify(message, null, 1) },
      html("time", {}, "time" in message ? message.time.toFixed(2) : ""),
      html("b", {}, kind),
      html("span", {}, html("code", {}, message.id), " ", ...text),
    );
    this.fresh = [...this.fresh.slice(-MOST_LINES), line];
    if (!("globalTime" in message)) return;
    line.classList.add("ahead");
    this.ahead = [...this.ahead.slice(-MOST_LINES), { line, time: message.globalTime }];
  }

  show(now: number): void {
    for (const { line, time } of this.ahead) if (time <= now) line.classList.remove("ahead");
    this.ahead = this.ahead.filter(({ time }) => time > now);
    if (!this.fresh.length) return;
    const { list } = this;
    // Someone who has scrolled up to read is left there.
    const following = list.scrollHeight - list.scrollTop - list.clientHeight < 30;
    list.append(...this.fresh.splice(0));
    while (list.childElementCount > MOST_LINES) list.firstElementChild?.remove();
    if (following) list.scrollTop = list.scrollHeight;
  }
}
