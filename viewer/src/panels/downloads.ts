/** The menu that saves the latest performance as a file. */

import { byId, html } from "../dom.ts";
import { reasonOf, request, worldUrl } from "../service/http.ts";
import { dismiss, notify } from "./notices.ts";

const FILES = [
  ["glb", "Avatar with animation"],
  ["vrma", "VRM animation"],
  ["bvh", "Skeleton"],
  ["bap", "MPEG-4 body, for Greta"],
  ["bap", "MPEG-4 body, standard signs", { signs: "standard" }],
  ["fap", "MPEG-4 face, to go with the body"],
  ["fap", "MPEG-4 face and head, to play alone", { fapHead: "true" }],
  ["csv", "Live Link Face"],
  ["rzc", "Compact recording"],
  ["wav", "Sound"],
  ["vtt", "Subtitles"],
] as const;
const KEPT_MILLISECONDS = 60_000;

async function download(ending: string, query: Record<string, string>): Promise<void> {
  const name = `performance.${ending}`;
  notify(`Writing ${name}…`);
  try {
    const response = await request(worldUrl(`${name}?${new URLSearchParams(query)}`));
    const href = URL.createObjectURL(await response.blob());
    html("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEPT_MILLISECONDS);
    const warning = response.headers.get("Realizer-Warning");
    if (warning) notify(`Saved ${name}`, [warning]);
    else dismiss();
  } catch (error) {
    notify(`There is no ${name}`, [reasonOf(error)]);
  }
}

export class Downloads {
  private readonly whose = html("select", { "aria-label": "Whose performance" });

  constructor() {
    const menu = byId("downloads");
    const buttons = FILES.map(([ending, title, query]) => {
      const button = html("button", { type: "button", class: "quiet" }, title, html("small", {}, `.${ending}`));
      button.onclick = () => {
        menu.hidePopover();
        void download(ending, {
          ...(this.whose.hidden ? {} : { characterId: this.whose.value }),
          ...query,
        });
      };
      return button;
    });
    menu.append(this.whose, ...buttons);
    this.figures([]);
  }

  /** With several characters, there is a choice. */
  figures(characters: string[]): void {
    const chosen = this.whose.value;
    this.whose.replaceChildren(...characters.map((id) => html("option", { value: id }, id)));
    if (characters.includes(chosen)) this.whose.value = chosen;
    this.whose.hidden = characters.length < 2;
  }
}
