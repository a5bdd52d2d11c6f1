/** The picture. It is drawn only when something in it has changed. */

import { Group, NeutralToneMapping, type Object3D, PerspectiveCamera, Vector2, Vector3, WebGLRenderer } from "three";
import type { Pose } from "../playback/poses.ts";
import type { Header, Still } from "../service/messages.ts";
import { Figure } from "./figure.ts";
import { makeStudio } from "./studio.ts";
import { Targets } from "./targets.ts";
import { Viewpoint } from "./viewpoint.ts";

/** A change in a pose's numbers that is smaller than this moves nothing by a pixel. */
const UNSEEN = 2e-4;
/** A portrait is taken from here, in widths of what it shows: a little from the side, so that depth can be seen. */
const PORTRAIT_FROM = new Vector3(-0.9, 0.1, 2.8);

/** The detail of the canvas's `drawn` event. */
export interface Drawn {
  /** The world's time [s]. */
  time: number;
  figure: Figure;
}

function isSoftware(gl: WebGL2RenderingContext): boolean {
  const info = gl.getExtension("WEBGL_debug_renderer_info");
  return /swiftshader|llvmpipe|software|basic render/i.test(
    gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER),
  );
}

export class Stage {
  readonly viewpoint: Viewpoint;
  readonly targets: Targets;
  figure?: Figure;
  private readonly studio = makeStudio();
  private readonly decoration = new Group();
  private readonly renderer: WebGLRenderer;
  private readonly gl: WebGL2RenderingContext;
  private readonly software: boolean;
  private wantedAvatar?: string;
  private drawn?: Pose;
  private tinted = "";
  private changed = true;
  private resized = true;
  private portrait?: (figure: Figure) => void;
  private lastDrawing: WebGLSync | null = null;

  constructor(canvas: HTMLCanvasElement, handles: HTMLElement, embedded: boolean) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;
    this.gl = this.renderer.getContext() as WebGL2RenderingContext;
    this.software = isSoftware(this.gl);
    this.viewpoint = new Viewpoint(canvas, !embedded);
    this.targets = new Targets(handles, this.viewpoint);
    if (!embedded) {
      this.studio.scene.add(this.targets.object, this.decoration);
      this.viewpoint.landmarks = () => this.targets.object.children.map((shape) => shape.position);
    }
    const change = () => {
      this.changed = true;
    };
    this.targets.onChange = change;
    this.viewpoint.controls.addEventListener("change", change);
    canvas.addEventListener("webglcontextrestored", () => {
      this.lastDrawing = null;
      change();
    });
    new ResizeObserver(() => {
      this.resized = this.changed = true;
    }).observe(canvas);
  }

  /** Loads the avatar that the header names, unless it is the one on stage. */
  async cast({ characters: [character], faceNames }: Header): Promise<void> {
    if (!character || character.avatar === this.wantedAvatar) return;
    this.wantedAvatar = character.avatar;
    const figure = await Figure.load(character, faceNames).catch((error) => {
      if (this.wantedAvatar !== character.avatar) return undefined;
      this.wantedAvatar = undefined;
      throw error;
    });
    if (!figure || this.wantedAvatar !== character.avatar) return figure?.dispose();
    this.figure?.dispose();
    this.figure = figure;
    this.drawn = undefined;
    this.studio.scene.add(figure.object);
  }

  /** Shows these beside the character and the targets, in the place of the last. */
  decorate(objects: Object3D[]): void {
    this.decoration.clear();
    if (objects.length) this.decoration.add(...objects);
    this.redraw();
  }

  redraw(): void {
    this.changed = true;
  }

  /** Draws the character in `pose` onto a square canvas, just before the next picture. One at a time. */
  portray(pose: Pose, { centre, width }: Still, onto: HTMLCanvasElement): Promise<void> {
    const { renderer, studio, targets } = this;
    const camera = new PerspectiveCamera((360 / Math.PI) * Math.atan(0.5 / PORTRAIT_FROM.length()), 1, 0.05, 60);
    camera.position.fromArray(centre).addScaledVector(PORTRAIT_FROM, width);
    camera.lookAt(new Vector3().fromArray(centre));
    this.changed = true;
    return new Promise((done) => {
      this.portrait = (figure) => {
        const canvas = renderer.domElement;
        const side = Math.min(2 * onto.width, canvas.width, canvas.height);
        const size = renderer.getSize(new Vector2());
        figure.take(pose);
        figure.tint([]);
        studio.floor.visible = targets.object.visible = this.decoration.visible = false;
        renderer.setViewport(0, 0, side / renderer.getPixelRatio(), side / renderer.getPixelRatio());
        renderer.render(studio.scene, camera);
        onto.getContext("2d")?.drawImage(canvas, 0, canvas.height - side, side, side, 0, 0, onto.width, onto.height);
        renderer.setViewport(0, 0, size.x, size.y);
        targets.object.visible = this.decoration.visible = true;
        this.portrait = undefined;
        done();
      };
    });
  }

  /** `tinted` are the physical parts to colour. */
  show(pose: Pose, tinted: string[]): void {
    const { figure, drawn, renderer, viewpoint } = this;
    if (!figure || this.isBusy()) return;
    viewpoint.advance();
    const moved = !drawn || pose.values.some((value, i) => Math.abs(value - (drawn.values[i] ?? 0)) > UNSEEN);
    if (!moved && !this.changed && tinted.join() === this.tinted) return;
    const canvas = renderer.domElement;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width || !height) return;
    if (this.resized) {
      renderer.setDrawingBufferSize(width, height, this.software ? 1 : Math.min(devicePixelRatio, 2));
      viewpoint.resize(width / height);
    }
    if (drawn) this.portrait?.(figure);
    figure.take(pose);
    figure.tint(tinted);
    this.tinted = tinted.join();
    if (!drawn) viewpoint.meet(figure);
    viewpoint.follow(figure);
    this.studio.rig.position.copy(figure.spot);
    // The shadow costs a second pass over the avatar, and the close views have no floor to show it on.
    this.studio.floor.visible = viewpoint.preset !== "face" && viewpoint.preset !== "upper";
    renderer.shadowMap.autoUpdate = this.studio.floor.visible || !drawn;
    renderer.render(this.studio.scene, viewpoint.camera);
    if (this.software) this.lastDrawing = this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    this.targets.layOut(width, height);
    this.drawn = pose;
    this.resized = false;
    this.changed = Boolean(this.portrait);
    canvas.dispatchEvent(new CustomEvent<Drawn>("drawn", { bubbles: true, detail: { time: pose.time, figure } }));
  }

  /** Without a GPU, pictures would queue up behind each other and be shown long after their sound. */
  private isBusy(): boolean {
    if (!this.lastDrawing) return false;
    if (this.gl.getSyncParameter(this.lastDrawing, this.gl.SYNC_STATUS) === this.gl.UNSIGNALED) return true;
    this.gl.deleteSync(this.lastDrawing);
    this.lastDrawing = null;
    return false;
  }
}
