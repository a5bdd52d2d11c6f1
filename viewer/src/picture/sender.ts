/** Sends the live picture of a person's face, to be shown on a character in every page of the world. */

import { notify } from "../panels/notices.ts";
import { type Problem, socketUrl } from "../service/http.ts";
import { type CameraImage, FaceCutter, type Landmark } from "./cutout.ts";

const INTERVAL_MS = 1000 / 12;
const RECONNECT_MS = 1000;
const TOO_MANY_REQUESTS = 429;
const NOT_OPENED = "The service is not connected, the character is gone, or this page may only watch.";

export class PictureSender {
  /** It has stopped by itself, and has told the user why. */
  onStop = () => {};
  private cutter?: FaceCutter;
  private socket?: WebSocket;
  private reconnecting?: ReturnType<typeof setTimeout>;
  private isShown = false;
  /** When the next picture may be sent, by `performance.now`. */
  private due = 0;

  start(character: string): void {
    this.stop();
    const socket = new WebSocket(socketUrl(`characters/${encodeURIComponent(character)}/picture`));
    socket.onclose = () => this.fail(NOT_OPENED);
    socket.onopen = () => {
      socket.onclose = () => {
        this.reconnecting = setTimeout(() => this.start(character), RECONNECT_MS);
      };
    };
    socket.onmessage = ({ data }) => {
      const { status, detail }: Problem = JSON.parse(data);
      // After a stall of the line, pictures arrive together and some are dropped.
      if (status !== TOO_MANY_REQUESTS) this.fail(detail);
    };
    this.socket = socket;
  }

  /** The service takes the picture away when the socket closes. */
  stop(): void {
    clearTimeout(this.reconnecting);
    if (this.socket) this.socket.onopen = this.socket.onclose = this.socket.onmessage = null;
    this.socket?.close();
    this.socket = undefined;
    this.isShown = false;
  }

  /**
   * `landmarks` are MediaPipe's 478 of this very image, unmirrored; none if it has no face. With those of an earlier
   * image, what is behind a moving face would be sent. The image is read before this returns.
   */
  offer(image: CameraImage, landmarks: readonly Landmark[] | undefined): void {
    const { socket } = this;
    if (socket?.readyState !== WebSocket.OPEN) return;
    const now = performance.now();
    // On a slow line, pictures are left out and never queued.
    if (landmarks && (now < this.due || socket.bufferedAmount)) return;
    this.cutter ??= new FaceCutter();
    const cutout = landmarks && this.cutter.cut(image, landmarks);
    if (cutout || this.isShown) socket.send(JSON.stringify(cutout ?? { image: null }));
    if (cutout) this.due = Math.max(this.due, now - INTERVAL_MS / 2) + INTERVAL_MS;
    this.isShown = Boolean(cutout);
  }

  private fail(cause: string): void {
    this.stop();
    notify("Your face is not shown", [cause]);
    this.onStop();
  }
}
