/** What the page says about itself: the connection, the sound, and things that went wrong. */

import { byId, html } from "../dom.ts";
import type { SoundState } from "../playback/sound.ts";

const SOUND_TEXTS = {
  playing: "",
  blocked: "Sound is off until you click",
  unavailable: "No sound: it needs localhost or HTTPS",
};

export function notify(heading: string, lines: string[] = []): void {
  byId("notice-text").replaceChildren(html("b", {}, heading), ...lines.map((line) => html("p", {}, line)));
  byId("notice").hidden = false;
  byId("dismiss").onclick = dismiss;
}

export function dismiss(): void {
  byId("notice").hidden = true;
}

export function showSound(state: SoundState): void {
  const button = byId<HTMLButtonElement>("sound");
  button.textContent = SOUND_TEXTS[state];
  button.hidden = state === "playing";
  button.disabled = state === "unavailable";
}

export function showConnection(open: boolean, refusal?: string): void {
  const element = byId("connection");
  const text = open ? "Connected" : (refusal ?? "Reconnecting…");
  if (element.textContent !== text) element.textContent = element.title = text;
  element.classList.toggle("open", open);
  byId("loading").textContent = refusal ?? "Loading the character…";
}
