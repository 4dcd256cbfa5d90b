import assert from "node:assert/strict";
import test from "node:test";
import { OLDEST } from "../../frontend/static/life/engine/ages.js";
import { Board } from "../../frontend/static/life/engine/board.js";
import { LIFE } from "../../frontend/static/life/engine/rules.js";
import { Sandbox } from "../../frontend/static/life/engine/sandbox.js";
import { sceneOf } from "../../frontend/static/life/engine/scene.js";
import { shifted } from "../../frontend/static/life/geometry.js";
import { decodeRle, encodeRle } from "../../frontend/static/life/rle.js";
import { Camera } from "../../frontend/static/life/view/camera.js";

const GLIDER = "bo$2bo$3o!";

test("RLE is cropped to its cells, and skips empty rows in one run", () => {
  const cells = shifted(decodeRle("#N two blobs\nx = 12, y = 4, rule = B3/S23\nb2o3$o10bo!"), -7, 40);
  assert.equal(encodeRle(cells.reverse(), "B3/S23"), "x = 12, y = 4, rule = B3/S23\nb2o3$o10bo!\n");
});

test("long RLE is folded, and reads back the same", () => {
  const cells = Array.from({ length: 200 }, (_, index) => [index * 12, 0]);
  const rle = encodeRle(cells, "B3/S23");
  assert.ok(rle.split("\n").every((line) => line.length <= 70));
  assert.deepEqual(decodeRle(rle), cells);
});

test("a sandbox grows, so that a glider flies on past its first edge", () => {
  const sandbox = new Sandbox({ rle: GLIDER });
  while (sandbox.generation < 1200) sandbox.step();
  assert.deepEqual(sandbox.board.cells(), shifted(decodeRle(GLIDER), 300, 300));
  assert.equal(sandbox.clipped, false);
});

test("a sandbox that can grow no further says so", () => {
  const sandbox = new Sandbox({ rle: "bo2bo$o$o3bo$4o!" });
  while (sandbox.generation < 2200) sandbox.step();
  assert.equal(sandbox.clipped, true);
});

test("ages count the generations since a cell changed, and stop at the oldest", () => {
  const board = new Board({ x: 0, y: 0, width: 9, height: 9 }, { table: LIFE });
  board.keepAges(true);
  for (const [x, y] of [...decodeRle("4$3b3o!"), [0, 8]]) board.set(x, y, true);
  const ageAt = (x, y) => board.ages.digits.reduce((age, digit, place) => age + (digit.get(x, y) << place), 0);
  for (let generation = 1; generation < 20; generation++) {
    board.step();
    const expected = [Math.min(generation, OLDEST), 0, Math.min(generation - 1, OLDEST), OLDEST];
    assert.deepEqual([ageAt(4, 4), ageAt(3, 4), ageAt(0, 8), ageAt(8, 0)], expected);
  }
});

test("a running board and its scenes go on using the same buffers", () => {
  const board = new Board({ x: 0, y: 0, width: 64, height: 64 }, { table: LIFE });
  const [words, { buffer }] = [board.words, sceneOf(board, null)];
  board.step();
  board.step();
  assert.equal(board.words, words);
  assert.equal(sceneOf(board, buffer).buffer, buffer);
});

test("zooming keeps the cell under the pointer, also far from the origin", () => {
  const camera = new Camera({ x: 1e12, y: -1e12, scale: 10, width: 800, height: 600 });
  assert.deepEqual(camera.zoomed(3.7, 125, 455).cellAt(125, 455), camera.cellAt(125, 455));
});
