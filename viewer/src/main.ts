/** Ties the service, the clock, the viewport and the panels together. */

import { Vector3 } from "three";
import { Authoring } from "./authoring/authoring.ts";
import { Webcam } from "./camera/webcam.ts";
import { Chooser } from "./characters/chooser.ts";
import { ManualControl } from "./characters/control.ts";
import { byId } from "./dom.ts";
import { offerPushes } from "./interact/pushing.ts";
import { notify, showConnection, showSound } from "./panels/notices.ts";
import { Playback } from "./playback/playback.ts";
import { Room } from "./room/room.ts";
import { CAMERA } from "./scene/targets.ts";
import { isPreset, type Viewpoint } from "./scene/viewpoint.ts";
import { Viewport } from "./scene/viewport.ts";
import { options, reasonOf } from "./service/http.ts";
import { CommandSocket } from "./service/socket.ts";
import { Workbench } from "./workbench.ts";

const embedded = options.has("embed");
document.documentElement.classList.add(embedded ? "embedded" : "full");

const commands = new CommandSocket();
const playback = new Playback();
const workbench = embedded ? undefined : new Workbench(commands, (stamp) => playback.timeAt(stamp));
const viewport = openStage();
const authoring = workbench && new Authoring(commands, workbench.script, viewport);
const room = viewport && workbench && new Room(viewport, commands);
const chooser = workbench && new Chooser(commands);
const taking = workbench && new ManualControl(commands);
const webcam = workbench && new Webcam(commands);
/** Whether the service has yet to hear where the camera is. */
let cameraMoved = false;
const physics = { shown: false, parts: {} as Record<string, string[]> };

function openStage(): Viewport | undefined {
  try {
    const viewport = new Viewport(byId("view"), byId("handles"), embedded);
    viewport.targets.onMove = (id, target) => commands.tell({ op: "setTarget", id, ...target });
    viewport.viewpoint.controls.addEventListener("change", () => {
      cameraMoved = true;
    });
    return viewport;
  } catch (error) {
    notify("The character cannot be drawn: this browser gives the page no WebGL 2", [reasonOf(error)]);
    byId("loading").hidden = true;
    return undefined;
  }
}

function offerPresets(viewpoint: Viewpoint): void {
  const buttons = [...byId("presets").querySelectorAll("button")];
  const choose = (name: string | null) => viewpoint.choose(isPreset(name) ? name : "upper");
  viewpoint.onPreset = (preset) => {
    for (const button of buttons) button.setAttribute("aria-pressed", String(button.value === preset));
    // It stays open while the user orbits.
    if (preset) room?.open(preset === "room");
  };
  for (const button of buttons) button.onclick = () => choose(button.value);
  choose(options.get("view"));
}

function choose(character: string): void {
  if (character !== commands.character) taking?.stop();
  commands.character = character;
  viewport?.choose(character);
  webcam?.choose(character);
  if (workbench) workbench.character = character;
  if (room) room.character = character;
}

function draw(): void {
  requestAnimationFrame(draw);
  const [poses, character = ""] = [playback.now(), commands.character];
  const pose = poses?.get(character);
  if (!poses || !pose) return;
  const draft = authoring?.pose();
  viewport?.show(draft ? new Map([[character, draft]]) : poses, physics.shown && !draft ? physics.parts : {});
  workbench?.show(pose.time);
  if (viewport && cameraMoved) {
    const { camera, controls } = viewport.viewpoint;
    const aside = webcam?.offset.clone().multiplyScalar(controls.getDistance()) ?? new Vector3();
    commands.tell({ op: "setTarget", id: CAMERA, position: camera.localToWorld(aside).toArray() });
    cameraMoved = false;
  }
}

if (chooser) chooser.onChoose = choose;
if (webcam) {
  webcam.onMove = () => {
    cameraMoved = true;
  };
}
if (viewport) offerPresets(viewport.viewpoint);
if (viewport && !embedded) offerPushes(byId("view"), viewport, commands);
byId("physics").onclick = () => {
  physics.shown = !physics.shown;
  byId("physics").ariaPressed = String(physics.shown);
};
addEventListener("drawn", () => byId("viewport").classList.add("ready"), { once: true });

commands.start({
  joined: () => workbench?.clear(),
  feedback(message) {
    workbench?.feedback(message);
    room?.feedback(message);
  },
  connection(open, refusal) {
    showConnection(open, refusal?.detail);
    // An embedded page has no masthead, and its character would only freeze.
    if (embedded && refusal?.status === 401) notify("The character is no longer available", [refusal.detail]);
    workbench?.connection(open);
    if (open) webcam?.reconnected();
    cameraMoved = open;
  },
});

playback.start({
  sound: showSound,
  header(header) {
    const [ids, wanted] = [header.characters.map(({ id }) => id), options.get("character") ?? ""];
    if (chooser) chooser.figures(ids, wanted);
    else choose(ids.includes(wanted) ? wanted : (ids[0] ?? ""));
    workbench?.downloads.figures(ids);
    viewport?.figures.follow(header).catch((error) => notify("The avatar could not be loaded", [reasonOf(error)]));
  },
  physical(parts) {
    physics.parts = parts;
  },
  targets(targets) {
    viewport?.targets.show(targets);
    if (workbench) workbench.script.completer.targets = Object.keys(targets);
  },
});

draw();
