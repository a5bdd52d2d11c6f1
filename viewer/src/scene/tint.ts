/** Colours the parts of a figure that physics is moving. */

import { Color, type Mesh, type Object3D, Vector4 } from "three";
import { extendShaders, type Shader, sharesOf } from "./materials.ts";

/** The parts, as the service names them, with the joint at which each begins. */
const PARTS = { legs: "HumanoidRoot", spine: "vl5", l_arm: "l_shoulder", r_arm: "r_shoulder" };
const FIRST_JOINTS = Object.values(PARTS);
const COLOUR = new Color("#ff7a1a");
const STRENGTH = 0.55;

/** Each vertex holds its share in each part, so a change of parts sets only one uniform. */
export class Tint {
  private readonly strengths = { value: new Vector4() };

  /** `jointsAbove` names the joints that carry a node, the nearest first. */
  constructor(meshes: Mesh[], jointsAbove: (node: Object3D) => string[]) {
    const partOf = (node: Object3D) => {
      const parts = jointsAbove(node).map((joint) => FIRST_JOINTS.indexOf(joint));
      return parts.find((part) => part >= 0) ?? 0;
    };
    for (const mesh of meshes) mesh.geometry.setAttribute("shares", sharesOf(mesh, partOf));
    extendShaders(meshes, "tint", (shader) => this.edit(shader));
  }

  show(parts: string[]): void {
    this.strengths.value.fromArray(Object.keys(PARTS).map((part) => (parts.includes(part) ? STRENGTH : 0)));
  }

  private edit(shader: Shader): void {
    Object.assign(shader.uniforms, { strengths: this.strengths, tintColour: { value: COLOUR } });
    shader.vertexShader = shader.vertexShader.replace(
      "void main() {",
      "attribute vec4 shares; uniform vec4 strengths; varying float tint;\n$& tint = dot(shares, strengths);",
    );
    shader.fragmentShader = shader.fragmentShader
      .replace("void main() {", "uniform vec3 tintColour; varying float tint;\n$&")
      .replace("#include <color_fragment>", "$&\ndiffuseColor.rgb = mix(diffuseColor.rgb, tintColour, tint);");
  }
}
