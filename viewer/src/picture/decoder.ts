/** Turns the `picture` messages of `/frames` into images, in the order in which they came. */

import type { PictureMessage } from "../service/messages.ts";

export interface FacePicture {
  image: ImageBitmap;
  /** As in `PictureMessage`. */
  landmarks: number[][];
}

/** The service cannot say that a picture is gone over a line that has stalled. */
const SHOWN_MS = 1500;

export class PictureDecoder {
  private readonly latest = new Map<string, { message: PictureMessage; expiry: ReturnType<typeof setTimeout> }>();
  private readonly onChange: (character: string, picture?: FacePicture) => void;
  private decoding = Promise.resolve();

  constructor(onChange: (character: string, picture?: FacePicture) => void) {
    this.onChange = onChange;
  }

  take(message: PictureMessage): void {
    const { characterId: id } = message;
    if (message.image === null) {
      this.remove(id);
      return;
    }
    clearTimeout(this.latest.get(id)?.expiry);
    this.latest.set(id, { message, expiry: setTimeout(() => this.remove(id), SHOWN_MS) });
    this.decoding = this.decoding.then(() => this.decode(message));
  }

  clear(): void {
    for (const id of this.latest.keys()) this.remove(id);
  }

  private remove(id: string): void {
    clearTimeout(this.latest.get(id)?.expiry);
    if (this.latest.delete(id)) this.onChange(id);
  }

  private async decode(message: PictureMessage): Promise<void> {
    const { characterId: id, landmarks } = message;
    if (this.latest.get(id)?.message !== message) return;
    const bytes = Uint8Array.from(atob(message.image ?? ""), (character) => character.charCodeAt(0));
    const image = await createImageBitmap(new Blob([bytes], { type: "image/jpeg" })).catch(() => undefined);
    if (this.latest.has(id)) this.onChange(id, image && { image, landmarks });
    else image?.close();
  }
}
