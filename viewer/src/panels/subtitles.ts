/** The sentence that is being said, word by word as it is heard. */

import { html } from "../dom.ts";
import type { Feedback, WordProgress } from "../service/messages.ts";

const MOST_WORDS = 14;
const LINGER_SECONDS = 1.5;
const SENTENCE_END = /[.!?。！？]["'”’)]*$/;

export class Subtitles {
  private readonly element: HTMLElement;
  private coming: WordProgress[] = [];
  private shown: WordProgress[] = [];
  private clearAt = Number.POSITIVE_INFINITY;
  /** The speech whose word came last. */
  private speech = "";

  constructor(element: HTMLElement) {
    this.element = element;
  }

  clear(): void {
    this.coming = [];
    this.shown = [];
    this.element.replaceChildren();
  }

  feedback(message: Feedback): void {
    if (message.type === "wordProgress") {
      this.coming = [...this.coming.slice(-MOST_WORDS), message];
      this.speech = message.id;
      this.clearAt = Number.POSITIVE_INFINITY;
    } else if (
      "globalTime" in message &&
      [this.speech, this.speech.split(":")[0]].some((id) => message.id === `${id}:end`)
    ) {
      this.clearAt = Math.min(this.clearAt, message.globalTime + LINGER_SECONDS);
    }
  }

  show(time: number): void {
    if (time > this.clearAt) {
      this.clearAt = Number.POSITIVE_INFINITY;
      this.clear();
    }
    while (this.coming[0] && this.coming[0].globalTime <= time) {
      this.add(this.coming[0]);
      this.coming.shift();
    }
  }

  private add(word: WordProgress): void {
    const last = this.shown.at(-1);
    const goesOn = last?.id === word.id && word.index > last.index && !SENTENCE_END.test(last.word);
    if (!goesOn || this.shown.length >= MOST_WORDS) this.shown = [];
    this.element.replaceChildren(...this.shown.map((earlier) => `${earlier.word} `), html("b", {}, word.word));
    this.shown.push(word);
  }
}
