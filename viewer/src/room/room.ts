/** The room: boxes are put down, and a click on the floor sends the character there. */

import { GridHelper, Vector3 } from "three";
import { byId } from "../dom.ts";
import { notify } from "../panels/notices.ts";
import { onStillClick, onTheLevel } from "../scene/picking.ts";
import type { Viewport } from "../scene/viewport.ts";
import { json, Refusal, worldUrl } from "../service/http.ts";
import type { Command, Feedback, Sight } from "../service/messages.ts";
import type { CommandSocket } from "../service/socket.ts";
import { drawMemory, drawView } from "./sight.ts";
import { Trail } from "./trail.ts";

const BML = "http://www.bml-initiative.org/bml/bml-1.0";
const SIZES: Record<string, number[]> = { box: [0.7, 0.7, 0.7], wall: [2.5, 1.9, 0.15], sidewall: [0.15, 1.9, 2.5] };
/** A new box stands at least this far from the character and from other targets [m]. */
const ELBOW_ROOM = 1.4;
/** A click toward the horizon is no place to go [m]. */
const FURTHEST = 60;
const BETWEEN_LOOKS_MS = 150;

export class Room {
  character = "default";
  private readonly viewport: Viewport;
  private readonly commands: CommandSocket;
  private readonly trail = new Trail();
  private readonly grid = new GridHelper(40, 40, 0x808080, 0x808080);
  private isOpen = false;
  private looking = false;
  /** The last walk that was asked for here. */
  private walk?: string;

  constructor(viewport: Viewport, commands: CommandSocket) {
    this.viewport = viewport;
    this.commands = commands;
    Object.assign(this.grid.material, { transparent: true, opacity: 0.22, depthWrite: false });
    for (const button of byId("furniture").querySelectorAll("button")) button.onclick = () => this.put(button.value);
    viewport.targets.onRemove = (id) => this.send({ op: "removeTarget", id });
    viewport.targets.onChoose = (id) => this.isOpen && this.goTo(id);
    onStillClick(byId("view"), viewport.viewpoint.camera, (ray) => {
      const spot = this.isOpen && !viewport.figure?.isHitBy(ray) && onTheLevel(ray, 0);
      if (spot && spot.distanceTo(ray.origin) < FURTHEST) this.goTo(`${spot.x.toFixed(2)},${spot.z.toFixed(2)}`);
    });
  }

  open(isOpen: boolean): void {
    this.isOpen = isOpen;
    byId("room").hidden = !isOpen;
    this.viewport.decorate(isOpen ? [this.grid, this.trail.object] : []);
    void this.keepLooking();
  }

  feedback(message: Feedback): void {
    if (message.type === "warningFeedback" && message.id.split(":")[0] === this.walk)
      notify("The character does not get there", [message.message]);
  }

  private goTo(target: string): void {
    const xml = document.implementation.createDocument(BML, "bml");
    const [block, walk] = [xml.documentElement, xml.createElementNS(BML, "locomotion")];
    if (this.walk) this.commands.tell({ op: "interrupt", block: this.walk });
    this.walk = `go-${Date.now().toString(36)}`;
    block.setAttribute("id", this.walk);
    block.setAttribute("characterId", this.character);
    walk.setAttribute("id", "walk");
    walk.setAttribute("target", target);
    walk.setAttribute("manner", byId<HTMLSelectElement>("pace").value);
    block.append(walk);
    this.send({ op: "perform", bml: new XMLSerializer().serializeToString(xml) });
  }

  /** On the first free spot of a spiral about the character. */
  private put(kind: string): void {
    const { figure, targets } = this.viewport;
    const size = SIZES[kind] ?? [];
    const taken = targets.object.children.map((shape) => shape.position.clone().setY(0));
    const spot = new Vector3();
    for (let turn = 0; turn === 0 || taken.some((other) => other.distanceTo(spot) < ELBOW_ROOM); turn++)
      spot.setFromCylindricalCoords(2.2 + 0.06 * turn, 1.6 + 0.7 * turn, 0).add(figure?.spot ?? new Vector3());
    let number = 1;
    while (targets.has(`${kind}${number}`)) number++;
    this.send({ op: "setTarget", id: `${kind}${number}`, position: spot.setY((size[1] ?? 0) / 2).toArray(), size });
  }

  private async keepLooking(): Promise<void> {
    if (this.looking) return;
    this.looking = true;
    let shown = "";
    while (this.isOpen) {
      // The masthead tells of a service that is gone.
      const url = worldUrl(`characters/${encodeURIComponent(this.character)}/sight`);
      const sight = document.hidden ? undefined : await json<Sight | null>(url).catch(() => undefined);
      const text = JSON.stringify(sight);
      if (sight !== undefined && text !== shown) this.show(sight);
      shown = text;
      await new Promise((wake) => setTimeout(wake, BETWEEN_LOOKS_MS));
    }
    this.looking = false;
  }

  private show(sight: Sight | null): void {
    byId("sight").hidden = !sight;
    this.trail.show(sight?.route ?? []);
    this.viewport.redraw();
    if (!sight) return;
    byId("automaton").textContent = sight.automaton ?? "stands";
    drawView(byId("sight-view"), sight);
    drawMemory(byId("sight-memory"), sight);
  }

  private send(command: Command): void {
    this.commands.ask(command).catch((error) => {
      if (error instanceof Refusal) notify("The service refused that", [error.message]);
    });
  }
}
