/** The editor for a motion unit. The service plays the text out of sight, and the page shows any moment of that. */

import { byId, html, setText } from "../dom.ts";
import { Editor } from "../editor/editor.ts";
import { between, decodePose, type Pose } from "../playback/poses.ts";
import { json, reasonOf, request, worldUrl } from "../service/http.ts";
import type { GalleryEntry, Preview } from "../service/messages.ts";
import { oneAtATime } from "../service/refreshing.ts";
import { Sliders } from "./sliders.ts";

const FIRST_TEXT = `<KeyPoses version="1" description="Something is held out">
  <Pose>
    <RightHand at="inner chest near" shape="cup" palm="up back"/>
  </Pose>
  <Pose after="0.4" sync="stroke" hold="0.4">
    <RightHand at="side ribs far" shape="open" palm="up"/>
    <Head tilt="6"/>
  </Pose>
</KeyPoses>
`;
const TYPING_MS = 250;

export class Draft {
  private readonly editor: Editor;
  private readonly sliders = new Sliders(byId("parameters"));
  private readonly time = byId<HTMLInputElement>("time");
  private readonly manner = byId<HTMLSelectElement>("manner");
  private name = "my_gesture.xml";
  private poses: Pose[] = [];
  private points: Record<string, number> = {};
  /** When it was at time 0, by `performance.now` [ms], while it plays. */
  private began?: number;
  private typing?: ReturnType<typeof setTimeout>;
  readonly refresh = oneAtATime(() => this.preview());

  constructor() {
    this.editor = new Editor(byId("unit-text"), byId("unit-problems"), "Motion unit", () => null);
    this.editor.onChange = () => {
      clearTimeout(this.typing);
      this.typing = setTimeout(() => void this.refresh(), TYPING_MS);
    };
    this.sliders.onChange = this.manner.onchange = () => void this.refresh();
    this.time.oninput = () => this.stop();
    byId("play").onclick = () => this.play();
    byId("download").onclick = () => this.download();
    this.editor.text ||= FIRST_TEXT;
  }

  async open({ unit, group }: GalleryEntry): Promise<void> {
    if (unit === null) return;
    const answer = await request(worldUrl(`gallery/source?${new URLSearchParams({ unit })}`));
    this.editor.text = await answer.text();
    this.name = `${unit.replace(/^.*\/|\.xml$/g, "")}.xml`;
    this.manner.value = group === "Gestures" ? "gesture" : "whole";
    this.sliders.show([]);
    this.poses = [];
    await this.refresh();
  }

  play(): void {
    this.began = performance.now();
  }

  /** The pose at the time of the slider, which moves while it plays. */
  pose(): Pose | undefined {
    if (this.began !== undefined) {
      const time = (performance.now() - this.began) / 1000;
      this.time.valueAsNumber = time;
      if (time >= Number(this.time.max)) this.stop();
    }
    const time = this.time.valueAsNumber;
    const point = Object.entries(this.points).filter(([, at]) => Math.abs(at - time) < 0.015);
    setText(byId("moment"), `${time.toFixed(2)} s`);
    setText(byId("at-points"), point.map(([name]) => name).join(", "));
    return between(this.poses, time);
  }

  private async preview(): Promise<void> {
    const draft = {
      unit: this.editor.text,
      asGesture: this.manner.value === "gesture",
      parameters: this.sliders.values,
    };
    try {
      const preview = await json<Preview>(worldUrl("preview"), { method: "POST", body: JSON.stringify(draft) });
      if (draft.unit === this.editor.text) this.take(preview);
    } catch (error) {
      this.editor.mark([{ message: reasonOf(error), line: null, severity: "error" }]);
    }
  }

  private stop(): void {
    this.began = undefined;
  }

  /** Of a draft that cannot be played, only the faults are taken: the last good poses stay. */
  private take({ remarks, sliders, points, poses, interval }: Preview): void {
    this.editor.mark(
      remarks.map(({ message, line, fatal }) => ({ message, line, severity: fatal ? "error" : "warning" })),
    );
    if ((poses.length || sliders.length) && this.sliders.show(sliders)) void this.refresh();
    if (!poses.length) return;
    const [first, length] = [!this.poses.length, (poses.length - 1) * interval];
    // Whoever is looking at a sync point wants to go on looking at it.
    const watched = Object.keys(this.points).find(
      (name) => Math.abs((this.points[name] ?? 0) - this.time.valueAsNumber) < 0.015,
    );
    this.poses = poses.map((pose, index) => decodePose(pose, index * interval));
    this.points = points;
    this.time.max = String(length);
    this.time.valueAsNumber = points[first ? "stroke" : (watched ?? "")] ?? this.time.valueAsNumber;
    byId("marks").replaceChildren(
      ...Object.entries(points).map(([name, time]) => {
        const mark = html("button", { type: "button", title: name, "aria-label": `Go to ${name}`, "data-point": name });
        mark.style.left = `${(100 * time) / length}%`;
        mark.onclick = () => {
          this.stop();
          this.time.valueAsNumber = time;
        };
        return mark;
      }),
    );
  }

  private download(): void {
    const href = URL.createObjectURL(new Blob([this.editor.text], { type: "application/xml" }));
    html("a", { href, download: this.name }).click();
    URL.revokeObjectURL(href);
  }
}
