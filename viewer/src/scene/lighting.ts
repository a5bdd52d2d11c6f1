/** The lights and the floor. The backdrop is the page's own, so that an embedded character has none. */

import {
  CanvasTexture,
  CircleGeometry,
  DirectionalLight,
  Group,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  Scene,
  ShadowMaterial,
} from "three";

function light(colour: number, intensity: number, x: number, y: number, z: number): DirectionalLight {
  const lamp = new DirectionalLight(colour, intensity);
  lamp.position.set(x, y, z);
  return lamp;
}

function disc(radius: number, material: MeshBasicMaterial | ShadowMaterial): Mesh {
  material.depthWrite = false;
  return new Mesh(new CircleGeometry(radius, 32).rotateX(-Math.PI / 2), material);
}

/** The ambient shade around the feet, which a single cast shadow lacks. */
function contactShade(): Mesh {
  const context = Object.assign(document.createElement("canvas"), { width: 64, height: 64 }).getContext("2d");
  if (!context) return new Mesh();
  const fade = context.createRadialGradient(32, 32, 0, 32, 32, 32);
  for (const stop of [0, 0.25, 0.5, 0.75, 1]) fade.addColorStop(stop, `rgb(0 0 0 / ${0.32 * (1 - stop) ** 2})`);
  context.fillStyle = fade;
  context.fillRect(0, 0, 64, 64);
  return disc(0.6, new MeshBasicMaterial({ map: new CanvasTexture(context.canvas), transparent: true }));
}

/** `rig` has what goes along with the character: the floor's shade, and the light that casts it. */
export function makeLitScene(): { scene: Scene; floor: Group; rig: Group } {
  const key = light(0xfff4e8, 2.1, -1.7, 3.2, 3.4);
  key.castShadow = true;
  key.shadow.radius = 5;
  Object.assign(key.shadow.camera, { left: -1.6, right: 1.6, top: 2.2, bottom: -1, near: 1, far: 9 });
  const shadow = disc(3, new ShadowMaterial({ opacity: 0.13 }));
  shadow.receiveShadow = true;
  const floor = new Group().add(shadow, contactShade());
  const rig = new Group().add(key, key.target, floor);
  const scene = new Scene().add(
    new HemisphereLight(0xffffff, 0xc9bcb0, 1.45),
    light(0xe6efff, 0.6, 3, 0.6, 2),
    light(0xffffff, 1.5, 2, 2.4, -3),
    rig,
  );
  return { scene, floor, rig };
}
