/** All that is around the character, which an embedded page does without. */

import { byId } from "./dom.ts";
import { Script } from "./editor/script.ts";
import { SayBox } from "./interact/say.ts";
import { type Clock, Strip } from "./interact/strip.ts";
import { Answerer } from "./microphone/answerer.ts";
import { Microphone } from "./microphone/microphone.ts";
import { acceptAvatars } from "./panels/avatars.ts";
import { Downloads } from "./panels/downloads.ts";
import { Log } from "./panels/log.ts";
import { notify } from "./panels/notices.ts";
import { Subtitles } from "./panels/subtitles.ts";
import { Timeline } from "./panels/timeline.ts";
import { json, Refusal, worldUrl } from "./service/http.ts";
import type { Feedback, Interaction } from "./service/messages.ts";
import { oneAtATime } from "./service/refreshing.ts";
import type { CommandSocket } from "./service/socket.ts";

export class Workbench {
  character = "default";
  readonly script: Script;
  readonly downloads = new Downloads();
  private readonly timeline = new Timeline(byId("timeline"), byId("plan-status"));
  private readonly panels = [this.timeline, new Log(byId("feedback")), new Subtitles(byId("subtitles"))];
  private readonly strip: Strip;
  private readonly sayBox: SayBox;
  private readonly microphone: Microphone;
  /** Keeps up with what feedback does not tell: the anticipators' times, and whether the character is paused. */
  private readonly refresh = oneAtATime(async () => {
    // The socket tells of a service that is gone, and its return brings another refresh.
    const interaction = await json<Interaction>(worldUrl("interaction")).catch(() => undefined);
    if (!interaction) return;
    this.strip.learn(interaction);
    this.timeline.learn(interaction);
  });

  constructor(commands: CommandSocket, clock: Clock) {
    this.script = new Script(commands);
    this.strip = new Strip(commands, clock);
    this.sayBox = new SayBox(commands);
    this.microphone = new Microphone(commands);
    const answerer = new Answerer(this.sayBox);
    this.microphone.onSwitch = (on) => {
      this.strip.microphone(on);
      answerer.offer(on);
    };
    this.microphone.onTurnEnd = () => {
      if (!this.strip.hasAnswer) answerer.answer();
    };
    this.script.onPerform = (bml) => this.strip.prepare(bml);
    this.strip.onChange = () => void this.refresh();
    acceptAvatars(() => this.character);
  }

  connection(open: boolean): void {
    // A connection that is lost meanwhile is made again, and then this is too.
    this.script.connection(open).catch((error) => {
      if (error instanceof Refusal) notify("The examples and the lexicon could not be loaded", [error.message]);
    });
    this.strip.connection(open);
    this.microphone.connection(open);
    if (open) void this.refresh();
  }

  clear(): void {
    for (const panel of this.panels) panel.clear();
    this.strip.clear();
  }

  feedback(message: Feedback): void {
    this.script.feedback(message);
    this.sayBox.feedback(message);
    for (const panel of this.panels) panel.feedback(message);
    this.strip.feedback(message, this.timeline.running);
    this.microphone.feedback(message);
    if (message.type === "predictionFeedback" || message.type === "blockProgress") void this.refresh();
  }

  /** Brings the panels to the world's `time`. */
  show(time: number): void {
    for (const panel of this.panels) panel.show(time);
  }
}
