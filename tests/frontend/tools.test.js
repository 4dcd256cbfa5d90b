import assert from "node:assert/strict";
import test from "node:test";
import { inState } from "../../frontend/static/life/drawing.js";
import { LIFE } from "../../frontend/static/life/engine/rules.js";
import { decodeRle, encodeRle } from "../../frontend/static/life/rle.js";
import { speedLabel, speeds } from "../../frontend/static/room/editing/speeds.js";
import * as shapes from "../../frontend/static/room/editing/stamp-shape.js";
import { momentAt } from "../../frontend/static/room/editing/timeline.js";
import { line } from "../../frontend/static/room/tools/line.js";
import { pencil } from "../../frontend/static/room/tools/pencil.js";
import { rectangle } from "../../frontend/static/room/tools/rectangle.js";
import { select } from "../../frontend/static/room/tools/select.js";

const START = { isDrawn: false, selection: null, shift: false };
const runs = (cells) => encodeRle(inState(cells, 1), "", 2).split("\n")[1];
const stampOf = (rle) => ({ ...shapes.shapeOf(decodeRle(rle), "B3/S23", LIFE), orientation: 0, advanced: 0 });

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
  assert.equal(runs(shapes.turnedRight(stamp).cells), "2o$bo$bo$bo!");
  assert.deepEqual(shapes.turnedLeft(shapes.turnedRight(stamp)), stamp);
  assert.deepEqual([1, 2, 3, 4].reduce(shapes.turnedRight, stamp), stamp);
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
