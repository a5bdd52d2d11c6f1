/** Colours the parts of a figure that physics is moving. */

import { BufferAttribute, Color, type Material, Mesh, type Object3D, SkinnedMesh, Vector4 } from "three";

/** The parts, as the service names them, with the joint at which each begins. */
const PARTS = { legs: "HumanoidRoot", spine: "vl5", l_arm: "l_shoulder", r_arm: "r_shoulder" };
const FIRST_JOINTS = Object.values(PARTS);
const COLOUR = new Color("#ff7a1a");
const STRENGTH = 0.55;

/** Each vertex holds its share in each part, so a change of parts sets only one uniform. */
export class Tint {
  private readonly strengths = { value: new Vector4() };

  /** `jointsAbove` names the joints that carry a node, the nearest first. */
  constructor(figure: Object3D, jointsAbove: (node: Object3D) => string[]) {
    const partOf = (node: Object3D) => {
      const parts = jointsAbove(node).map((joint) => FIRST_JOINTS.indexOf(joint));
      return parts.find((part) => part >= 0) ?? 0;
    };
    figure.traverse((mesh) => {
      if (!(mesh instanceof Mesh)) return;
      mesh.geometry.setAttribute("shares", sharesOf(mesh, partOf));
      for (const material of [mesh.material].flat()) this.teach(material);
    });
  }

  show(parts: string[]): void {
    this.strengths.value.fromArray(Object.keys(PARTS).map((part) => (parts.includes(part) ? STRENGTH : 0)));
  }

  private teach(material: Material): void {
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, { strengths: this.strengths, tintColour: { value: COLOUR } });
      shader.vertexShader = shader.vertexShader.replace(
        "void main() {",
        "attribute vec4 shares; uniform vec4 strengths; varying float tint;\n$& tint = dot(shares, strengths);",
      );
      shader.fragmentShader = shader.fragmentShader
        .replace("void main() {", "uniform vec3 tintColour; varying float tint;\n$&")
        .replace("#include <color_fragment>", "$&\ndiffuseColor.rgb = mix(diffuseColor.rgb, tintColour, tint);");
    };
    material.needsUpdate = true;
  }
}

function sharesOf(mesh: Mesh, partOf: (node: Object3D) => number): BufferAttribute {
  const { position, skinIndex, skinWeight } = mesh.geometry.attributes;
  const shares = new BufferAttribute(new Float32Array(4 * (position?.count ?? 0)), 4);
  const [own, parts] = [partOf(mesh), mesh instanceof SkinnedMesh ? mesh.skeleton.bones.map(partOf) : []];
  for (let vertex = 0; vertex < shares.count; vertex++) {
    for (let slot = 0; slot < 4; slot++) {
      const part = parts[skinIndex?.getComponent(vertex, slot) ?? 0] ?? own;
      const weight = skinWeight?.getComponent(vertex, slot) ?? 0.25;
      shares.setComponent(vertex, part, shares.getComponent(vertex, part) + weight);
    }
  }
  return shares;
}
