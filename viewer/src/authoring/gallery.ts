/** A card for each thing in the lexicon. A card gets its picture when it comes into view. */

import { byId, html } from "../dom.ts";
import { notify } from "../panels/notices.ts";
import { decodePose } from "../playback/poses.ts";
import type { Viewport } from "../scene/viewport.ts";
import { json, reasonOf, worldUrl } from "../service/http.ts";
import type { GalleryEntry, Still } from "../service/messages.ts";
import type { CommandSocket } from "../service/socket.ts";

/** The id of every exhibit's block. */
const BLOCK = "gallery";
const PICTURE_PIXELS = 160;

interface Card {
  exhibit: GalleryEntry;
  element: HTMLElement;
  picture: HTMLCanvasElement;
}

export class Gallery {
  onCopy = (_bml: string) => {};
  onEdit = (_exhibit: GalleryEntry) => {};
  private readonly list = byId("exhibits");
  private readonly search = byId<HTMLInputElement>("search");
  private readonly group = byId<HTMLSelectElement>("group");
  private readonly commands: CommandSocket;
  private readonly viewport?: Viewport;
  private cards = new Map<Element, Card>();
  /** Those that are in view and have no picture yet. */
  private readonly wanting = new Set<Card>();
  private painting = false;
  private readonly watcher = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) {
      const card = this.cards.get(target);
      if (card) this.wanting[isIntersecting ? "add" : "delete"](card);
    }
    void this.paint();
  });

  constructor(commands: CommandSocket, viewport?: Viewport) {
    this.commands = commands;
    this.viewport = viewport;
    this.search.oninput = this.group.onchange = () => this.filter();
  }

  /** Asks anew each time, since files may have been saved and the avatar changed. */
  async open(): Promise<void> {
    const exhibits = await json<GalleryEntry[]>(worldUrl("gallery"));
    this.watcher.disconnect();
    this.wanting.clear();
    this.cards = new Map(exhibits.map((exhibit) => this.card(exhibit)).map((card) => [card.element, card]));
    const [chosen, groups] = [this.group.value, new Set(exhibits.map(({ group }) => group))];
    this.group.replaceChildren(
      html("option", { value: "" }, "Everything"),
      ...[...groups].map((group) => html("option", {}, group)),
    );
    this.group.value = groups.has(chosen) ? chosen : "";
    for (const element of this.cards.keys()) this.watcher.observe(element);
    this.filter();
  }

  private filter(): void {
    const words = this.search.value.toLowerCase().split(/\s+/);
    const fitting = [...this.cards.values()].filter(({ exhibit: { group, name, description } }) => {
      const text = `${name} ${description}`.toLowerCase();
      return [group, ""].includes(this.group.value) && words.every((word) => text.includes(word));
    });
    this.list.replaceChildren(...fitting.map(({ element }) => element));
  }

  private card(exhibit: GalleryEntry): Card {
    const { name, description, bml, unit } = exhibit;
    const picture = html("canvas", { width: PICTURE_PIXELS, height: PICTURE_PIXELS, "aria-hidden": "true" });
    const show = html("button", { type: "button", class: "show", title: description }, picture, html("b", {}, name));
    show.append(html("small", {}, description));
    show.onclick = () => {
      this.commands.tell({ op: "interrupt", block: BLOCK });
      this.commands.ask({ op: "perform", bml }).catch((error) => notify(`${name} failed`, [reasonOf(error)]));
    };
    const action = (label: string, act: () => void) =>
      Object.assign(html("button", { type: "button", class: "quiet", "aria-label": `${label}: ${name}` }, label), {
        onclick: act,
      });
    const actions = html(
      "div",
      {},
      action("BML", () => this.onCopy(bml)),
    );
    if (unit !== null) actions.append(action("Edit", () => this.onEdit(exhibit)));
    return { exhibit, picture, element: html("li", {}, show, actions) };
  }

  private async paint(): Promise<void> {
    if (this.painting || !this.viewport) return;
    this.painting = true;
    for (const card of this.wanting) {
      const { group, bml } = card.exhibit;
      const url = worldUrl(`gallery/still?${new URLSearchParams({ group })}`);
      // A card without a picture can still be tried, and then tells what is wrong.
      const still = await json<Still>(url, { method: "POST", body: bml }).catch(() => undefined);
      if (still) await this.viewport.portray(decodePose(still.pose, 0), still, card.picture);
      card.element.classList.toggle("painted", Boolean(still));
      this.watcher.unobserve(card.element);
      this.wanting.delete(card);
    }
    this.painting = false;
  }
}
