// Opens exported files with other people's programs, and prints what those find as one line of JSON.
// The argument is a JSON list of jobs: {file, times?, nodes?, model?}.
import { readFileSync } from "node:fs";
import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { createVRMAnimationClip, VRMAnimationLoaderPlugin } from "@pixiv/three-vrm-animation";
import validator from "gltf-validator";
import { AnimationMixer, Euler, Group, LoopOnce, Quaternion, Vector3 } from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import webvtt from "webvtt-parser";

const bytes = (file) => new Uint8Array(readFileSync(file));
const place = (node) => node.getWorldPosition(new Vector3()).toArray();

function load(file, Plugin) {
  // Node cannot decode images.
  const loader = new GLTFLoader().register(() => ({ name: "no textures", loadTexture: async () => null }));
  if (Plugin) loader.register((parser) => new Plugin(parser));
  return loader.parseAsync(bytes(file).buffer, "");
}

function play(root, clip, times, look) {
  const mixer = new AnimationMixer(root);
  const action = mixer.clipAction(clip).setLoop(LoopOnce).play();
  action.clampWhenFinished = true;
  const frames = times.map((time) => {
    mixer.setTime(time);
    return look();
  });
  return { duration: clip.duration, frames };
}

async function errorsOf(file) {
  const { issues } = await validator.validateBytes(bytes(file), { maxIssues: 0 });
  return issues.messages.filter(({ severity }) => severity === 0);
}

const readers = {
  async glb({ file, times, nodes }) {
    const { scene, animations, parser } = await load(file);
    const wrists = await Promise.all(nodes.map((index) => parser.getDependency("node", index)));
    const look = () => {
      const face = {};
      scene.traverse(({ morphTargetDictionary = {}, morphTargetInfluences }) => {
        for (const [name, index] of Object.entries(morphTargetDictionary)) face[name] = morphTargetInfluences[index];
      });
      return { wrists: wrists.map(place), face };
    };
    return { errors: await errorsOf(file), ...play(scene, animations[0], times, look) };
  },

  async vrma({ file, times, model }) {
    const { vrm } = (await load(model, VRMLoaderPlugin)).userData;
    const [animation] = (await load(file, VRMAnimationLoaderPlugin)).userData.vrmAnimations;
    const look = () => {
      vrm.update(0);
      const wrists = ["leftHand", "rightHand"].map((bone) => place(vrm.humanoid.getRawBoneNode(bone)));
      const face = Object.fromEntries(vrm.expressionManager.expressions.map((e) => [e.expressionName, e.weight]));
      const gaze = new Quaternion().setFromEuler(vrm.lookAt.getEuler(new Euler()));
      return { wrists, face, gaze: gaze.toArray() };
    };
    return { errors: await errorsOf(file), ...play(vrm.scene, createVRMAnimationClip(animation, vrm), times, look) };
  },

  bvh({ file, times }) {
    const { skeleton, clip } = new BVHLoader().parse(readFileSync(file, "utf8"));
    const root = new Group().add(skeleton.bones[0]);
    root.scale.setScalar(0.01);
    const wrists = ["l_wrist", "r_wrist"].map((name) => skeleton.getBoneByName(name));
    return play(root, clip, times, () => ({ wrists: wrists.map(place) }));
  },

  vtt({ file }) {
    const entities = JSON.parse(readFileSync("node_modules/webvtt-parser/html-entities.json", "utf8"));
    const { cues, errors } = new webvtt.WebVTTParser(entities).parse(readFileSync(file, "utf8"), "subtitles");
    return { errors, cues: cues.map(({ startTime, endTime, tree }) => ({ startTime, endTime, parts: tree.children })) };
  },
};

const found = [];
for (const job of JSON.parse(process.argv[2])) found.push(await readers[job.file.split(".").at(-1)](job));
console.log(JSON.stringify(found, (key, value) => (key === "parent" ? undefined : value)));
