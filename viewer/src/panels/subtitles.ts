/** The sentence that is being said, word by word as it is heard. If it is cut, what was not heard is struck out. */

import { html } from "../dom.ts";
import { type Feedback, SENTENCE_END, type SpeechCut, type WordProgress } from "../service/messages.ts";

const MOST_WORDS = 14;
const LINGER_SECONDS = 1.5;
const CUT_LINGER_SECONDS = 4;
const CUT_WORDS = 7;
const sentenceEnd = new RegExp(SENTENCE_END, "u");

export class Subtitles {
  private readonly element: HTMLElement;
  private coming: WordProgress[] = [];
  private shown: WordProgress[] = [];
  private clearAt = Number.POSITIVE_INFINITY;
  /** The speech whose word came last. */
  private speech = "";
  /** The cut of that speech; and its time, once the speech's end has told it. */
  private cut?: { message: SpeechCut; time: number };

  constructor(element: HTMLElement) {
    this.element = element;
  }

  clear(): void {
    this.coming = [];
    this.shown = [];
    this.cut = undefined;
    this.element.replaceChildren();
  }

  feedback(message: Feedback): void {
    if (message.type === "wordProgress") {
      this.coming = [...this.coming.slice(-MOST_WORDS), message];
      this.speech = message.id;
      this.clearAt = Number.POSITIVE_INFINITY;
      this.cut = undefined;
    } else if (message.type === "speechCut" && message.id === this.speech) {
      this.cut = { message, time: Number.POSITIVE_INFINITY };
    } else if (
      "globalTime" in message &&
      [this.speech, this.speech.split(":")[0]].some((id) => message.id === `${id}:end`)
    ) {
      if (this.cut) this.cut.time = message.globalTime;
      if (this.clearAt === Number.POSITIVE_INFINITY)
        this.clearAt = message.globalTime + (this.cut ? CUT_LINGER_SECONDS : LINGER_SECONDS);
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
    if (this.cut && this.cut.time <= time) {
      this.strike(this.cut.message);
      this.cut = undefined;
    }
  }

  private strike({ heard, unheard }: SpeechCut): void {
    const [before = [], after = []] = [heard, unheard].map((text) => text.split(/\s+/).filter(Boolean));
    const kept = [...(before.length > CUT_WORDS ? ["…"] : []), ...before.slice(-CUT_WORDS)];
    const lost = [...after.slice(0, CUT_WORDS), ...(after.length > CUT_WORDS ? ["…"] : [])];
    this.element.replaceChildren(html("b", {}, kept.join(" ")), " ", html("del", {}, lost.join(" ")));
    this.shown = [];
  }

  private add(word: WordProgress): void {
    const last = this.shown.at(-1);
    const sentence = this.shown.map((earlier) => earlier.written ?? earlier.word).join(" ");
    const goesOn = last?.id === word.id && word.index > last.index && !sentenceEnd.test(`${sentence}\n${word.word}`);
    if (!goesOn || this.shown.length >= MOST_WORDS) this.shown = [];
    this.element.replaceChildren(...this.shown.map((earlier) => `${earlier.word} `), html("b", {}, word.word));
    this.shown.push(word);
  }
}
