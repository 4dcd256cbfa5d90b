import assert from "node:assert/strict";
import test from "node:test";
import { looksLikeCells } from "../../frontend/static/site/cells-or-words.js";

test("a pattern is told from words, however little of a file it is", () => {
  const cells = ["bo$2bo$3o!", "bo$2bo$3o", "x=3,y=1 3o", "3o", "ooo!", "bo$ 2bo$ 3o!", ".A$2.A$3A!", "[[0,1],[1,1]]"];
  const words = ["", "bob", "boo", "glider!", "p30", "c/4", "2c/7", "$50", "B3/S23", "xq4_153", "box = 3", "25P3H1"];
  assert.deepEqual([...cells, ...words].filter(looksLikeCells), cells);
});
