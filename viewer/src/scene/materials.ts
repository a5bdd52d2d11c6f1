/** Adding to what an avatar's own materials draw. */

import {
  BufferAttribute,
  type Material,
  type Mesh,
  type Object3D,
  SkinnedMesh,
  type WebGLProgramParametersWithUniforms,
} from "three";

export type Shader = WebGLProgramParametersWithUniforms;

/** Edits the shaders of these meshes, after any earlier edit. `name` tells their programs from others. */
export function extendShaders(meshes: Mesh[], name: string, edit: (shader: Shader) => void): void {
  for (const material of new Set<Material>(meshes.flatMap((mesh) => mesh.material))) {
    const [earlier, key] = [material.onBeforeCompile, material.customProgramCacheKey()];
    material.onBeforeCompile = (shader, renderer) => {
      earlier.call(material, shader, renderer);
      edit(shader);
    };
    material.customProgramCacheKey = () => `${key} ${name}`;
    material.needsUpdate = true;
  }
}

/** Each vertex's share in four parts of the body, by its skin weights. `partOf` gives a node's, from 0 to 3. */
export function sharesOf(mesh: Mesh, partOf: (node: Object3D) => number): BufferAttribute {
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
