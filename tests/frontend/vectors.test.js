import assert from "node:assert/strict";
import test from "node:test";
import { bitCount } from "../../frontend/static/life/engine/bitmap.js";
import { outcomesBySum } from "../../frontend/static/life/engine/kernels/rows.js";
import { byRows } from "../../frontend/static/life/engine/kernels/table.js";
import { byVectors, suitsVectors } from "../../frontend/static/life/engine/kernels/vectors.js";
import { CENTRE } from "../../frontend/static/life/engine/rules.js";

let seed = 1;
function random() {
  seed ^= seed << 13;
  seed ^= seed >>> 17;
  seed ^= seed << 5;
  return seed;
}

/** Nine bits for births, and above them nine for survivals. */
function tableOf(bits) {
  return Uint8Array.from({ length: 512 }, (_, cells) => (bits >> (bitCount(cells) + (cells & CENTRE ? 8 : 0))) & 1);
}

test("vectors and rows agree on any rule, at any edge and between bands", () => {
  const sizes = [
    [512, 3],
    [513, 300],
    [543, 7],
    [544, 1],
    [4096, 61],
    [6143, 40],
  ];
  for (const bits of [0b000001100_000001000, 0, -1, ...Array.from({ length: 20 }, random)]) {
    for (const [width, height] of sizes) {
      for (const torus of [false, true]) {
        const [table, shape, stride] = [tableOf(bits), { width, height, torus }, Math.ceil(width / 32)];
        assert.ok(suitsVectors(shape));
        const words = Int32Array.from({ length: stride * height }, (_, at) =>
          at % stride === stride - 1 ? random() >>> (-width & 31) : random(),
        );
        const [expected, found] = [words.map(random), words.map(random)];
        byRows(table, shape)(words, expected);
        byVectors(outcomesBySum(table), shape)(words, found);
        assert.deepEqual(found, expected, JSON.stringify({ bits, ...shape }));
      }
    }
  }
});
