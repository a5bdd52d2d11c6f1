/** The page's one clock, and the pose that goes with it: that of the sound, or the wall's while there is none. */

import type { FacePicture } from "../picture/decoder.ts";
import { options, serviceUrl, socketUrl } from "../service/http.ts";
import type { Header, TargetData } from "../service/messages.ts";
import { Pacer } from "./pacer.ts";
import { type Pose, PoseBuffer } from "./poses.ts";
import { Sound, type SoundState } from "./sound.ts";
import { type FromReceiver, type ToReceiver, wallTime } from "./traffic.ts";

export interface Listener {
  header(header: Header): void;
  targets(targets: Record<string, TargetData>): void;
  /** By character. */
  physical(parts: Record<string, string[]>): void;
  sound(state: SoundState): void;
}

/** How much older than the sound a pose may be and still be drawn [s]. */
const STALE = 0.01;

function framesUrl(): string {
  const query = new URLSearchParams("targets=1&physical=1");
  if (!options.has("embed")) query.set("record", "1");
  if (options.has("compact")) {
    for (const [name, value] of Object.entries({ format: "compact", sound: "1", fps: "30" })) query.set(name, value);
    if (options.get("compact")) query.set("quality", String(options.get("compact")));
  } else {
    // A picture takes many times what the compact stream does.
    query.set("pictures", "1");
  }
  return socketUrl(`frames?${query}`);
}

export class Playback {
  private readonly receiver = new Worker(serviceUrl("playground/receiver.js"), { type: "module" });
  private readonly poses = new Map<string, PoseBuffer>();
  private readonly pictures = new Map<string, FacePicture>();
  /** Whether a picture has gone since the last pose came. */
  private hasLostPicture = false;
  private newest = Number.NEGATIVE_INFINITY;
  private readonly sound = new Sound();
  private soundStarted = false;
  private wallPacer = new Pacer();
  private lastWallTime = wallTime();
  /** The time that is being played, less that of `performance.now` [s]. */
  private lead?: number;

  start(listener: Listener): void {
    this.receiver.onmessage = ({ data }: MessageEvent<FromReceiver>) => this.receive(data, listener);
    this.receiver.postMessage({ type: "connect", url: framesUrl() } satisfies ToReceiver);
  }

  /** The poses to draw now, by character. After a stall of this thread there are none, until the waiting messages have been read. */
  now(): Map<string, Pose> | undefined {
    const byWall = this.advanceByWall();
    const time = this.sound.playing ? this.sound.heard() : byWall;
    // A picture must leave the screen even if no pose ever comes again.
    if (!(time <= this.newest + STALE)) return this.hasLostPicture ? this.posesAt(this.newest) : undefined;
    this.lead = time - performance.now() / 1000;
    return this.posesAt(time);
  }

  /** The world's time that was being played at an event's time stamp [ms]. A person acts on that, not on the service's. */
  timeAt(stamp: number): number | undefined {
    return this.lead === undefined ? undefined : stamp / 1000 + this.lead;
  }

  private posesAt(time: number): Map<string, Pose> {
    const poses = new Map<string, Pose>();
    for (const [id, buffer] of this.poses) {
      const pose = buffer.at(time);
      if (pose) poses.set(id, { ...pose, picture: this.pictures.get(id) });
    }
    return poses;
  }

  private advanceByWall(): number {
    const [before, now] = [this.lastWallTime, wallTime()];
    this.lastWallTime = now;
    // Drawing may be so slow that a whole step has not arrived yet; then go as far as there is.
    if (this.wallPacer.advance(before, now - before, true) === undefined)
      this.wallPacer.position = this.wallPacer.newest;
    return this.wallPacer.position;
  }

  private receive(message: FromReceiver, listener: Listener): void {
    if (message.type === "pose") {
      for (const [id, pose] of message.poses) {
        const buffer = this.poses.get(id) ?? new PoseBuffer();
        buffer.add(pose);
        this.poses.set(id, buffer);
        this.newest = pose.time;
      }
      this.wallPacer.arrive(this.newest, message.arrived);
      this.hasLostPicture = false;
    } else if (message.type === "picture") {
      this.pictures.get(message.character)?.image.close();
      if (message.picture) this.pictures.set(message.character, message.picture);
      else this.hasLostPicture = this.pictures.delete(message.character) || this.hasLostPicture;
    } else if (message.type === "restart") {
      this.poses.clear();
      this.newest = Number.NEGATIVE_INFINITY;
      this.lead = undefined;
      this.wallPacer = new Pacer();
    } else if (message.type === "targets") {
      listener.targets(message.targets);
    } else if (message.type === "physical") {
      listener.physical(message.parts);
    } else if (message.type === "header") {
      if (!this.soundStarted) this.startSound(message.sampleRate, listener);
      for (const id of this.poses.keys()) if (!message.characters.some((each) => each.id === id)) this.poses.delete(id);
      listener.header(message);
    }
  }

  private startSound(sampleRate: number, listener: Listener): void {
    this.soundStarted = true;
    const { port1, port2 } = new MessageChannel();
    this.receiver.postMessage({ type: "speaker", port: port1 } satisfies ToReceiver, [port1]);
    void this.sound.start(sampleRate, port2, listener.sound);
  }
}
