/** The microphone's button, with its level and state. The sound goes to `hear`. */

import { byId, html, setText } from "../dom.ts";
import { USER } from "../interact/strip.ts";
import { dismiss, notify } from "../panels/notices.ts";
import { Refusal, reasonOf } from "../service/http.ts";
import type { Feedback } from "../service/messages.ts";
import type { CommandSocket } from "../service/socket.ts";
import { capture } from "./capture.ts";
import { FULL_SCALE, PIECE_SECONDS, type Piece } from "./piece.ts";

/** Sound is dropped while the service has not confirmed this much [s]. `bufferedAmount` misses the system's buffer. */
const MOST_UNCONFIRMED = 1;
/** The meter shows this much below full scale [dB], and falls by this share of its length with each piece. */
const METER = { range: 60, fall: 0.06 };

export class Microphone {
  onSwitch = (_on: boolean) => {};
  /** The person has had a turn, and it is over. */
  onTurnEnd = () => {};
  private readonly commands: CommandSocket;
  private readonly caption = html("small", { id: "microphone-state" });
  private readonly meter = html("span", { id: "microphone-level" });
  private readonly button = html(
    "button",
    { id: "microphone", type: "button", title: "Talk to the character. The sound goes to the service only" },
    html("b", {}, "Microphone"),
    this.caption,
    this.meter,
  );
  private release?: () => void;
  private opening = false;
  private connected = false;
  private speaking = false;
  private unconfirmed = 0;
  private level = 0;

  constructor(commands: CommandSocket) {
    this.commands = commands;
    this.button.onclick = () => (this.release ? this.stop() : void this.start());
    // A disabled fieldset spares its legend, so the microphone can be turned off while the connection is down.
    byId("speak").after(html("legend", {}, this.button));
    this.show();
  }

  connection(open: boolean): void {
    this.connected = open;
    // A turn that was cut off gets no answer when its end is caught up on.
    this.speaking = false;
    this.show();
  }

  feedback(message: Feedback): void {
    if (message.type !== "userActivity" || message.id !== USER || !this.release) return;
    // The end that follows a backchannel is not that of a turn.
    const ended = this.speaking && message.activity === "end";
    this.speaking = message.activity === "start" || message.activity === "interruption";
    this.show();
    if (ended) this.onTurnEnd();
  }

  private async start(): Promise<void> {
    if (this.opening) return;
    this.opening = true;
    dismiss();
    this.show();
    try {
      this.release = await capture({
        piece: (piece) => this.send(piece),
        lost: () => this.fail("It was unplugged, or its permission was withdrawn. Turn it on again when it is back."),
      });
      this.onSwitch(true);
    } catch (error) {
      notify("The microphone cannot be used", [reasonOf(error)]);
    }
    this.opening = false;
    this.show();
  }

  private stop(): void {
    this.release?.();
    this.release = undefined;
    this.speaking = false;
    this.level = 0;
    this.onSwitch(false);
    this.show();
  }

  private fail(reason: string): void {
    if (!this.release) return;
    this.stop();
    notify("The microphone has stopped", [reason]);
  }

  private send({ samples, sampleRate }: Piece): void {
    this.level = Math.max(levelOf(samples), this.level - METER.fall, 0);
    this.show();
    if (!this.connected || this.isBehind) return;
    this.unconfirmed++;
    const audio = btoa(String.fromCharCode(...new Uint8Array(samples.buffer)));
    this.commands
      .ask({ op: "hear", id: USER, sampleRate, audio })
      // The masthead tells of a lost connection.
      .catch((error) => error instanceof Refusal && this.fail(`The service refused its sound: ${error.message}`))
      .finally(() => this.unconfirmed--);
  }

  private get isBehind(): boolean {
    return this.unconfirmed * PIECE_SECONDS >= MOST_UNCONFIRMED;
  }

  private show(): void {
    setText(this.caption, this.state());
    this.button.ariaPressed = String(this.release !== undefined);
    this.button.classList.toggle("speaking", this.speaking);
    this.meter.style.scale = `${this.level.toFixed(2)} 1`;
  }

  private state(): string {
    if (!this.release) return this.opening ? "Asking…" : "Off";
    if (!this.connected) return "Not connected";
    if (this.isBehind) return "Slow connection";
    return this.speaking ? "You are speaking" : "Listening";
  }
}

/** From 0 or less, at the meter's lower end, to 1 at full scale. */
function levelOf(samples: Int16Array): number {
  const power = samples.reduce((sum, sample) => sum + (sample / FULL_SCALE) ** 2, 0) / samples.length;
  return 1 + (10 * Math.log10(power)) / METER.range;
}
