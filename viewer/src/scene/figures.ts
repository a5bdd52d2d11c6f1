/** The figures in the scene: one for each character of the header, once its avatar has loaded. */

import { Group } from "three";
import type { CharacterData, Header } from "../service/messages.ts";
import { Figure } from "./figure.ts";

export class Figures {
  readonly object = new Group();
  readonly byId = new Map<string, Figure>();
  onChange = () => {};
  /** The avatar that each is to have. */
  private readonly wanted = new Map<string, string>();

  async follow({ characters, faceNames }: Header): Promise<void> {
    for (const id of this.wanted.keys()) {
      if (characters.some((character) => character.id === id)) continue;
      this.wanted.delete(id);
      this.put(id, undefined);
    }
    await Promise.all(characters.map((character) => this.load(character, faceNames)));
  }

  private async load(character: CharacterData, faceNames: string[]): Promise<void> {
    const { id, avatar } = character;
    if (this.wanted.get(id) === avatar) return;
    this.wanted.set(id, avatar);
    const figure = await Figure.load(character, faceNames).catch((error) => {
      if (this.wanted.get(id) !== avatar) return undefined;
      this.wanted.set(id, "");
      throw error;
    });
    if (figure && this.wanted.get(id) === avatar) this.put(id, figure);
    else figure?.dispose();
  }

  private put(id: string, figure: Figure | undefined): void {
    this.byId.get(id)?.dispose();
    this.byId.delete(id);
    if (figure) {
      this.byId.set(id, figure);
      this.object.add(figure.object);
    }
    this.onChange();
  }
}
