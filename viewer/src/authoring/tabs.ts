/** The three faces of the panel beside the character. */

import { byId } from "../dom.ts";

export type Tab = "bml" | "gallery" | "unit";

export class Tabs {
  onChoose = (_: Tab) => {};
  private readonly buttons = [...byId("tabs").querySelectorAll("button")];

  constructor() {
    for (const button of this.buttons) button.onclick = () => this.choose(button.value as Tab);
  }

  choose(tab: Tab): void {
    for (const button of this.buttons) button.setAttribute("aria-pressed", String(button.value === tab));
    for (const part of document.querySelectorAll<HTMLElement>("[data-tab]")) part.hidden = part.dataset.tab !== tab;
    this.onChoose(tab);
  }
}
