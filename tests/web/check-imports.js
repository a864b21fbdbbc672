// Fails if the web app has an import cycle, or if a layer imports from a higher one. Run by `npm run lint`.

import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

const APP = new URL("../../src/web/", import.meta.url);

// Lowest first. The files at the top of src/web are above them all.
const LAYERS = ["../../clients/javascript/", "core/", "ui/", "features/", ""];
const layerOf = (file) => LAYERS.findIndex((folder) => file.startsWith(folder));

const ANY_IMPORT = /(?:from |import ?\(?)"(\.[^"]+)"/g;
// Without JSDoc's imports of types, which do not exist at run time.
const RUNTIME_IMPORT = /^(?:import|export) (?:[^;"]+ from )?"(\.[^"]+)"/gm;

function importsOf(file, pattern) {
  const source = readFileSync(new URL(file, APP), "utf8");
  return [...source.matchAll(pattern)].map(([, path]) => posix.join(posix.dirname(file), path));
}

const files = readdirSync(APP, { recursive: true }).filter((file) => file.endsWith(".js"));
const problems = files.flatMap((file) =>
  importsOf(file, ANY_IMPORT)
    .filter((imported) => layerOf(imported) > layerOf(file))
    .map((imported) => `${file} imports ${imported}, which is in a higher layer`),
);

const checked = new Set();
function findCycles(file, importers) {
  if (importers.includes(file)) {
    problems.push(`Import cycle: ${[...importers.slice(importers.indexOf(file)), file].join(" -> ")}`);
  } else if (!checked.has(file)) {
    checked.add(file);
    for (const imported of importsOf(file, RUNTIME_IMPORT)) findCycles(imported, [...importers, file]);
  }
}
for (const file of files) findCycles(file, []);

for (const problem of problems) console.error(problem);
process.exitCode = problems.length ? 1 : 0;
