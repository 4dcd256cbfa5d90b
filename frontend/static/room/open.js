/** The page behind a self-contained link: has the API read the pattern in the fragment, and opens it in a new room. */

/** @import { Rule } from "../life/engine/rules.js" */
import { needsEdges } from "../life/engine/rules.js";
import { api, ensurePerson } from "../shared/api.js";
import { tableIn } from "../shared/rule-files.js";
import { fileIn } from "./exchange/fragment.js";
import { boardSizeFor, configurationFor, runnable } from "./exchange/reading.js";

const LONGEST_ROOM_NAME = 80;

/** The plane, or if its rule cannot run there, the middle of a torus. @param {{width: number, height: number, definition: Rule}} pattern */
function boardFor(pattern) {
  if (!needsEdges(pattern.definition)) return { x: 0, y: 0, topology: "infinite" };
  const { width, height } = boardSizeFor(pattern);
  return { x: (width - pattern.width) >> 1, y: (height - pattern.height) >> 1, width, height, topology: "torus" };
}

async function open() {
  const file = fileIn(location.hash);
  await ensurePerson();
  const found = await api("POST", "evolve/", { body: file, query: { generations: 0 } });
  const [grid, rule] = [runnable(found.grid, found.space), tableIn(found.rle ?? "") || found.rule];
  const { x, y, ...shape } = grid
    ? { x: grid.x, y: grid.y, ...configurationFor(rule, grid) }
    : { rule, ...boardFor(found) };
  const name = found.name.slice(0, LONGEST_ROOM_NAME) || undefined;
  const { slug } = await api("POST", "rooms/", { body: { ...shape, name } });
  await api("POST", `rooms/${slug}/commands/`, { body: { type: "stamp", rle: found.rle, x, y } });
  location.replace(`/r/${slug}`);
}

addEventListener("hashchange", () => location.reload());

open().catch((error) => {
  const [heading, reason] = document.querySelectorAll("#opening > :is(h1, p)");
  heading.textContent = "This pattern cannot be opened";
  reason.textContent = error.message;
});
