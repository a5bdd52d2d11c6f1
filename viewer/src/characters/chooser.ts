/** Who is in the world, and which of them the page's controls mean. */

import { byId, html } from "../dom.ts";
import { notify } from "../panels/notices.ts";
import { json, reasonOf, worldUrl } from "../service/http.ts";
import type { Command } from "../service/messages.ts";
import type { CommandSocket } from "../service/socket.ts";

interface State {
  characters: Record<string, { position: number[] }>;
}

const NAMES = ["anna", "ben", "cleo", "dev"];
/** A newcomer stands this far from the others [m]. */
const APART = 1.1;

export class Chooser {
  onChoose = (_id: string) => {};
  private readonly menu = byId<HTMLSelectElement>("performer");
  private readonly commands: CommandSocket;
  private ids: string[] = [];
  /** The one that was added here, and is chosen when it comes. */
  private awaited?: string;

  constructor(commands: CommandSocket) {
    this.commands = commands;
    this.menu.onchange = () => this.onChoose(this.menu.value);
    byId("add-character").onclick = () => this.add().catch((error) => notify("No one was added", [reasonOf(error)]));
    byId("remove-character").onclick = () => this.send({ op: "removeCharacter", id: this.menu.value });
  }

  /** `wanted` is chosen if no one has been yet. */
  figures(ids: string[], wanted: string): void {
    const chosen = [this.awaited, this.menu.value, wanted, ids[0]].find((id) => id && ids.includes(id)) ?? "";
    if (chosen === this.awaited) this.awaited = undefined;
    this.ids = ids;
    this.menu.replaceChildren(...ids.map((id) => html("option", { value: id }, id)));
    this.menu.value = chosen;
    byId("remove-character").hidden = ids.length < 2;
    this.onChoose(chosen);
  }

  /** On the first free spot of a row. */
  private async add(): Promise<void> {
    const taken = Object.values((await json<State>(worldUrl("state"))).characters).map(({ position }) => position);
    let x = 0;
    while (taken.some(([across = 0, , ahead = 0]) => Math.hypot(across - x, ahead) < 0.9 * APART))
      x = x < 0 ? -x : -x - APART;
    let id = NAMES.find((name) => !this.ids.includes(name));
    for (let number = 1; !id || this.ids.includes(id); number++) id = `guest${number}`;
    this.awaited = id;
    this.send({ op: "addCharacter", id, position: [x, 0, 0] });
  }

  private send(command: Command): void {
    this.commands.ask(command).catch((error) => notify("The service refused that", [reasonOf(error)]));
  }
}
