/** Bundles src/ for the Python package. With --check, fails if the bundle there is out of date. */

import { globSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const BUNDLE = "../workflow/linkcast/report/page_templates/run.js";
const LICENCES = "../workflow/linkcast/report/page_templates/licences.txt";

const { outputFiles, metafile } = await build({
  entryPoints: ["src/main.tsx"],
  bundle: true,
  minify: true,
  target: "es2022",
  legalComments: "none",
  banner: { js: "// Built from page/src by `make page`. licences.txt covers the libraries in it." },
  metafile: true,
  write: false,
});

function licence(folder: string): string {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const [file] = globSync(`${folder}/LICEN[CS]E*`);
  return `${name} ${version}\n\n${readFileSync(file, "utf8").replaceAll("\r", "").trim()}\n`;
}

const bundled = Object.keys(Object.values(metafile.outputs)[0].inputs);
const libraries = bundled.flatMap((path) => path.match(/.*node_modules\/(?:@.+?\/)?[^/]+/) ?? []);
const files = {
  [BUNDLE]: outputFiles[0].text,
  [LICENCES]: [...new Set(libraries)].sort().map(licence).join("\n\n"),
};
for (const [path, text] of Object.entries(files)) {
  if (!process.argv.includes("--check")) writeFileSync(path, text);
  else if (readFileSync(path, "utf8") !== text) throw new Error(`${path} is stale: run make page`);
}
