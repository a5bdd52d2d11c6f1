/** A user's own avatar, dropped on the page or chosen from a dialog. */

import { byId } from "../dom.ts";
import { json, reasonOf, request, worldUrl } from "../service/http.ts";
import { dismiss, notify } from "./notices.ts";

async function figures(file: File, character: string): Promise<void> {
  notify(`Loading ${file.name}…`);
  const name = file.name.replace(/[^\w.-]+/g, "_");
  const asset = worldUrl(`assets/${name}`);
  try {
    await request(asset, { method: "PUT", body: file });
    const { warnings } = await json<{ warnings: string[] }>(worldUrl(`characters/${encodeURIComponent(character)}`), {
      method: "PUT",
      body: JSON.stringify({ avatar: name }),
    });
    if (warnings.length) notify(`${file.name} is in the viewport, but not all of it will move`, warnings);
    else dismiss();
  } catch (error) {
    notify(`${file.name} cannot be used`, [reasonOf(error)]);
  }
}

/** `character` gives the id of the character in the viewport. */
export function acceptAvatars(character: () => string): void {
  const input = byId<HTMLInputElement>("avatar-file");
  byId("choose-avatar").onclick = () => input.click();
  input.onchange = () => {
    if (input.files?.[0]) void figures(input.files[0], character());
    input.value = "";
  };
  const handle = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // Caught on the way down, or the editor would take the file for text.
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", event.type === "dragover");
    const file = event.dataTransfer.files[0];
    if (event.type === "drop" && file) void figures(file, character());
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, handle, true);
}
