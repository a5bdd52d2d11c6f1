/** The Interact strip: tapping a tempo, speaking to the character, pausing and interrupting it. */

import { byId, setText } from "../dom.ts";
import { notify } from "../panels/notices.ts";
import { Refusal } from "../service/http.ts";
import type { Command, Feedback, Interaction } from "../service/messages.ts";
import type { CommandSocket } from "../service/socket.ts";
import { onPress } from "./press.ts";

/** The id of the person at this page, and of the anticipator that follows their turns. */
export const USER = "user";
/** The anticipators that the strip feeds. */
const FED = [
  { id: "taps", kind: "tempo-tracker", button: "tap" },
  { id: USER, kind: "turn-end", button: "speak" },
];
/** How the ids begin of the blocks that a listening character sends itself. */
const LISTENING = "listen~";

/** The world's time [s] that was seen and heard at an event's time stamp, if that is known. */
export type Clock = (stamp: number) => number | undefined;

export class Strip {
  /** The service has carried out one of its commands. */
  onChange = () => {};
  private readonly commands: CommandSocket;
  private readonly clock: Clock;
  /** The speeches that have said a word and not ended, each by the id of its end. */
  private readonly speeches = new Set<string>();
  private known: Interaction = { paused: false, anticipators: {}, followed: {} };
  private justConnected = false;
  private running = false;
  private listening = false;
  private interrupted = false;
  private tapped = false;
  private userSpeaks = false;
  private microphoneIsOn = false;
  /** Whether the service has reported the start of the user's voice, and not yet its end. */
  private userIsHeard = false;
  /** Whether the pause began over that voice. */
  private pausedByService = false;
  /** Whether the character was paused for the user's voice, and so goes on when that stops. */
  private yielded = false;

  constructor(commands: CommandSocket, clock: Clock) {
    this.commands = commands;
    this.clock = clock;
    onPress(byId("tap"), " ", { down: (stamp) => this.tap(stamp) });
    onPress(byId("speak"), "s", { down: (stamp) => this.voice(true, stamp), up: (stamp) => this.voice(false, stamp) });
    byId("pause").onclick = () => {
      this.yielded = false;
      if (this.running) this.send({ op: this.known.paused ? "resume" : "pause" });
    };
    byId("interrupt").onclick = () => {
      if (this.running) this.send({ op: "interrupt" });
    };
    this.show();
  }

  /** Whether the character is speaking, or a block is tied to the user's turn. */
  get hasAnswer(): boolean {
    const points = Object.values(this.known.followed).flatMap(Object.keys);
    return this.speeches.size > 0 || points.some((point) => point.split(":").at(-2) === USER);
  }

  /** `hear` takes the user's anticipator over, and the button gets it back. */
  microphone(on: boolean): void {
    this.microphoneIsOn = on;
    if (!on) this.send({ op: "addAnticipator", id: USER, kind: "turn-end" });
  }

  connection(open: boolean): void {
    byId<HTMLFieldSetElement>("interact").disabled = !open;
    this.justConnected = open;
  }

  clear(): void {
    this.speeches.clear();
    this.running = this.listening = this.interrupted = this.tapped = this.yielded = this.userIsHeard = false;
    this.known = { paused: false, anticipators: {}, followed: {} };
  }

  /** Starts afresh what `bml` refers to, whose points would otherwise have passed, and puts its button at hand. */
  prepare(bml: string): void {
    for (const { id, kind, button } of FED) {
      if (!new RegExp(`["':]${id}:`).test(bml)) continue;
      this.send({ op: "addAnticipator", id, kind });
      if (id === "taps") this.tapped = false;
      byId(button).focus();
    }
  }

  /** `blocks`: the ids of those that have yet to end. */
  feedback(message: Feedback, blocks: string[]): void {
    this.running = blocks.some((id) => !id.startsWith(LISTENING));
    this.listening = blocks.some((id) => id.startsWith(LISTENING));
    if (!message.id.startsWith(LISTENING)) this.follow(message);
    this.show();
  }

  private follow(message: Feedback): void {
    if (message.type === "userActivity" && message.id === USER) this.userIsHeard = message.activity !== "end";
    this.speeches.delete(message.id);
    if (message.type === "blockProgress") this.interrupted = message.status === "INTERRUPTED";
    if (message.type === "wordProgress") {
      this.speeches.add(`${message.id}:end`);
      this.yieldToUser();
    }
    if (!this.running) this.yielded = false;
  }

  learn(interaction: Interaction): void {
    // One that the world has already may be another client's, and is left as it is.
    for (const { id, kind } of this.justConnected ? FED : [])
      if (!Object.hasOwn(interaction.anticipators, id)) this.send({ op: "addAnticipator", id, kind });
    this.justConnected = false;
    if (!this.known.paused) this.pausedByService = this.userIsHeard;
    this.known = interaction;
    this.show();
  }

  private tap(stamp: number): void {
    this.observe("taps", {}, stamp);
    this.tapped = true;
    this.show();
  }

  private voice(on: boolean, stamp: number): void {
    this.userSpeaks = on;
    this.observe(USER, { voice: on }, stamp);
    this.yieldToUser();
    if (!on && this.yielded) {
      this.yielded = false;
      this.send({ op: "resume" });
    }
    this.show();
  }

  private yieldToUser(): void {
    // The anticipator of `hear` has a `start`, and the service then gives way by itself.
    if (this.microphoneIsOn || "start" in (this.known.anticipators[USER] ?? {})) return;
    if (!this.userSpeaks || !this.speeches.size || this.yielded || this.known.paused) return;
    this.yielded = true;
    this.send({ op: "pause" });
  }

  private observe(id: string, event: Record<string, unknown>, stamp: number): void {
    this.send({ op: "observe", id, event, time: this.clock(stamp) });
  }

  private send(command: Command): void {
    this.commands.ask(command).then(this.onChange, (error) => {
      // The masthead tells of a lost connection.
      if (error instanceof Refusal) notify("The service refused that", [error.message]);
    });
  }

  private show(): void {
    const [next, after] = Object.values(this.known.anticipators.taps ?? {});
    const tempo = next != null && after != null ? `${Math.round(60 / (after - next))} bpm` : undefined;
    setText(byId("tap-state"), tempo ?? (this.tapped ? "Tap again" : "No tempo yet"));
    setText(byId("speak-state"), this.userSpeaks || this.userIsHeard ? "You are speaking" : "You are silent");
    byId("speak").setAttribute("aria-pressed", String(this.userSpeaks));
    setText(byId("pause"), this.running && this.known.paused ? "Resume" : "Pause");
    // Not `disabled`, which would take the keyboard's focus away.
    for (const id of ["pause", "interrupt"]) byId(id).setAttribute("aria-disabled", String(!this.running));
    setText(byId("character-state"), this.state());
    byId("character-state").dataset.state = this.state();
  }

  private state(): string {
    if (!this.running && this.interrupted) return "Interrupted";
    if (!this.running) return this.listening ? "Listening" : "Idle";
    if (this.known.paused) return this.yielded || this.pausedByService ? "Paused for you" : "Paused";
    if (this.speeches.size) return "Speaking";
    const waits = Object.values(this.known.followed).some((points) => Object.values(points).includes(null));
    return waits ? "Waiting for you" : "Performing";
  }
}
