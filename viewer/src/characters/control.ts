/** A person takes the chosen character: arrow keys walk it, and smileys set its face and posture. */

import { byId, html } from "../dom.ts";
import { notify } from "../panels/notices.ts";
import { reasonOf } from "../service/http.ts";
import type { CommandSocket } from "../service/socket.ts";

const BML = "http://www.bml-initiative.org/bml/bml-1.0";
const face = (lexeme: string) => `<faceShift id="f"><lexeme lexeme="${lexeme}" amount="1"/></faceShift>`;
const posture = (inner: string) => `<postureShift id="p">${inner}</postureShift>`;
const pose = (part: string, lexeme: string) =>
  posture(`<stance type="STANDING"/><pose part="${part}" lexeme="${lexeme}"/>`);
const SMILEYS: Array<[sign: string, name: string, behavior: string]> = [
  ["😐", "Neutral", '<faceShift id="f"><lexeme lexeme="HAPPY" amount="0"/></faceShift>'],
  ["🙂", "Happy", face("HAPPY")],
  ["😄", "Laughing", face("LAUGHING")],
  ["😢", "Sad", face("SAD")],
  ["😠", "Angry", face("ANGRY")],
  ["😮", "Surprised", face("SURPRISED")],
  ["🤔", "Thinking", face("THINKING")],
  ["🧍", "Standing", posture('<stance type="STANDING"/>')],
  ["🙅", "Arms crossed", pose("ARMS", "ARMS_CROSSED")],
  ["😎", "Proud", pose("WHOLEBODY", "PROUD")],
  ["😩", "Tired", pose("WHOLEBODY", "TIRED")],
  ["🪑", "Sitting", posture('<stance type="SITTING"/>')],
];
/** [m/s] and [rad/s] */
const PACE = { walk: 1.3, run: 2.8, back: 0.6, turn: 1.6 };
const ARROWS = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"];
/** Well within the time for which the service holds an input, so that a page which is gone stops its character. */
const REPEAT_MS = 150;

export class ManualControl {
  private readonly commands: CommandSocket;
  private readonly button = byId("take");
  private readonly held = new Set<string>();
  private runs = false;
  private repeating?: number;

  constructor(commands: CommandSocket) {
    this.commands = commands;
    this.button.onclick = () => this.take(!this.isTaken);
    for (const [sign, name, behavior] of SMILEYS) {
      const button = html("button", { type: "button", title: name, "aria-label": name }, sign);
      button.onclick = () =>
        commands
          .ask({
            op: "perform",
            bml: `<bml xmlns="${BML}" id="smiley-${Math.random().toString(36).slice(2, 8)}">${behavior}</bml>`,
          })
          .catch((error) => notify(`${name} failed`, [reasonOf(error)]));
      byId("smileys").append(button);
    }
    // Caught on the way down, or the arrows would also orbit the camera.
    for (const type of ["keydown", "keyup"] as const) addEventListener(type, (event) => this.press(event), true);
    addEventListener("blur", () => this.stop());
  }

  /** Lets go of the keys. */
  stop(): void {
    if (!this.held.size) return;
    this.held.clear();
    this.steer();
  }

  private get isTaken(): boolean {
    return this.button.ariaPressed === "true";
  }

  private take(taken: boolean): void {
    this.stop();
    this.button.ariaPressed = String(taken);
    byId("smileys").hidden = !taken;
  }

  private press(event: KeyboardEvent): void {
    const down = event.type === "keydown";
    const typing = event.target instanceof Element && event.target.closest("input, select, .cm-editor");
    if (!this.isTaken || (down && (typing || event.ctrlKey || event.metaKey || event.altKey))) return;
    this.runs = event.shiftKey;
    if (down && event.key === "Escape") this.take(false);
    if (!ARROWS.includes(event.key) || !(down || this.held.has(event.key))) return;
    event.preventDefault();
    event.stopPropagation();
    if (down) this.held.add(event.key);
    else this.held.delete(event.key);
    if (!event.repeat) this.steer();
  }

  private steer(): void {
    const [up = 0, down = 0, left = 0, right = 0] = ARROWS.map((key) => Number(this.held.has(key)));
    const speed = up * (this.runs ? PACE.run : PACE.walk) - down * PACE.back;
    this.commands.tell({ op: "drive", speed, turn: (left - right) * PACE.turn });
    clearTimeout(this.repeating);
    if (this.held.size) this.repeating = window.setTimeout(() => this.steer(), REPEAT_MS);
  }
}
