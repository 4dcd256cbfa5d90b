import assert from "node:assert/strict";
import test from "node:test";
import { inState } from "../../frontend/static/life/drawing.js";
import { OLDEST } from "../../frontend/static/life/engine/ages.js";
import { Bitmap } from "../../frontend/static/life/engine/bitmap.js";
import { Board } from "../../frontend/static/life/engine/board.js";
import { LIFE } from "../../frontend/static/life/engine/rules.js";
import { Sandbox } from "../../frontend/static/life/engine/sandbox.js";
import { sceneOf } from "../../frontend/static/life/engine/scene.js";
import { PLANE } from "../../frontend/static/life/engine/space.js";
import { boxAroundOnTorus, partsOf, shifted } from "../../frontend/static/life/geometry.js";
import { decodeRle, encodeRle } from "../../frontend/static/life/rle.js";
import { Camera } from "../../frontend/static/life/view/camera.js";
import { drawnBack } from "../../frontend/static/life/view/following.js";
import { shadeSquares } from "../../frontend/static/life/view/squares.js";
import { Replica } from "../../frontend/static/room/replica/replica.js";

const GLIDER = "bo$2bo$3o!";

test("RLE is cropped to its cells, and skips empty rows in one run", () => {
  const cells = shifted(decodeRle("#N two blobs\nx = 12, y = 4, rule = B3/S23\nb2o3$o10bo!").cells, -7, 40);
  assert.equal(encodeRle(inState(cells.reverse(), 1), "B3/S23", 2), "x = 12, y = 4, rule = B3/S23\nb2o3$o10bo!\n");
});

test("long RLE is folded, and reads back the same", () => {
  const cells = Array.from({ length: 200 }, (_, index) => [index * 12, 0]);
  const rle = encodeRle(inState(cells, 1), "B3/S23", 2);
  assert.ok(rle.split("\n").every((line) => line.length <= 70));
  assert.deepEqual(decodeRle(rle).cells, cells);
});

test("a sandbox grows, so that a glider flies on past its first edge", () => {
  const sandbox = new Sandbox({ rle: GLIDER });
  while (sandbox.generation < 1200) sandbox.step();
  assert.deepEqual(sandbox.board.planes.cells(), shifted(decodeRle(GLIDER).cells, 300, 300));
  assert.equal(sandbox.clipped, false);
});

test("a sandbox that can grow no further says so", () => {
  const sandbox = new Sandbox({ rle: "bo2bo$o$o3bo$4o!" });
  while (sandbox.generation < 2200) sandbox.step();
  assert.equal(sandbox.clipped, true);
});

test("ages count the generations since a cell changed, and stop at the oldest", () => {
  const board = new Board({ x: 0, y: 0, width: 9, height: 9 }, { rule: LIFE });
  board.keepAges(true);
  for (const [x, y] of [...decodeRle("4$3b3o!").cells, [0, 8]]) board.set(x, y, 1);
  const ageAt = (x, y) => board.ages.digits.reduce((age, digit, place) => age + (digit.get(x, y) << place), 0);
  for (let generation = 1; generation < 20; generation++) {
    board.step();
    const expected = [Math.min(generation, OLDEST), 0, Math.min(generation - 1, OLDEST), OLDEST];
    assert.deepEqual([ageAt(4, 4), ageAt(3, 4), ageAt(0, 8), ageAt(8, 0)], expected);
  }
});

test("a running board and its scenes go on using the same buffers", () => {
  const board = new Board({ x: 0, y: 0, width: 64, height: 64 }, { rule: LIFE });
  const [words, { buffer }] = [board.planes.words, sceneOf(board, null)];
  board.step();
  board.step();
  assert.equal(board.planes.words, words);
  assert.equal(sceneOf(board, buffer).buffer, buffer);
});

test("zooming keeps the cell under the pointer, also far from the origin", () => {
  const camera = new Camera({ x: 1e12, y: -1e12, scale: 10, width: 800, height: 600 });
  assert.deepEqual(camera.zoomed(3.7, 125, 455).cellAt(125, 455), camera.cellAt(125, 455));
});

