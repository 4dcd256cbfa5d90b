/** The teaching overlay: each cell's count of neighbours, and which cells are about to be born or die. */

/** @import { Cell } from "../../life/geometry.js" */
/** @import { Pen } from "../../life/view/pen.js" */
import { CENTRE, neighbourCount, neighbourhoodAt } from "../../life/engine/rules.js";
import { overlap, snapped, wrap } from "../../life/geometry.js";
import { bitmap, scene, table } from "../replica/client.js";
import { board } from "../session/state.js";

export const NEIGHBOURS_FROM_SCALE = 12;

/** The visible cells that are alive, have neighbours or will be born. @param {Pen["camera"]} camera */
export function forecast(camera) {
  const cells = bitmap.value;
  const box = scene.value && overlap(snapped(camera.box), scene.value.exact);
  if (!cells || !box) return [];
  const { width, height } = cells.box;
  const wraps = board.value?.topology === "torus";
  /** @param {number} x @param {number} y */
  const isAlive = (x, y) => (wraps ? cells.get(wrap(x, width), wrap(y, height)) : cells.get(x, y));
  /** @type {{cell: Cell, count: number, alive: boolean, lives: boolean}[]} */
  const found = [];
  for (let y = box.y; y < box.y + box.height; y++) {
    for (let x = box.x; x < box.x + box.width; x++) {
      const around = neighbourhoodAt(isAlive, x, y);
      const lives = table.value[around] === 1;
      if (around || lives)
        found.push({ cell: [x, y], count: neighbourCount(around), alive: (around & CENTRE) > 0, lives });
    }
  }
  return found;
}

/** Shape tells the two apart as well as colour: a ring for a birth, a whole square for a death. @param {Pen} pen */
export function drawNeighbours(pen) {
  const { context, camera, palette } = pen;
  if (camera.scale < NEIGHBOURS_FROM_SCALE) return;
  const cells = forecast(camera);
  const [born, dying, muted, font] = ["--born", "--dying", "--muted", "--font"].map(palette.colour);
  pen.fillCells(
    cells.filter(({ alive, lives }) => alive && !lives).map(({ cell }) => cell),
    dying,
  );
  Object.assign(context, {
    textAlign: "center",
    textBaseline: "middle",
    strokeStyle: born,
    lineWidth: camera.scale / 12,
  });
  context.font = `600 ${Math.round(camera.scale * 0.56)}px ${font}`;
  for (const { cell, count, alive, lives } of cells) {
    const [left, top] = camera.toScreen(cell[0] + 0.5, cell[1] + 0.5);
    if (lives && !alive) {
      context.beginPath();
      context.arc(left, top, camera.scale * 0.42, 0, 2 * Math.PI);
      context.stroke();
    }
    context.fillStyle = alive ? palette.background : lives ? born : muted;
    context.fillText(String(count), left, top + camera.scale * 0.03);
  }
}
