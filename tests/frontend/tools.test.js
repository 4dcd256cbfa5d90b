import assert from "node:assert/strict";
import test from "node:test";
import { inState } from "../../frontend/static/life/drawing.js";
import { LIFE } from "../../frontend/static/life/engine/rules.js";
import { decodeRle, encodeRle } from "../../frontend/static/life/rle.js";
import { Camera } from "../../frontend/static/life/view/camera.js";
import { speedLabel, speeds } from "../../frontend/static/room/editing/speeds.js";
import * as shapes from "../../frontend/static/room/editing/stamp-shape.js";
import { momentAt } from "../../frontend/static/room/editing/timeline.js";
import { line } from "../../frontend/static/room/tools/line.js";
import { pencil } from "../../frontend/static/room/tools/pencil.js";
import { rectangle } from "../../frontend/static/room/tools/rectangle.js";
import { select } from "../../frontend/static/room/tools/select.js";

const START = { isDrawn: false, selection: null, shift: false };
const runs = (cells) => encodeRle(inState(cells, 1), "", 2).split("\n")[1];
const stampOf = (rle) => ({ ...shapes.asUnturned(shapes.shapeOf(decodeRle(rle), "B3/S23", LIFE)), advanced: 0 });

test("the pencil leaves no gap, and erases if it starts on a live cell", () => {
  assert.equal(runs(pencil.drag([0, 0], [5, 2], START).cells), "2o$2b2o$4b2o!");
  assert.equal(pencil.drag([0, 0], [0, 0], { ...START, isDrawn: true }).alive, false);
});

test("Shift straightens a line", () => {
  assert.equal(runs(line.drag([0, 0], [5, 1], { ...START, shift: true }).cells), "6o!");
  assert.equal(runs(line.drag([0, 0], [-3, 2], { ...START, shift: true }).cells), "3bo$2bo$bo$o!");
});

test("a rectangle is an outline from any corner, or solid with Shift", () => {
  assert.equal(runs(rectangle.drag([3, 2], [0, 0], START).cells), "4o$o2bo$4o!");
  assert.equal(runs(rectangle.drag([0, 0], [0, 2], START).cells), "o$o$o!");
  assert.equal(runs(rectangle.drag([0, 0], [2, 2], { ...START, shift: true }).cells), "3o$3o$3o!");
});

test("dragging inside a selection moves it, and a click outside lets go", () => {
  const selection = { x: 0, y: 0, width: 4, height: 4 };
  assert.deepEqual(select.drag([1, 1], [3, 0], { selection }), { kind: "move", box: selection, dx: 2, dy: -1 });
  assert.deepEqual(select.drag([4, 4], [4, 4], { selection: null }), { kind: "select", box: null });
});

test("turning right is clockwise, and four turns come back to the same place", () => {
  const stamp = stampOf("4o$o!");
  const { left, right } = shapes.ON_SQUARES;
  assert.equal(runs(right(stamp).cells), "2o$bo$bo$bo!");
  assert.deepEqual(left(right(stamp)), stamp);
  assert.deepEqual([1, 2, 3, 4].reduce(right, stamp), stamp);
});

for (const [turns, hexagonal, angle] of [
  [shapes.ON_SQUARES, false, Math.PI / 2],
  [shapes.ON_HEXAGONS, true, Math.PI / 3],
]) {
  test(`${hexagonal ? "hexagons" : "squares"} turn and mirror on the screen as their buttons say`, () => {
    const camera = new Camera({ hexagonal, width: 0, height: 0 });
    const seen = ({ cells }) => cells.map(([x, y]) => camera.toScreen(x - cells[0][0], y - cells[0][1]));
    const turned = (by) => (x, y) => [x * Math.cos(by) - y * Math.sin(by), x * Math.sin(by) + y * Math.cos(by)];
    const meant = { right: turned(angle), left: turned(-angle), across: (x, y) => [-x, y], down: (x, y) => [x, -y] };
    let stamp = stampOf("4o$o!");
    for (const way of "right across right right down left across down left left left down".split(" ")) {
      const expected = seen(stamp).flatMap((point) => meant[way](...point));
      stamp = turns[way](stamp);
      assert.ok(
        seen(stamp)
          .flat()
          .every((pixels, index) => Math.abs(pixels - expected[index]) < 1e-6),
        way,
      );
    }
  });
}

test("the outline of a stamp that is too large to show holds its turned cells, and does not grow", () => {
  const unseen = shapes.asUnturned({ x: 0, y: 0, width: 4, height: 2, cells: null });
  const { right } = shapes.ON_HEXAGONS;
  assert.deepEqual([right(unseen).width, right(unseen).height], [5, 4]);
  assert.deepEqual([1, 2, 3, 4, 5, 6].reduce(right, unseen), unseen);
});

test("a glider advanced four times has moved one cell diagonally", () => {
  const stamp = [1, 2, 3, 4].reduce((held) => shapes.advanced(held, "B3/S23", LIFE), stampOf("bo$2bo$3o!"));
  assert.deepEqual([stamp.x, stamp.y, stamp.advanced, runs(stamp.cells)], [1, 1, 4, "bo$2bo$3o!"]);
  assert.equal(shapes.advanced(stampOf("o!"), "B3/S23", LIFE), null);
});

test("the timeline tells apart moments that share a generation", () => {
  const marks = [
    { seq: 1, generation: 0, until: 2 },
    { seq: 5, generation: 0, until: 1 },
  ];
  const moments = [0, 2, 3, 4, 99].map((position) => Object.values(momentAt(marks, position)).join("@"));
  assert.deepEqual(moments, ["1@0", "1@2", "5@0", "5@1", "5@1"]);
});

test("on the plane, speed goes on in powers of two", () => {
  assert.deepEqual(speeds(true).slice(-3).map(speedLabel), ["2³⁹/s", "2⁴⁰/s", "Max"]);
});
