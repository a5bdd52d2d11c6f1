// Bundles src/ into dist/, with the licences of the packages that end up in it.
import { copyFileSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { copyHolistic } from "./holistic.mjs";

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: {
    main: "src/main.ts",
    docs: "src/docs.ts",
    style: "src/styles/index.css",
    ...Object.fromEntries(globSync("src/**/*.{worker,worklet}.ts").map((path) => [basename(path).split(".")[0], path])),
  },
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  metafile: true,
});

const swagger = "node_modules/swagger-ui-dist";
for (const name of ["swagger-ui-bundle.js", "swagger-ui-bundle.js.LICENSE.txt", "swagger-ui.css"]) {
  copyFileSync(`${swagger}/${name}`, `dist/${name}`);
}

const folders = Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
const licences = [...new Set([...folders, swagger])].map(
  (folder) => `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/LICENSE`, "utf8")}`,
);
writeFileSync("dist/licences.txt", [...licences, copyHolistic()].join("\n\n"));
copyFileSync("src/docs.html", "dist/docs.html");
copyFileSync("src/icon.svg", "dist/icon.svg");
// Written last and afresh, because make takes its date for the bundle's.
writeFileSync("dist/index.html", readFileSync("src/index.html"));
