/** Lays a picture on an avatar's face: projected from the front of the head, and warped so that the features meet. */

import { BufferAttribute, LinearFilter, Matrix4, SRGBColorSpace, Texture, Vector2 } from "three";
import { extendShaders, type Shader } from "../scene/materials.ts";
import { PICTURE_LANDMARKS, PICTURE_OUTLINE } from "../service/messages.ts";
import { align } from "./alignment.ts";
import type { FacePicture } from "./decoder.ts";
import { locate, type SurfacePoint } from "./depth.ts";
import { type Face, type Features, findFace, HEAD_JOINT, type Head, vertexOf } from "./features.ts";
import { fitSpline, splineShader } from "./spline.ts";

/** The picture fades in between these distances from its outline, in face space. */
const SOFT_EDGE = { from: 0.02, to: 0.3 };

/** A function of that name: how far a point is inside the polygon of an array's first corners; negative outside. */
const insideShader = (name: string, corners: string, count: number) => `
  float ${name}(vec2 point) {
    float square = 1e6, side = -1.0;
    for (int i = 0; i < ${count}; i++) {
      vec2 from = ${corners}[i], to = ${corners}[(i + 1) % ${count}], edge = to - from, way = point - from;
      vec2 off = way - edge * clamp(dot(way, edge) / (dot(edge, edge) + 1e-12), 0.0, 1.0);
      square = min(square, dot(off, off));
      if ((from.y > point.y) != (to.y > point.y) && way.x < edge.x * way.y / edge.y) side = -side;
    }
    return side * sqrt(square);
  }`;

const VARYINGS = "varying vec3 facePoint, faceCamera; varying vec2 inRegion;";
const DECLARATIONS = `${VARYINGS}
  uniform sampler2D picture;
  uniform float pictureShown, mouthShown, lipsDepth;
  uniform vec2 lips[8];
  ${splineShader(PICTURE_LANDMARKS.length)}
  ${insideShader("insideOutline", "splinePoints", PICTURE_OUTLINE.length)}
  ${insideShader("insideLips", "lips", 8)}`;
/**
 * The picture has its own light and shade; the avatar's would show its own lids and nose through it. The inside of the
 * mouth is painted as if it were level with the lips, or teeth and tongue would break the picture up from the side.
 */
const PAINT = `
  if (pictureShown * (inRegion.x + inRegion.y) > 0.0) {
    vec3 toCamera = faceCamera - facePoint;
    vec2 atLips = facePoint.xy + toCamera.xy * max(lipsDepth - facePoint.z, 0.0) / max(toCamera.z, 0.01);
    float inMouth = inRegion.y * (1.0 - inRegion.x) * mouthShown * smoothstep(-0.2, -0.1, insideLips(atLips));
    vec2 point = mix(facePoint.xy, atLips, inMouth);
    float cover = inMouth + inRegion.x * smoothstep(${SOFT_EDGE.from}, ${SOFT_EDGE.to}, insideOutline(point));
    outgoingLight = mix(outgoingLight, textureLod(picture, spline(point), 0.0).rgb, clamp(cover, 0.0, 1.0));
  }`;

export class FaceProjection {
  private readonly head: Head;
  private readonly face?: Face;
  private readonly uniforms = {
    toFace: { value: new Matrix4() },
    picture: { value: null as Texture | null },
    pictureShown: { value: 0 },
    mouthShown: { value: 0 },
    lipsDepth: { value: 0 },
    lips: { value: new Float32Array(2 * 8) },
    splinePoints: { value: new Float32Array(2 * PICTURE_LANDMARKS.length) },
    splineWeights: { value: new Float32Array(2 * (PICTURE_LANDMARKS.length + 3)) },
  };

  /** It leaves the figure in some rest pose. */
  constructor(head: Head) {
    this.head = head;
    this.face = findFace(head);
    if (!this.face) return;
    this.uniforms.lipsDepth.value = this.face.features.upperLip[0].position.z;
    for (const [mesh, values] of this.face.regions)
      mesh.geometry.setAttribute("region", new BufferAttribute(values, 2));
    extendShaders([...this.face.regions.keys()], "picture", (shader) => this.edit(shader));
  }

  /** After each new pose. With none, the last picture is freed. */
  show(picture: FacePicture | undefined): void {
    const { face, head, uniforms } = this;
    if (!face) return;
    if (uniforms.picture.value?.image !== picture?.image) {
      uniforms.picture.value?.dispose();
      uniforms.picture.value = picture ? textureOf(picture.image) : null;
    }
    uniforms.pictureShown.value = 0;
    if (!picture) return;

    head.object.updateMatrixWorld();
    const toFace = uniforms.toFace.value.multiplyMatrices(face.fromHead, head.jointMatrix(HEAD_JOINT).invert());
    const avatar = mapFeatures(face.features, (point) =>
      new Vector2().copy(locate(point, vertexOf).applyMatrix4(toFace)),
    );
    const { image, landmarks } = picture;
    const { places, sources, mouthShown } = align(landmarks, image.height / image.width, avatar);
    const weights = fitSpline(places, sources);
    if (!weights.every(Number.isFinite)) return;
    const lips = [avatar.corners[0], ...avatar.upperLip, avatar.corners[1], ...avatar.lowerLip.toReversed()];
    uniforms.lips.value.set(lips.flatMap((point) => [...point]));
    uniforms.splinePoints.value.set(places.flatMap((point) => [...point]));
    uniforms.splineWeights.value.set(weights);
    uniforms.mouthShown.value = mouthShown;
    uniforms.pictureShown.value = 1;
  }

  private edit(shader: Shader): void {
    Object.assign(shader.uniforms, this.uniforms);
    shader.vertexShader = shader.vertexShader
      .replace("void main() {", `attribute vec2 region; uniform mat4 toFace; ${VARYINGS}\n$&`)
      .replace(
        "#include <project_vertex>",
        `$&
        inRegion = region;
        facePoint = (toFace * modelMatrix * vec4(transformed, 1.0)).xyz;
        faceCamera = (toFace * vec4(cameraPosition, 1.0)).xyz;`,
      );
    shader.fragmentShader = shader.fragmentShader
      .replace("void main() {", `${DECLARATIONS}\n$&`)
      .replace("#include <opaque_fragment>", `${PAINT}\n$&`);
  }
}

function textureOf(image: ImageBitmap): Texture {
  const options = { colorSpace: SRGBColorSpace, minFilter: LinearFilter, generateMipmaps: false, flipY: false };
  return Object.assign(new Texture(image), options, { needsUpdate: true });
}

function mapFeatures(features: Features<SurfacePoint>, place: (point: SurfacePoint) => Vector2): Features<Vector2> {
  const { nose, chin, corners, upperLip, lowerLip } = features;
  return {
    nose: place(nose),
    chin: place(chin),
    corners: [place(corners[0]), place(corners[1])],
    upperLip: [place(upperLip[0]), place(upperLip[1]), place(upperLip[2])],
    lowerLip: [place(lowerLip[0]), place(lowerLip[1]), place(lowerLip[2])],
  };
}
