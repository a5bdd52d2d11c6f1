/** The page's side of the tracker. Its files are loaded when one is made, and not before. */

import { serviceUrl } from "../service/http.ts";
import type { Landmarks } from "./landmarks.ts";

export interface Tracked {
  landmarks: Landmarks;
  /** The picture that they are of, which is to be closed. */
  image: ImageBitmap;
}

export type FromTracker = Tracked | { error: string };

export class Tracker {
  /** Not a module, since Holistic's scripts need `importScripts`. */
  private readonly worker = new Worker(serviceUrl("playground/tracker.js"));
  private waiting?: { resolve(tracked: Tracked): void; reject(error: Error): void };
  private failure?: Error;

  constructor() {
    this.worker.onmessage = ({ data }: MessageEvent<FromTracker>) =>
      "error" in data ? this.fail(data.error) : this.waiting?.resolve(data);
    this.worker.onerror = (event) => {
      event.preventDefault();
      this.fail(event.message || "its script did not come from the service");
    };
  }

  /** One picture at a time. The first waits for the models. */
  track(image: ImageBitmap): Promise<Tracked> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.waiting = { resolve, reject };
      this.worker.postMessage(image, [image]);
    });
  }

  close(): void {
    this.worker.terminate();
    this.fail("the tracker was closed");
  }

  private fail(reason: string): void {
    this.failure ??= new Error(reason);
    this.waiting?.reject(this.failure);
  }
}
