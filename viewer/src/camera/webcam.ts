/** The webcam's controls, and the way of each picture: to the tracker, and from there to the chosen character. */

import { Vector3 } from "three";
import { byId, setText } from "../dom.ts";
import { openDevice } from "../microphone/devices.ts";
import { dismiss, notify } from "../panels/notices.ts";
import { PictureSender } from "../picture/sender.ts";
import { CAMERA } from "../scene/targets.ts";
import { Refusal, reasonOf } from "../service/http.ts";
import type { Command } from "../service/messages.ts";
import type { CommandSocket } from "../service/socket.ts";
import { measureChest } from "./body.ts";
import { Calibration, type Measures } from "./calibration.ts";
import { Driver } from "./driver.ts";
import { measureFace } from "./face.ts";
import { type Landmarks, pointsOf } from "./landmarks.ts";
import { Responder } from "./responder.ts";
import { type Tracked, Tracker } from "./tracker.ts";

const BML = "http://www.bml-initiative.org/bml/bml-1.0";
/** The nearest that the camera has. Cropping an upright picture to this shape could cut the head off. */
const PICTURES = { width: 640, height: 480, frameRate: 30, facingMode: "user", resizeMode: "none" };
const STATES = {
  asking: "Asking for the camera…",
  loading: "Loading…",
  calibrating: "Calibrating: look here, face at rest",
  tracking: "Tracking",
  lost: "Face lost",
};
/** How quickly the viewer's place follows the face [1/s]. */
const FOLLOWING = 8;
/** On a slow line, poses past this many are left out and not queued. */
const MOST_UNANSWERED = 15;

export class Webcam {
  /** Where the person is, from where they sat at calibration: in the view's axes, as a share of its distance. */
  readonly offset = new Vector3();
  onMove = () => {};
  private readonly commands: CommandSocket;
  private readonly video = byId<HTMLVideoElement>("webcam-video");
  private readonly mode = byId<HTMLSelectElement>("webcam-mode");
  private readonly showsFace = byId<HTMLInputElement>("show-face");
  private readonly sender = new PictureSender();
  /** There from the press of the button. Its abort releases all that was opened since. */
  private running?: AbortController;
  private calibration = new Calibration();
  private driver = new Driver();
  private responder = new Responder();
  private character = "";
  private isLookedAt = false;
  private lastTime = 0;
  private unanswered = 0;

  constructor(commands: CommandSocket) {
    this.commands = commands;
    byId("webcam").onclick = () => (this.running ? this.stop() : void this.run());
    // Not in the strip, which is disabled while the service is away.
    byId("webcam-stop").onclick = () => this.stop();
    byId("calibrate").onclick = () => this.calibrate();
    this.mode.onchange = () => this.reset();
    this.showsFace.onchange = () => this.showFace(this.showsFace.checked);
    this.sender.onStop = () => this.showFace(false);
  }

  choose(character: string): void {
    if (character !== this.character) this.reset();
    this.character = character;
  }

  /** The service may have started again, with a character that looks at no one. */
  reconnected(): void {
    this.isLookedAt = false;
  }

  private async run(): Promise<void> {
    this.running = new AbortController();
    const { signal } = this.running;
    let heading = "The webcam did not start";
    this.calibration = new Calibration();
    this.show("asking");
    dismiss();
    try {
      await this.open(signal);
      heading = "The webcam's tracker failed";
      const tracker = new Tracker();
      signal.addEventListener("abort", () => tracker.close());
      this.show("loading");
      while (!signal.aborted) this.follow(await tracker.track(await createImageBitmap(this.video)));
    } catch (error) {
      if (!signal.aborted) this.fail(heading, reasonOf(error));
    }
  }

  private async open(signal: AbortSignal): Promise<void> {
    const stream = await openDevice("camera", PICTURES);
    for (const track of stream.getTracks()) {
      // The button may have been pressed again while the browser was asking.
      if (signal.aborted) track.stop();
      signal.addEventListener("abort", () => track.stop());
      track.onended = () =>
        this.fail("The webcam has stopped", "The camera was unplugged, or its permission was withdrawn.");
    }
    signal.throwIfAborted();
    this.video.srcObject = stream;
    await this.video.play();
    signal.throwIfAborted();
  }

  private stop(): void {
    this.running?.abort();
    this.running = undefined;
    this.video.srcObject = null;
    this.reset();
    this.show();
  }

  private fail(heading: string, reason: string): void {
    this.stop();
    notify(heading, [reason]);
  }

  private calibrate(): void {
    this.calibration = new Calibration();
    if (byId("webcam-state").dataset.state === "tracking") this.show("calibrating");
  }

  private showFace(shown: boolean): void {
    this.showsFace.checked = shown;
    if (shown) this.sender.start(this.character);
    else this.sender.stop();
  }

  /** Nothing carries over to another mode or character. */
  private reset(): void {
    [this.driver, this.responder, this.isLookedAt] = [new Driver(), new Responder(), false];
    this.showFace(false);
    byId("face-sharing").hidden = this.mode.value !== "drive";
    if (!this.offset.lengthSq()) return;
    this.offset.setScalar(0);
    this.onMove();
  }

  private follow({ landmarks, image }: Tracked): void {
    const time = performance.now() / 1000;
    const [seconds, now] = [time - this.lastTime, measure(landmarks)];
    this.lastTime = time;
    this.calibration.add(now, time);
    const { rest } = this.calibration;
    this.show(now ? (rest ? "tracking" : "calibrating") : "lost");
    if (rest && this.mode.value === "drive") this.send(this.driver.command(landmarks, now, rest, seconds));
    else if (rest) this.watch(now, rest, time, seconds);
    this.sender.offer(image, landmarks.face);
    image.close();
  }

  private watch(now: Measures | undefined, rest: Measures, time: number, seconds: number): void {
    const behaviors = this.responder.answer(now?.face, rest.face, time);
    if (!this.isLookedAt) behaviors.push(`<gazeShift id="look" target="${CAMERA}"/>`);
    this.isLookedAt = true;
    if (behaviors.length) {
      const id = `webcam-${Math.random().toString(36).slice(2, 8)}`;
      this.send({ op: "perform", bml: `<bml xmlns="${BML}" id="${id}">${behaviors.join("")}</bml>` });
    }
    if (!now) return;
    // The person's left is the view's.
    const place = new Vector3(rest.face.across - now.face.across, now.face.up - rest.face.up, 0);
    this.offset.lerp(place, 1 - Math.exp(-FOLLOWING * seconds));
    this.onMove();
  }

  private send(command?: Command): void {
    if (!command || (command.op === "drive" && this.unanswered >= MOST_UNANSWERED)) return;
    this.unanswered++;
    this.commands
      .ask(command)
      .catch((error) => {
        // The masthead tells of a lost connection. A character that has just left is followed by another.
        if (error instanceof Refusal && error.problem.status === 403)
          this.fail("The webcam has stopped", error.message);
      })
      .finally(() => this.unanswered--);
  }

  private show(state?: keyof typeof STATES): void {
    byId("webcam").ariaPressed = String(Boolean(state));
    byId("webcam-preview").hidden = byId("webcam-controls").hidden = !state;
    byId("webcam-state").dataset.state = state ?? "";
    setText(byId("webcam-state"), state ? STATES[state] : "");
  }
}

function measure(landmarks: Landmarks): Measures | undefined {
  const { face, aspect } = landmarks;
  return face && { face: measureFace(pointsOf(face, aspect)), chest: measureChest(landmarks) };
}
