/** Runs a circuit over a board, a band of rows at a time. A band with no change in or beside it keeps its last answer. */

/** @import { Circuit } from "./circuit.js" */
/** @import { Shape, Step } from "./index.js" */

const BAND_ROWS = 16;

/** @param {Circuit} circuit @param {Shape} shape @returns {Step} */
export function runGates({ gates, outputs }, { width, height }) {
  const stride = Math.ceil(width / 32);
  const length = stride * height;
  const lastWordMask = -1 >>> (31 - ((width - 1) & 31));
  /** Each wire has a band, with a row above and below, and an empty word at both ends of each row. */
  const pitch = stride + 1;
  const size = pitch * (BAND_ROWS + 2) + 1;
  const firstGate = 1 + outputs.length;
  const memory = new Int32Array(size * (firstGate + gates.length + 1));
  /** @param {number} wire @param {number} offset In words */
  const view = (wire, offset = 0) => memory.subarray(wire * size + offset, (wire + 1) * size + offset);
  const operations = gates.map((gate, index) => {
    const to = view(firstGate + index);
    if ("dx" in gate) {
      const [first, bits] = gate.dx > 0 ? [0, 1] : [-1, 31];
      return shift.bind(null, to, view(gate.wire, first), view(gate.wire, first + 1), bits);
    }
    const { by, dy, clear, set } = gate;
    return choose.bind(null, to, view(by, dy * pitch), view(clear), view(plain(set)), set >> 31);
  });
  const [given, answer] = [0, 1].map(() => new Int32Array(length * outputs.length));
  let isFirst = true;

  /** @param {Int32Array} planes @param {number} top @param {number} bottom */
  function hasChanged(planes, top, bottom) {
    const [first, end] = [Math.max(top - 1, 0) * stride, Math.min(bottom + 1, height) * stride];
    for (let plane = 0; plane < planes.length; plane += length) {
      for (let at = plane + first; at < plane + end; at++) if (planes[at] !== given[at]) return true;
    }
    return false;
  }

  /** @param {Int32Array} planes @param {number} top @param {number} bottom */
  function stepBand(planes, top, bottom) {
    memory.fill(0, size, size * firstGate);
    for (let plane = 0; plane < outputs.length; plane++) {
      for (let y = Math.max(top - 1, 0); y <= Math.min(bottom, height - 1); y++) {
        const to = (plane + 1) * size + (y - top + 1) * pitch + 1;
        copy(planes, plane * length + y * stride, memory, to, stride, 0);
      }
    }
    for (const operation of operations) operation();
    for (const [plane, output] of outputs.entries()) {
      for (let y = top, start = plane * length + top * stride; y < bottom; y++, start += stride) {
        copy(memory, plain(output) * size + (y - top + 1) * pitch + 1, answer, start, stride, output >> 31);
        answer[start + stride - 1] &= lastWordMask;
      }
    }
  }

  return (planes, next) => {
    for (let top = 0; top < height; top += BAND_ROWS) {
      const bottom = Math.min(top + BAND_ROWS, height);
      if (isFirst || hasChanged(planes, top, bottom)) stepBand(planes, top, bottom);
    }
    isFirst = false;
    given.set(planes);
    next.set(answer);
  };
}

/** The wire without its negation. @param {number} wire */
function plain(wire) {
  return wire < 0 ? ~wire : wire;
}

/** @param {Int32Array} source @param {number} from @param {Int32Array} target @param {number} to @param {number} count @param {number} flip */
function copy(source, from, target, to, count, flip) {
  for (let index = 0; index < count; index++) target[to + index] = source[from + index] ^ flip;
}

/** @param {Int32Array} to @param {Int32Array} left @param {Int32Array} right @param {number} bits */
function shift(to, left, right, bits) {
  for (let index = 0; index < to.length; index++) to[index] = (left[index] >>> bits) | (right[index] << (32 - bits));
}

/** @param {Int32Array} to @param {Int32Array} by @param {Int32Array} clear @param {Int32Array} set @param {number} flip Of `set` */
function choose(to, by, clear, set, flip) {
  for (let index = 0; index < to.length; index++) {
    const otherwise = clear[index];
    to[index] = otherwise ^ (by[index] & (otherwise ^ set[index] ^ flip));
  }
}
