/** The panel in which a block is chosen, written and performed. */

import { byId, html } from "../dom.ts";
import { json, Refusal, reasonOf, serviceUrl, worldUrl } from "../service/http.ts";
import type { Feedback, WarningFeedback } from "../service/messages.ts";
import type { CommandSocket, Receipt } from "../service/socket.ts";
import { Completer, type Lexicon } from "./completion.ts";
import { Editor, type Remark } from "./editor.ts";

interface Example {
  name: string;
  title: string;
  bml: string;
}

const FIRST_EXAMPLE = "hello";

function remarkOf({ message, line, dropped }: WarningFeedback): Remark {
  return { message, line, severity: dropped === "block" ? "error" : "warning" };
}

function remarksOf(error: unknown): Remark[] {
  const { line = null, otherWarnings = [] } = error instanceof Refusal ? error.problem : {};
  const others = otherWarnings.map((warning): Remark => ({ ...warning, severity: "warning" }));
  return [{ message: reasonOf(error), line, severity: "error" }, ...others];
}

export class Script {
  readonly completer = new Completer();
  /** A block is about to be sent. */
  onPerform = (_bml: string) => {};
  /** Whether its tab is the one that is shown. */
  active = true;
  private readonly editor = new Editor(byId("editor"), byId("problems"), "BML block", this.completer.complete);
  private readonly performButton = byId<HTMLButtonElement>("perform");
  private readonly menu = byId<HTMLSelectElement>("examples");
  private readonly commands: CommandSocket;
  /** The block that was performed last, which may get more warnings while it plays. */
  private latest?: { bml: string; receipt?: Receipt };

  constructor(commands: CommandSocket) {
    this.commands = commands;
    this.performButton.onclick = () => void this.perform();
    if (/Mac|iPhone|iPad/.test(navigator.userAgent)) byId("shortcut").textContent = "⌘ + Enter";
    addEventListener("keydown", (event) => {
      if (!this.active || event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      if (!event.repeat) void this.perform();
    });
  }

  set text(bml: string) {
    this.editor.text = bml;
  }

  async connection(open: boolean): Promise<void> {
    this.performButton.disabled = !open;
    if (!open) return;
    if (!this.menu.length) this.offer(await json<Example[]>(serviceUrl("examples")));
    this.completer.learn(await json<Lexicon>(worldUrl("lexicon")));
  }

  feedback(message: Feedback): void {
    const receipt = this.latest?.receipt;
    if (!receipt || this.latest?.bml !== this.editor.text) return;
    if (message.seq <= receipt.prediction.seq || message.id.split(":")[0] !== receipt.id) return;
    // From its end on, the id may be another client's.
    if (message.type === "blockProgress" && message.id.endsWith(":end")) this.latest = undefined;
    if (message.type !== "warningFeedback" || receipt.warnings.some(({ seq }) => seq === message.seq)) return;
    receipt.warnings.push(message);
    this.editor.mark(receipt.warnings.map(remarkOf));
  }

  private offer(examples: Example[]): void {
    this.menu.replaceChildren(
      ...examples.map(({ name, title }) => html("option", { value: name }, `${name} — ${title}`)),
    );
    const open = () => {
      this.editor.text = examples[this.menu.selectedIndex]?.bml ?? "";
    };
    this.menu.onchange = open;
    this.menu.value = FIRST_EXAMPLE;
    if (this.editor.text) this.menu.selectedIndex = examples.findIndex(({ bml }) => bml === this.editor.text);
    else open();
  }

  private async perform(): Promise<void> {
    const attempt: NonNullable<typeof this.latest> = { bml: this.editor.text };
    this.latest = attempt;
    // An id is in use until its block ends, and whoever performs again wants to see it from the top.
    const block = new DOMParser().parseFromString(attempt.bml, "application/xml").documentElement.id;
    if (block) this.commands.tell({ op: "interrupt", block });
    this.onPerform(attempt.bml);
    let remarks: Remark[];
    try {
      attempt.receipt = await this.commands.ask<Receipt>({ op: "perform", bml: attempt.bml });
      remarks = attempt.receipt.warnings.map(remarkOf);
    } catch (error) {
      remarks = remarksOf(error);
    }
    if (this.latest && this.latest !== attempt) return;
    this.editor.mark(attempt.bml === this.editor.text ? remarks : remarks.map((remark) => ({ ...remark, line: null })));
  }
}
