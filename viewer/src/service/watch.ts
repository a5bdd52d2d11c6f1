/** Keeps up with what feedback does not tell: the anticipators' times, and whether the character is paused. */

import { json, worldUrl } from "./http.ts";
import type { Interaction } from "./messages.ts";

export class Watch {
  private readonly learned: (interaction: Interaction) => void;
  private asking = false;
  private stale = false;

  constructor(learned: (interaction: Interaction) => void) {
    this.learned = learned;
  }

  /** Asks again, with one request under way at a time. */
  async refresh(): Promise<void> {
    this.stale = true;
    if (this.asking) return;
    this.asking = true;
    while (this.stale) {
      this.stale = false;
      // The socket tells of a service that is gone, and its return brings another refresh.
      const interaction = await json<Interaction>(worldUrl("interaction")).catch(() => undefined);
      if (interaction) this.learned(interaction);
    }
    this.asking = false;
  }
}
