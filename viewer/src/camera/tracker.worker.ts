/** Runs MediaPipe Holistic off the main thread, so that the page keeps drawing. It answers each picture with its landmarks. */

import type { Holistic, Results } from "@mediapipe/holistic";
import { reasonOf, request, serviceUrl } from "../service/http.ts";
import type { FromTracker } from "./tracker.ts";

declare function importScripts(url: string): void;

/** Between two pictures [ms]. The waiting is done here, since a hidden page's own timers are slowed. */
const SHORTEST_INTERVAL = 1000 / 30;

const MODELS = ["holistic_solution_packed_assets.data", "pose_landmark_lite.tflite"];

const answer = (message: FromTracker, transfer: Transferable[] = []) => postMessage(message, { transfer });
/** `za` is the pose in metres, whose name the package's minifier has changed. */
let found: Partial<Results & { za: Results["poseLandmarks"] }> = {};

/** Holistic's own path for workers fails at the first picture. So it gets the little that it asks of a page. */
function standInForPage(): void {
  const setAttribute = (name: string, value: string) => name === "src" && importScripts(value);
  const script = () => Object.assign(new EventTarget(), { setAttribute });
  const document = {
    createElement: (tag: string) => (tag === "canvas" ? new OffscreenCanvas(1, 1) : script()),
    body: { appendChild: (element: EventTarget) => queueMicrotask(() => element.dispatchEvent(new Event("load"))) },
    addEventListener() {},
  };
  Object.assign(self, { window: self, document });
}

/** The bundle has a model's even bytes first, and then its odd ones. Gives an address of the model as it was. */
async function restore(name: string): Promise<string> {
  const planes = new Uint8Array(await (await request(serviceUrl(`${name}.planes`))).arrayBuffer());
  const [model, half] = [new Uint8Array(planes.length), Math.ceil(planes.length / 2)];
  for (let at = 0; at < model.length; at++) model[at] = planes[(at >> 1) + (at & 1) * half] ?? 0;
  return URL.createObjectURL(new Blob([model]));
}

async function load(): Promise<Holistic> {
  if (!new OffscreenCanvas(1, 1).getContext("webgl2")) throw new Error("this browser gives a worker no WebGL 2");
  const models = await Promise.all(MODELS.map(restore));
  const locateFile = (name: string) => models[MODELS.indexOf(name)] ?? serviceUrl(name).href;
  standInForPage();
  importScripts(locateFile("holistic.js"));
  const holistic = new (self as unknown as { Holistic: typeof Holistic }).Holistic({ locateFile });
  // On the CPU it starts at once, runs without a graphics card, and leaves that to the character.
  const options = { modelComplexity: 0, refineFaceLandmarks: true, useCpuInference: true } as const;
  holistic.setOptions(options);
  holistic.onResults((results) => {
    found = results;
  });
  await holistic.initialize();
  return holistic;
}

async function track(holistic: Holistic, image: ImageBitmap): Promise<void> {
  const due = new Promise((resolve) => setTimeout(resolve, SHORTEST_INTERVAL));
  found = {};
  await holistic.send({ image: image as unknown as HTMLCanvasElement });
  (found.image as ImageBitmap | undefined)?.close();
  const landmarks = {
    aspect: image.width / image.height,
    face: found.faceLandmarks,
    pose: found.poseLandmarks,
    metricPose: found.za,
    leftHand: found.leftHandLandmarks,
    rightHand: found.rightHandLandmarks,
  };
  await due;
  answer({ landmarks, image }, [image]);
}

const loading = load();
const fail = (error: unknown) => answer({ error: reasonOf(error) });
self.onmessage = ({ data }: MessageEvent<ImageBitmap>) => loading.then((holistic) => track(holistic, data)).catch(fail);
self.onunhandledrejection = (event) => {
  event.preventDefault();
  fail(event.reason);
};
