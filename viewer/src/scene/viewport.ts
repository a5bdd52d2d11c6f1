/** The picture. It is drawn only when something in it has changed. */

import { Group, NeutralToneMapping, type Object3D, PerspectiveCamera, Vector2, Vector3, WebGLRenderer } from "three";
import type { Pose } from "../playback/poses.ts";
import type { Still } from "../service/messages.ts";
import type { Figure } from "./figure.ts";
import { Figures } from "./figures.ts";
import { makeLitScene } from "./lighting.ts";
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
  figures: Map<string, Figure>;
}

function isSoftware(gl: WebGL2RenderingContext): boolean {
  const info = gl.getExtension("WEBGL_debug_renderer_info");
  return /swiftshader|llvmpipe|software|basic render/i.test(
    gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER),
  );
}

function differs(pose: Pose, drawn?: Pose): boolean {
  if (!drawn || pose.picture !== drawn.picture) return true;
  return pose.values.some((value, i) => Math.abs(value - (drawn.values[i] ?? 0)) > UNSEEN);
}

export class Viewport {
  readonly viewpoint: Viewpoint;
  readonly targets: Targets;
  readonly figures = new Figures();
  private readonly lit = makeLitScene();
  private readonly decoration = new Group();
  private readonly renderer: WebGLRenderer;
  private readonly gl: WebGL2RenderingContext;
  private readonly software: boolean;
  private character = "";
  /** The figure that the camera has met. */
  private met?: Figure;
  private drawn = new Map<string, Pose>();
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
      this.lit.scene.add(this.targets.object, this.decoration);
      this.viewpoint.landmarks = () => [
        ...this.targets.object.children.map((shape) => shape.position),
        ...[...this.figures.byId.values()].map((figure) => figure.eyes),
      ];
    }
    const change = () => {
      this.changed = true;
    };
    this.lit.scene.add(this.figures.object);
    this.targets.onChange = this.figures.onChange = change;
    this.viewpoint.controls.addEventListener("change", change);
    canvas.addEventListener("webglcontextrestored", () => {
      this.lastDrawing = null;
      change();
    });
    new ResizeObserver(() => {
      this.resized = this.changed = true;
    }).observe(canvas);
  }

  /** The figure of the character who is chosen. */
  get figure(): Figure | undefined {
    return this.figures.byId.get(this.character);
  }

  /** Turns the camera to this character. */
  choose(character: string): void {
    this.character = character;
    this.redraw();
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
    const { renderer, lit, targets } = this;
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
        for (const each of this.figures.byId.values()) each.object.visible = each === figure;
        lit.floor.visible = targets.object.visible = this.decoration.visible = false;
        renderer.setViewport(0, 0, side / renderer.getPixelRatio(), side / renderer.getPixelRatio());
        renderer.render(lit.scene, camera);
        onto.getContext("2d")?.drawImage(canvas, 0, canvas.height - side, side, side, 0, 0, onto.width, onto.height);
        renderer.setViewport(0, 0, size.x, size.y);
        targets.object.visible = this.decoration.visible = true;
        this.portrait = undefined;
        done();
      };
    });
  }

  /** `tinted` are the physical parts to colour. Both are by character. */
  show(poses: Map<string, Pose>, tinted: Record<string, string[]>): void {
    const { figure, renderer, viewpoint } = this;
    const pose = poses.get(this.character);
    if (!figure || !pose || this.isBusy()) return;
    const drawn = this.met === figure;
    viewpoint.advance();
    const moved = !drawn || [...poses].some(([id, each]) => differs(each, this.drawn.get(id)));
    if (!moved && !this.changed && JSON.stringify(tinted) === this.tinted) return;
    const canvas = renderer.domElement;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width || !height) return;
    if (this.resized) {
      renderer.setDrawingBufferSize(width, height, this.software ? 1 : Math.min(devicePixelRatio, 2));
      viewpoint.resize(width / height);
    }
    if (drawn) this.portrait?.(figure);
    for (const [id, each] of this.figures.byId) {
      const own = poses.get(id);
      each.object.visible = Boolean(own);
      if (own) each.take(own);
      each.tint(Object.hasOwn(tinted, id) ? (tinted[id] ?? []) : []);
    }
    this.tinted = JSON.stringify(tinted);
    if (!drawn) viewpoint.meet(figure);
    viewpoint.follow(figure);
    this.lit.rig.position.copy(figure.spot);
    // The shadow costs a second pass over the avatar, and the close views have no floor to show it on.
    this.lit.floor.visible = viewpoint.preset !== "face" && viewpoint.preset !== "upper";
    renderer.shadowMap.autoUpdate = this.lit.floor.visible || !drawn;
    renderer.render(this.lit.scene, viewpoint.camera);
    if (this.software) this.lastDrawing = this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    this.targets.layOut(width, height);
    this.drawn = poses;
    this.met = figure;
    this.resized = false;
    this.changed = Boolean(this.portrait);
    const detail = { time: pose.time, figure, figures: this.figures.byId };
    canvas.dispatchEvent(new CustomEvent<Drawn>("drawn", { bubbles: true, detail }));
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