test("a box that hangs over the corner of a torus lies in four parts, and on dead edges is cut short", () => {
  const [box, edges] = [
    { x: -1, y: 9, width: 3, height: 2 },
    { x: 0, y: 0, width: 10, height: 10 },
  ];
  const parts = (wraps) => partsOf(box, edges, wraps).map((part) => Object.values(part).join(" "));
  assert.deepEqual(parts(true), ["9 9 1 1 -10 0", "9 0 1 1 -10 10", "0 9 2 1 0 0", "0 0 2 1 0 10"]);
  assert.deepEqual(parts(false), ["0 9 2 1 0 0"]);
});

test("the box of cells on a torus hangs over an edge only if they straddle it", () => {
  const edges = { x: 0, y: 0, width: 10, height: 10 };
  assert.deepEqual(
    boxAroundOnTorus(
      [
        [9, 1],
        [0, 8],
        [1, 8],
      ],
      edges,
    ),
    { x: 9, y: 1, width: 3, height: 8 },
  );
});

test("in a far view a square is shaded by its columns in use, and nothing is drawn outside the view", () => {
  const cells = new Bitmap({ x: 0, y: 0, width: 150, height: 70 });
  for (let x = 0; x < 150; x++)
    for (let y = 0; y < 70; y++) cells.set(x, y, x >> 5 === 2 || (x * x + 7 * y) % 23 === 0);
  for (const shift of [1, 2, 3, 4, 5]) {
    const side = 2 ** shift;
    for (const [across, down] of [
      [3, 1],
      [Math.ceil(150 / side) - 1, Math.ceil(70 / side) - 1],
    ]) {
      const pitch = across + 2;
      const pixels = new Int32Array(pitch * (down + 1));
      const expected = pixels.map((_, at) => {
        const [column, row] = [at % pitch, Math.floor(at / pitch)];
        const square = { x: (column + 1) * side, y: (row + 1) * side, width: side, height: side };
        return column < across && row < down ? new Set(cells.cells(square).map(([x]) => x)).size : 0;
      });
      const shades = Int32Array.from({ length: side + 1 }, (_, used) => used);
      shadeSquares(
        cells,
        { x: side, y: side, width: across * side, height: down * side },
        shift,
        shades,
        pixels,
        pitch,
      );
      assert.deepEqual(pixels, expected);
    }
  }
});

test("a replica asks for a new scene after anything that shows, and not while it waits", () => {
  const key = { type: "key", x: 0, y: 0, width: 32, height: 8, shift: 0, generation: 0, margin: null, state: {} };
  const replica = new Replica({ ...key, definition: LIFE, space: PLANE, payload: new ArrayBuffer(32) });
  const changes = (action) => [replica.scene(null), action(), replica.hasChanged].at(-1);
  const step = { type: "step", generation: 2, patches: [{ generation: 0, on: [1, 1], off: [] }] };
  assert.ok(!changes(() => replica.receive(step)));
  assert.ok(
    changes(() => replica.replay(false)),
    "the patch",
  );
  assert.ok(!changes(() => replica.replay(false)));
  assert.ok(
    changes(() => replica.replay(true)),
    "a generation",
  );
  replica.replay(true);
  assert.ok(
    changes(() => replica.replay(false)),
    "the frame's end, which an edit's echo waits for",
  );
  assert.ok(
    changes(() => replica.keepAges(true)),
    "ages",
  );
  assert.ok(!changes(() => replica.keepAges(true)));
});

test("the next window of a running plane waits its turn for a spectator, who trails by more", () => {
  const state = { running: true, speed: 60 };
  const window = { type: "key", x: 0, y: 0, width: 32, height: 8, shift: 0, margin: 128, epoch: 1, state };
  const at = (generation) => ({ ...window, generation, definition: LIFE, space: PLANE, payload: new ArrayBuffer(32) });
  const shownAfterRenewal = (gap) => {
    const replica = Object.assign(new Replica(at(0)), { gap });
    replica.receive(at(64));
    return replica.generation;
  };
  assert.deepEqual([0, 0.5].map(shownAfterRenewal), [64, 0]);
});

test("a player draws back about its middle as a pattern spreads, but only so far, and never comes nearer", () => {
  const close = new Camera({ x: 0, y: 0, scale: 24, width: 400, height: 400 });
  const reaching = (x, from = close) => drawnBack(from, { x, y: 0, width: 1, height: 1 }, 100);
  assert.deepEqual(
    [-2, -17, -1000].map((x) => reaching(x).scale),
    [24, 10, 4],
  );
  assert.deepEqual(reaching(0, reaching(-17)), close.with({ scale: 10 }));
});
