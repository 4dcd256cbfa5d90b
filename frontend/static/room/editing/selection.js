/** What can be done with a selected box. */

/** @import { Box } from "../../life/geometry.js" */
import { encloses, overlap } from "../../life/geometry.js";
import { encodeRle } from "../../life/rle.js";
import { api } from "../../shared/api.js";
import { regionFile } from "../exchange/exporting.js";
import { readPattern } from "../exchange/reading.js";
import { cellsWithin, onResize } from "../replica/client.js";
import { command } from "../session/connection.js";
import { uniqueId } from "../session/outbox.js";
import { board, edges, slug } from "../session/state.js";
import { float } from "./stamp.js";
import { selection } from "./state.js";

const LARGEST_LOCAL_AREA = 512 * 512; // listing more cells than this would hold up the page

/** A run of nudges is undone as one. */
let gesture = uniqueId();

/** @param {Box | null} box */
export function selectBox(box) {
  selection.value = box && edges.value ? overlap(box, edges.value) : box;
  gesture = uniqueId();
}

onResize(() => selectBox(null)); // its cells may have moved

/** @param {number} dx @param {number} dy */
export async function moveSelection(dx, dy) {
  const box = selection.value;
  if (!box || (!dx && !dy)) return;
  const moved = { ...box, x: box.x + dx, y: box.y + dy };
  // Cells that cross the edge of a torus come out on its far side, where no one box can follow them.
  selection.value = !edges.value || encloses(edges.value, moved) ? moved : null;
  if (!(await command({ type: "move", box, dx, dy, gesture }))) selection.value = box;
}

/** The cells that the person sees in a box, if we hold them all and they are few. @param {Box} box */
export function visibleRle(box) {
  const cells = box.width * box.height <= LARGEST_LOCAL_AREA ? cellsWithin(box) : null;
  return cells && board.value && encodeRle(cells, board.value.rule);
}

/** A box as the server has it: RLE, or macrocell if it is too large for that. @param {Box} box
 * @returns {Promise<{x: number, y: number, text: string}>} */
export async function fetchRegion(box) {
  const { x, y, rle } = await api("GET", `rooms/${slug}/board/`, { query: { ...box } });
  return { x, y, text: rle ?? (await regionFile(box, "mc")) };
}

/** Turn the selected cells into a floating stamp. They stay on the board until it is put down. */
export async function liftSelection() {
  const lifted = selection.value;
  if (!lifted) return;
  const { x, y, text } = await fetchRegion(lifted);
  float({ ...(await readPattern(text)), name: "Selection" }, { x, y, lifted, follows: false });
}
