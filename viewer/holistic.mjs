// Puts what the webcam needs of MediaPipe Holistic into dist/. The large files are gzipped, and served that way.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { constants, gzipSync } from "node:zlib";

const FOLDER = "node_modules/@mediapipe/holistic";
const LOADER = "holistic_solution_packed_assets_loader.js";
const CODE = "holistic_solution_simd_wasm_bin.wasm";
const POSE_MODEL = "pose_landmark_lite.tflite";
const MODELS = "holistic_solution_packed_assets.data";
/** Holistic finds hands from the pose, and we ask for the face model that has irises. */
const UNUSED = /\/(palm_detection_\w+|face_landmark)\.tflite$/;

/** All even bytes and then all odd ones, which the tracker undoes. Floats of 16 bits compress better so. */
function writeModels(name, data) {
  const [planes, half] = [Buffer.alloc(data.length), Math.ceil(data.length / 2)];
  for (let at = 0; at < data.length; at++) planes[(at >> 1) + (at & 1) * half] = data[at];
  writeFileSync(`dist/${name}.planes.gz`, gzipSync(planes, { strategy: constants.Z_FILTERED }));
}

/** Returns the notice for the list of licences. */
export function copyHolistic() {
  const read = (name) => readFileSync(`${FOLDER}/${name}`);
  for (const name of ["holistic.js", "holistic.binarypb", "holistic_solution_simd_wasm_bin.js", LOADER]) {
    copyFileSync(`${FOLDER}/${name}`, `dist/${name}`);
  }
  writeFileSync(`dist/${CODE}.gz`, gzipSync(read(CODE)));
  writeModels(POSE_MODEL, read(POSE_MODEL));
  // Zeros take no room once compressed, and keep the offsets that the loader has.
  const [models, files] = [read(MODELS), JSON.parse(String(read(LOADER)).match(/"files": (\[.*?\])/)[1])];
  for (const { filename, start, end } of files) if (UNUSED.test(filename)) models.fill(0, start, end);
  writeModels(MODELS, models);
  // The package names its licence, and has no copy of it. Swagger's is the same text.
  const apache = readFileSync("node_modules/swagger-ui-dist/LICENSE", "utf8");
  const changes = `The models' bytes are reordered, and three unused ones in ${MODELS} are blanked.`;
  return `@mediapipe/holistic, by Google: the files holistic* and pose_landmark*\n${changes}\n\n${apache}`;
}
