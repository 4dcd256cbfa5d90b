// Rebuilds frontend/static/vendor/ from the packages pinned in package.json, so that running Lifeserver needs no Node.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";

const VENDOR = "frontend/static/vendor";

/** The files that are copied, unchanged, from each package. */
const FILES = {
  "@fontsource-variable/inter": ["files/inter-latin-wght-normal.woff2"],
  "@preact/signals": ["dist/signals.module.js"],
  "@preact/signals-core": ["dist/signals-core.module.js"],
  htm: ["dist/htm.module.js"],
  "lucide-static": [],
  partysocket: ["dist/ws.js"],
  preact: ["dist/preact.module.js", "hooks/dist/hooks.module.js"],
  tinykeys: ["dist/tinykeys.module.js"],
  uplot: ["dist/uPlot.esm.js", "dist/uPlot.min.css"],
};

function symbol(name) {
  const svg = readFileSync(`node_modules/lucide-static/icons/${name}.svg`, "utf8");
  const shapes = svg.match(/<svg[^>]*>(.*)<\/svg>/s)[1].replace(/\n\s*/g, "");
  return `<symbol id="${name}" viewBox="0 0 24 24">${shapes}</symbol>\n`;
}

rmSync(VENDOR, { recursive: true, force: true });
for (const [name, files] of Object.entries(FILES)) {
  const licences = readdirSync(`node_modules/${name}`).filter((file) => file.startsWith("LICENSE"));
  for (const file of [...files, ...licences]) {
    cpSync(`node_modules/${name}/${file}`, `${VENDOR}/${basename(name)}/${basename(file)}`);
  }
}

const icons = new Set(readFileSync("scripts/icons.txt", "utf8").trim().split(/\s+/));
const sprite = `<svg xmlns="http://www.w3.org/2000/svg">\n${[...icons].map(symbol).join("")}</svg>\n`;
writeFileSync(`${VENDOR}/lucide-static/icons.svg`, sprite);
