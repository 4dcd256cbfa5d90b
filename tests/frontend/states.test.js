import assert from "node:assert/strict";
import test from "node:test";
import { Board } from "../../frontend/static/life/engine/board.js";
import { planeCount } from "../../frontend/static/life/engine/planes.js";
import { LIFE } from "../../frontend/static/life/engine/rules.js";
import { Sandbox } from "../../frontend/static/life/engine/sandbox.js";
import { contentsOf, sceneOf } from "../../frontend/static/life/engine/scene.js";
import { shifted } from "../../frontend/static/life/geometry.js";
import { decodeRle, encodeRle } from "../../frontend/static/life/rle.js";
import * as shapes from "../../frontend/static/room/editing/stamp-shape.js";

function generationsRule(survives, born, states) {
  const outcomes = Array.from({ length: 512 }, (_, nine) => {
    const count = [...(nine & ~16).toString(2)].filter((bit) => bit === "1").length;
    return Number((nine & 16 ? survives : born).includes(count));
  });
  return { kernel: "generations", states, range: 1, table: btoa(String.fromCharCode(...outcomes)), survives, born };
}

const BRAIN = generationsRule([], [2], 3);
const SHIP = "2B$2A!"; // flies down, a cell a generation

function naiveStep(rows, { survives, born, states }, torus) {
  const at = (x, y) => (torus ? rows.at(y % rows.length).at(x % rows[0].length) : rows[y]?.[x]);
  return rows.map((row, y) =>
    row.map((state, x) => {
      const around = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => (dx || dy) && at(x + dx, y + dy)));
      const count = around.filter((other) => other === 1).length;
      if (state === 0) return Number(born.includes(count));
      return state === 1 && survives.includes(count) ? 1 : (state + 1) % states;
    }),
  );
}

test("states take as many planes as the protocol says", () => {
  assert.deepEqual([2, 3, 4, 5, 6, 129, 130, 256].map(planeCount), [1, 2, 3, 3, 4, 8, 9, 9]);
});

test("the Generations kernel agrees with the rule applied cell by cell", () => {
  let seed = 1;
  const random = (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  const counts = [2, 3, 4, 5, 6, 9, 10, 256];
  const rules = [BRAIN, generationsRule([1], [0, 2], 4), ...counts.map((n) => generationsRule([3, 4, 5], [2], n))];
  for (const rule of rules) {
    for (const [width, height, torus] of [
      [3, 3, true],
      [33, 6, true],
      [32, 5, false],
      [70, 4, false],
    ]) {
      const any = () => (random(3) ? random(2) : random(2) ? random(rule.states) : rule.states - 1);
      let rows = Array.from({ length: height }, () => Array.from({ length: width }, any));
      const board = new Board(
        { x: 0, y: 0, width, height },
        { rule, space: { topology: torus ? "torus" : "bounded", width, height } },
      );
      for (const [y, row] of rows.entries()) for (const [x, state] of row.entries()) board.set(x, y, state);
      for (let generation = 0; generation < 8; generation++) {
        board.step();
        rows = naiveStep(rows, rule, torus);
        assert.deepEqual(
          rows.map((row, y) => row.map((_, x) => board.planes.stateAt(x, y))),
          rows,
        );
      }
    }
  }
});

test("multi-state RLE is Golly's, and all 255 states read back the same", () => {
  const states = [1, 1, 24, 25, 255];
  const drawing = {
    cells: [
      [0, 0],
      [1, 0],
      [2, 0],
      [1, 2],
      [4, 2],
    ],
    states,
  };
  assert.equal(encodeRle(drawing, "/2/256", 256), "x = 5, y = 3, rule = /2/256\n2AX2$.pA2.yO!\n");
  const all = Array.from({ length: 255 }, (_, index) => index + 1);
  const row = { cells: all.map((state) => [state - 1, 0]), states: all };
  assert.deepEqual(decodeRle(encodeRle(row, "/2/256", 256)), row);
  assert.deepEqual(decodeRle("x = 1, y = 1\nxA!\n@RULE Bob"), { cells: [[0, 0]], states: [217] });
});

test("a sandbox keeps states as it grows, and its scene carries them beside the ages", () => {
  const sandbox = new Sandbox({ rle: SHIP, rule: BRAIN });
  sandbox.board.keepAges(true);
  while (sandbox.generation < 300) sandbox.step();
  const { cells, ages } = contentsOf(sceneOf(sandbox.board, null));
  assert.deepEqual(cells.drawing(), { cells: shifted(decodeRle(SHIP).cells, 0, 300), states: [2, 2, 1, 1] });
  assert.equal(ages.length, 4);
});

test("a two-state scene is one plane", () => {
  assert.equal(sceneOf(new Board({ x: 0, y: 0, width: 64, height: 64 }, { rule: LIFE }), null).buffer.byteLength, 512);
});

test("a stamp keeps its states when it is turned and advanced", () => {
  const stamp = { ...shapes.asUnturned(shapes.shapeOf(decodeRle(SHIP), "/2/3", BRAIN)), advanced: 0 };
  const next = shapes.advanced(shapes.ON_SQUARES.right(stamp), "/2/3", BRAIN);
  assert.deepEqual([next.x, next.y, next.source.rle.split("\n")[1]], [-1, 0, "AB$AB!"]);
});

test("a floating selection is refilled the way that it has been turned", () => {
  const drawing = decodeRle("3AB$A!");
  let stamp = shapes.asUnturned(shapes.shapeOf(drawing, "/2/3", BRAIN));
  for (const turn of "rrrrmrrr") {
    stamp = shapes.ON_SQUARES[turn === "r" ? "right" : "across"](stamp);
    assert.deepEqual(shapes.refilled(stamp, drawing), stamp);
  }
});
