/** An avatar that takes poses, by the formula of `RigDescription` in realizer/body/rig.py. */

import { Group, Matrix4, Mesh, type Object3D, Quaternion, type Ray, SkinnedMesh, Texture, Vector3 } from "three";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { FaceProjection } from "../picture/projection.ts";
import { type Pose, ROOT_VALUES } from "../playback/poses.ts";
import { json, request, worldUrl } from "../service/http.ts";
import type { Bone, CharacterData, RigDescription } from "../service/messages.ts";
import { morphWeights } from "./morphs.ts";
import { Tint } from "./tint.ts";

const X = new Vector3(1, 0, 0);
const Y = new Vector3(0, 1, 0);
const UNIT_SCALE = new Vector3(1, 1, 1);
const EYES = ["l_eyeball_joint", "r_eyeball_joint"];
/** About how far the skin is from a bone of the trunk or head, and from any other [m]. */
const GIRTH = { trunk: 0.15, limb: 0.07 };

interface Joint {
  name: string;
  parent?: Joint;
  offset: Vector3;
  rotation: Quaternion;
  position: Vector3;
  orientation: Quaternion;
}

function item<T>(list: T[], index: number): T {
  const found = list[index];
  if (found === undefined) throw new Error("the avatar does not match its rig");
  return found;
}

/** The meshes of a glTF node: itself, or one child for each primitive. */
function meshesOf(node: Object3D, nodes: Object3D[]): Mesh[] {
  return [node, ...node.children.filter((child) => !nodes.includes(child))].filter((part) => part instanceof Mesh);
}

export class Figure {
  readonly object = new Group();
  /** By glTF index. */
  readonly nodes: Object3D[];
  readonly meshes: Mesh[] = [];
  private readonly joints: Joint[] = [];
  private readonly rig: RigDescription;
  private readonly morphMeshes: Mesh[][];
  private readonly jawOpen: number;
  private readonly faceNames: string[];
  private tinted?: Tint;
  private projection?: FaceProjection;

  static async load(character: CharacterData, faceNames: string[]): Promise<Figure> {
    const path = `characters/${encodeURIComponent(character.id)}`;
    const [file, rig] = await Promise.all([
      request(worldUrl(`${path}/avatar`)).then((response) => response.arrayBuffer()),
      json<RigDescription>(worldUrl(`${path}/rig`)),
    ]);
    const gltf = await new GLTFLoader().parseAsync(file, "");
    return new Figure(gltf, await gltf.parser.getDependencies("node"), rig, character, faceNames);
  }

  private constructor(gltf: GLTF, nodes: Object3D[], rig: RigDescription, character: CharacterData, faces: string[]) {
    this.nodes = nodes;
    this.rig = rig;
    this.faceNames = faces;
    this.jawOpen = faces.indexOf("jawOpen");
    this.morphMeshes = rig.morphs.map((morph) => meshesOf(item(nodes, morph.node), nodes));
    const { names, parents, offsets } = character.skeleton;
    for (const [index, name] of names.entries()) {
      this.joints.push({
        name,
        parent: this.joints[item(parents, index)],
        offset: new Vector3().fromArray(item(offsets, index)),
        rotation: new Quaternion(),
        position: new Vector3(),
        orientation: new Quaternion(),
      });
    }
    this.object.add(gltf.scene).matrix.fromArray(rig.model);
    this.object.matrixAutoUpdate = false;
    this.object.updateMatrixWorld(true);
    for (const bone of rig.bones) item(nodes, bone.node).matrixAutoUpdate = false;
    this.object.traverse((part) => {
      part.frustumCulled = false;
      part.castShadow = true;
      if (part instanceof Mesh) this.meshes.push(part);
    });
  }

  /** The point between the eyes, in the latest pose. */
  get eyes(): Vector3 {
    const eyes = this.joints.filter((joint) => EYES.includes(joint.name));
    return eyes.reduce((sum, eye) => sum.addScaledVector(eye.position, 1 / eyes.length), new Vector3());
  }

  /** Roughly, in the latest pose. */
  isHitBy(ray: Ray): boolean {
    return this.joints.some(({ name, parent, position }) => {
      const girth = /^[lr]_/.test(name) ? GIRTH.limb : GIRTH.trunk;
      return parent && ray.distanceSqToSegment(parent.position, position) < girth ** 2;
    });
  }

  /** Colours these physical parts. The materials are left alone until there first are some. */
  tint(parts: string[]): void {
    if (parts.length) this.tinted ??= new Tint(this.meshes, (node) => this.jointsAbove(node));
    this.tinted?.show(parts);
  }

  /** The point on the floor under its pelvis. */
  get spot(): Vector3 {
    return item(this.joints, 0).position.clone().setY(0);
  }

  /** Which way its pelvis faces, from +Z toward +X [rad]. */
  get heading(): number {
    const { x, z } = X.clone().applyQuaternion(item(this.joints, 0).orientation);
    return Math.atan2(-z, x);
  }

