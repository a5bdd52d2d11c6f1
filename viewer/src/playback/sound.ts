/** The audio context, and which moment of the world is coming out of the loudspeakers. */

import { serviceUrl } from "../service/http.ts";
import { type Played, SPEAKER } from "./traffic.ts";

export type SoundState = "playing" | "blocked" | "unavailable";

/** Enough for the output delay of a wireless headset. */
const KEPT_REPORTS = 400;
/** A report says nothing about sound that is played this much later [s]. */
const REPORT_REACH = 0.015;

export class Sound {
  private context?: AudioContext;
  private reports: Played[] = [];

  /** `receiver` is the port on which the samples come. */
  async start(sampleRate: number, receiver: MessagePort, changed: (state: SoundState) => void): Promise<void> {
    try {
      const context = new AudioContext({ sampleRate });
      // Browsers have worklets only on localhost and over HTTPS.
      await context.audioWorklet.addModule(serviceUrl("playground/speaker.js"));
      const speaker = new AudioWorkletNode(context, SPEAKER, { numberOfInputs: 0, outputChannelCount: [1] });
      speaker.port.postMessage(receiver, [receiver]);
      speaker.port.onmessage = ({ data }: MessageEvent<Played>) => {
        if (this.reports.push(data) > KEPT_REPORTS) this.reports.shift();
      };
      speaker.connect(context.destination);
      this.context = context;
      const announce = () => changed(this.playing ? "playing" : "blocked");
      context.onstatechange = announce;
      announce();
      for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, () => void context.resume(), true);
    } catch {
      receiver.close();
      changed("unavailable");
    }
  }

  get playing(): boolean {
    return this.context?.state === "running";
  }

  /** The world's time that is being heard, or NaN until the speaker's word of it has come through. */
  heard(): number {
    if (!this.context) return Number.NaN;
    const { contextTime = 0, performanceTime = 0 } = this.context.getOutputTimestamp();
    const now = Math.min(contextTime + (performance.now() - performanceTime) / 1000, this.context.currentTime);
    const index = this.reports.findLastIndex((report) => report.contextTime <= now);
    const [report, next] = [this.reports[index], this.reports[index + 1]];
    if (!report || now - report.contextTime > REPORT_REACH) return Number.NaN;
    return Math.min(report.time + now - report.contextTime, next?.time ?? Number.POSITIVE_INFINITY);
  }
}
