/** An answer to each turn of the person at the microphone, so that turn-taking can be tried with no dialogue system. */

import { byId, html } from "../dom.ts";
import type { SayBox } from "../interact/say.ts";

/** Each is long enough to be talked over. */
const LINES = [
  "I hear you, though I do not know the words. Talk over me, and I will stop. Say a short yes, and I will go on.",
  "I see. Whatever you type in the box below will be my next answer.",
  "[nod] All right. Tell me more, and take your time: I am listening.",
];

export class Answerer {
  private readonly sayBox: SayBox;
  private readonly wanted = html("input", { type: "checkbox", checked: "" });
  private readonly label = html(
    "label",
    { id: "answering", hidden: "", title: "When your turn ends, it says what is in the box, or a line of its own" },
    this.wanted,
    "Answer me",
  );
  private count = 0;

  constructor(sayBox: SayBox) {
    this.sayBox = sayBox;
    byId("say").append(this.label);
  }

  /** Shows or hides the checkbox. */
  offer(shown: boolean): void {
    this.label.hidden = !shown;
  }

  answer(): void {
    if (this.wanted.checked) this.sayBox.say(LINES[this.count++ % LINES.length] ?? "");
  }
}
