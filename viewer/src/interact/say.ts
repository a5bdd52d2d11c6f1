/** The box in which plain text is given to the character. */

import { byId } from "../dom.ts";
import { notify } from "../panels/notices.ts";
import { reasonOf } from "../service/http.ts";
import type { Feedback } from "../service/messages.ts";
import type { CommandSocket } from "../service/socket.ts";

export class SayBox {
  private readonly commands: CommandSocket;
  private readonly box = byId<HTMLInputElement>("say-text");
  /** The id of what was said last, and its warnings so far. */
  private latest = { id: "", warnings: [] as string[] };

  constructor(commands: CommandSocket) {
    this.commands = commands;
    byId("say").onsubmit = (event) => {
      event.preventDefault();
      this.box.select();
      this.say(this.box.placeholder);
    };
  }

  /** Says what is in the box, or else `otherwise`. */
  say(otherwise: string): void {
    const text = this.box.value.trim() ? this.box.value : otherwise;
    this.latest = { id: `said-${Math.random().toString(36).slice(2, 6)}`, warnings: [] };
    this.commands
      .ask({ op: "say", id: this.latest.id, text })
      .catch((error) => notify("That could not be said", [reasonOf(error)]));
  }

  feedback(message: Feedback): void {
    if (message.type !== "warningFeedback" || message.id.split(":")[0] !== this.latest.id) return;
    this.latest.warnings.push(message.message);
    notify("Part of that was left out", this.latest.warnings);
  }
}
