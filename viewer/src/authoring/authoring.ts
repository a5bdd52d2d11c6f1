/** Ties the tabs, the gallery and the unit editor together. */

import type { Script } from "../editor/script.ts";
import { notify } from "../panels/notices.ts";
import type { Pose } from "../playback/poses.ts";
import type { Viewport } from "../scene/viewport.ts";
import { reasonOf } from "../service/http.ts";
import type { CommandSocket } from "../service/socket.ts";
import { Draft } from "./draft.ts";
import { Gallery } from "./gallery.ts";
import { type Tab, Tabs } from "./tabs.ts";

export class Authoring {
  private tab: Tab = "bml";
  private draft?: Draft;

  constructor(commands: CommandSocket, script: Script, viewport?: Viewport) {
    const [tabs, gallery] = [new Tabs(), new Gallery(commands, viewport)];
    const failed = (heading: string) => (error: unknown) => notify(heading, [reasonOf(error)]);
    tabs.onChoose = (tab) => {
      this.tab = tab;
      script.active = tab === "bml";
      if (tab === "gallery") gallery.open().catch(failed("The gallery could not be loaded"));
      if (tab !== "unit") return;
      this.draft ??= new Draft();
      void this.draft.refresh();
    };
    gallery.onCopy = (bml) => {
      script.text = bml;
      tabs.choose("bml");
    };
    gallery.onEdit = (exhibit) => {
      tabs.choose("unit");
      this.draft?.open(exhibit).catch(failed(`${exhibit.name} could not be opened`));
    };
  }

  /** While a unit is being edited, the viewport shows that instead of the world. */
  pose(): Pose | undefined {
    return this.tab === "unit" ? this.draft?.pose() : undefined;
  }
}
