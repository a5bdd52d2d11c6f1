// TalkingHead's side of benchmarks/peers.py. Arguments: an avatar's file, the number of characters, and the script.
// For each number on its input, it animates them all for that many frames, and prints the CPU time that took [µs].

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { TalkingHead } from "@met4citizen/talkinghead";
import { LipsyncEn } from "@met4citizen/talkinghead/modules/lipsync-en.mjs";
import { Object3D, Vector3 } from "three";
import { advanceClock } from "./browser.mjs";

const [avatar, count, script] = [process.argv[2], Number(process.argv[3]), JSON.parse(process.argv[4])];
const FRAME = 1000 / script.fps;
/** One for each gesture of the script, and whether it is for the right hand. */
const GESTURES = [
  ["handup", true],
  ["side", false],
  ["ok", true],
  ["shrug", false],
  ["index", false],
];
/** One for each gaze of the script [m]. */
const TARGETS = [new Vector3(0, 1.6, 2), new Vector3(1, 1, 1)];
/** What has to move, and its least range: a viseme's weight; a wrist's height [m]; a turn [rad]. */
const MOTIONS = {
  lips: { least: 0.2, read: strongestViseme },
  "left arm": { least: 0.25, read: (head) => height(head, "LeftHand") },
  "right arm": { least: 0.25, read: (head) => height(head, "RightHand") },
  head: { least: 0.03, read: (head) => head.objectHead.rotation.y },
};
const FRAMES_BETWEEN_SAMPLES = 10;

function strongestViseme(head) {
  const mesh = head.morphs.find((each) => "viseme_aa" in each.morphTargetDictionary);
  const visemes = Object.entries(mesh.morphTargetDictionary).filter(([name]) => name.startsWith("viseme_"));
  return Math.max(...visemes.map(([, index]) => mesh.morphTargetInfluences[index]));
}

function height(head, bone) {
  return new Vector3().setFromMatrixPosition(head.armature.getObjectByName(bone).matrixWorld).y;
}

async function load(url) {
  const head = new TalkingHead(null, { avatarOnly: true, modelFPS: script.fps, lipsyncLang: "en", lipsyncModules: [] });
  head.lipsync.en = new LipsyncEn(); // It would import this in the background, with no way to wait for it.
  head.speakTo = new Object3D();
  await head.showAvatar({ url, body: "F" });
  return head;
}

function queueSentence(head) {
  const gestures = script.gestures.map(({ start, ready, relax }, index) => {
    const [name, right] = GESTURES[index];
    return { start, play: () => head.playGesture(name, (relax - start) / 1000, right, ready - start) };
  });
  const gazes = script.gazes.map(({ start, ready, relax }, index) => ({
    start,
    play() {
      head.speakTo.position.copy(TARGETS[index]);
      head.lookAtCamera(relax - ready);
    },
  }));
  const cues = [...gestures, ...gazes];
  const sentence = {
    audio: { duration: script.words.at(-1).end / 1000 },
    words: script.words.map((word) => word.text),
    wtimes: script.words.map((word) => word.start),
    wdurations: script.words.map((word) => word.end - word.start),
    markers: cues.map((cue) => cue.play),
    mtimes: cues.map((cue) => cue.start),
  };
  // Raw, so that it adds no gesture, gaze or pause to those of the script.
  head.speakAudio(sentence, { isRaw: true });
}

function cpuTime() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** The CPU time of one frame of all heads [µs]. */
function step(heads) {
  const began = cpuTime();
  advanceClock(FRAME);
  for (const head of heads) head.animate(FRAME);
  return cpuTime() - began;
}

/** A figure for characters that stand still would mean nothing. */
function checkMotion(samples) {
  for (const [part, { least }] of Object.entries(MOTIONS)) {
    for (const ofHead of samples) {
      const values = ofHead.map((sample) => sample[part]);
      const range = Math.max(...values) - Math.min(...values);
      if (!(range >= least)) throw new Error(`TalkingHead moved its ${part} by ${range}, which is less than ${least}`);
    }
  }
}

function sample(head) {
  return Object.fromEntries(Object.entries(MOTIONS).map(([part, { read }]) => [part, read(head)]));
}

const url = URL.createObjectURL(new Blob([readFileSync(avatar)]));
const heads = [];
while (heads.length < count) heads.push(await load(url));
const samples = heads.map(() => []);
console.log("ready");

let frame = 0;
for await (const line of createInterface({ input: process.stdin })) {
  let spent = 0;
  for (const end = frame + Number(line); frame < end; frame++) {
    heads.forEach((head, index) => {
      if (frame % script.frames === Math.floor((index * script.frames) / count)) queueSentence(head);
      // From the second sentence on, so that neither the first pose nor the warm-up passes for motion.
      if (frame >= script.frames && frame % FRAMES_BETWEEN_SAMPLES === 0) samples[index].push(sample(head));
    });
    spent += step(heads);
  }
  console.log(spent);
}
checkMotion(samples);
