// Puts what the webcam needs of MediaPipe Holistic into dist/. The large files are gzipped, and served that way.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const FOLDER = "node_modules/@mediapipe/holistic";
const LOADER = "holistic_solution_packed_assets_loader.js";
const MODELS = "holistic_solution_packed_assets.data";
/** Holistic finds hands from the pose, and we ask for the face model that has irises. */
const UNUSED = /\/(palm_detection_\w+|face_landmark)\.tflite$/;

/** Returns the notice for the list of licences. */
export function copyHolistic() {
  const read = (name) => readFileSync(`${FOLDER}/${name}`);
  const compress = (name, data = read(name)) => writeFileSync(`dist/${name}.gz`, gzipSync(data));
  for (const name of ["holistic.js", "holistic.binarypb", "holistic_solution_simd_wasm_bin.js", LOADER]) {
    copyFileSync(`${FOLDER}/${name}`, `dist/${name}`);
  }
  compress("holistic_solution_simd_wasm_bin.wasm");
  compress("pose_landmark_lite.tflite");
  // Zeros take no room once compressed, and keep the offsets that the loader has.
  const [models, files] = [read(MODELS), JSON.parse(String(read(LOADER)).match(/"files": (\[.*?\])/)[1])];
  for (const { filename, start, end } of files) if (UNUSED.test(filename)) models.fill(0, start, end);
  compress(MODELS, models);
  // The package names its licence, and has no copy of it. Swagger's is the same text.
  const apache = readFileSync("node_modules/swagger-ui-dist/LICENSE", "utf8");
  return `@mediapipe/holistic, by Google: holistic* and pose_landmark*. In ${MODELS}, three unused models are blanked.\n\n${apache}`;
}