  /** The point between the eyes when it stands upright, from its spot and facing +Z. */
  get standingEyes(): Vector3 {
    const point = new Vector3();
    let joint = this.joints.find(({ name }) => EYES.includes(name));
    for (; joint?.parent; joint = joint.parent) point.add(joint.offset);
    return point.setX(0).setY(point.y + item(this.joints, 0).offset.y);
  }

  /** The height of its pelvis, as a share of that when it stands. */
  get uprightness(): number {
    const { position, offset } = item(this.joints, 0);
    return position.y / offset.y;
  }

  /** How far its pelvis is tipped back: from 0, up to 1 when it lies. */
  get recline(): number {
    return Math.max(0, new Vector3(0, 0, 1).applyQuaternion(item(this.joints, 0).orientation).y);
  }

  /** The face is not measured, and the materials are left alone, until there first is a picture. */
  take({ values, picture }: Pose): void {
    if (picture) this.projection ??= new FaceProjection(this);
    this.move(values);
    this.projection?.show(picture);
  }

  /** Takes the rest pose, facing +Z, with this weight for each of the face's shapes. */
  rest(weightOf: (shape: string) => number): void {
    const rotations = this.joints.flatMap(() => [0, 0, 0, 1]);
    this.move(
      new Float32Array([...item(this.joints, 0).offset.clone().setX(0), ...rotations, ...this.faceNames.map(weightOf)]),
    );
  }

  /** A joint's world matrix, in the latest pose. */
  jointMatrix(name: string): Matrix4 {
    const { position, orientation } = item(
      this.joints,
      this.joints.findIndex((joint) => joint.name === name),
    );
    return new Matrix4().compose(position, orientation, UNIT_SCALE);
  }

  /** The joints that carry a node, the nearest first. */
  jointsAbove(node: Object3D): string[] {
    const bone = this.rig.bones.find((bone) => this.nodes[bone.node] === node);
    if (!bone) return node.parent ? this.jointsAbove(node.parent) : [];
    const names = [];
    for (let joint = this.joints[bone.joint]; joint; joint = joint.parent) names.push(joint.name);
    return names;
  }

  dispose(): void {
    this.projection?.show(undefined);
    this.object.removeFromParent().traverse((part) => {
      if (part instanceof SkinnedMesh) part.skeleton.dispose();
      if (!(part instanceof Mesh)) return;
      part.geometry.dispose();
      for (const material of [part.material].flat()) {
        for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
        material.dispose();
      }
    });
  }

  private move(values: Float32Array): void {
    for (const [index, joint] of this.joints.entries()) {
      const { parent, offset, rotation, position, orientation } = joint;
      rotation.fromArray(values, ROOT_VALUES + 4 * index);
      if (parent) {
        position.copy(offset).applyQuaternion(parent.orientation).add(parent.position);
        orientation.multiplyQuaternions(parent.orientation, rotation);
      } else {
        position.fromArray(values);
        orientation.copy(rotation);
      }
    }
    const face = [...values.subarray(ROOT_VALUES + 4 * this.joints.length)];
    for (const bone of this.rig.bones) this.place(bone, face[this.jawOpen] ?? 0);
    this.shape([...face, ...this.looks()]);
  }

  private place(bone: Bone, jawOpen: number): void {
    const joint = item(this.joints, bone.joint);
    const { y, w } = item(this.joints, bone.twist_joint).rotation;
    const twist = 2 * Math.atan2(w < 0 ? -y : y, Math.abs(w));
    const turn = joint.orientation
      .clone()
      .multiply(new Quaternion().slerp(joint.rotation.clone().invert(), bone.damping))
      .multiply(new Quaternion().setFromAxisAngle(Y, bone.twist_share * twist))
      .multiply(new Quaternion().setFromAxisAngle(X, bone.jaw_angle * jawOpen));
    const world = new Matrix4()
      .compose(joint.position, turn, UNIT_SCALE)
      .multiply(new Matrix4().fromArray(bone.matrix));
    const node = item(this.nodes, bone.node);
    const parent = node.parent ?? this.object;
    parent.updateWorldMatrix(true, false);
    node.matrix.copy(parent.matrixWorld).invert().multiply(world);
    node.matrixWorldNeedsUpdate = true;
  }

  private looks(): number[] {
    return EYES.flatMap((name) => {
      const eye = this.joints.find((joint) => joint.name === name);
      const { x, y } = new Vector3(0, 0, 1).applyQuaternion(eye?.rotation ?? new Quaternion());
      return [x, -x, y, -y].map((look) => Math.max(look, 0));
    });
  }

  private shape(inputs: number[]): void {
    for (const [index, weight] of morphWeights(this.rig, inputs).entries()) {
      const { target } = item(this.rig.morphs, index);
      for (const { morphTargetInfluences: weights } of item(this.morphMeshes, index)) {
        if (weights) weights[target] = weight;
      }
    }
  }
}
