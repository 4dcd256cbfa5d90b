/**
 * Writes a WebAssembly loop that works on 128 bits at a time, which JavaScript cannot. The numbers are those of the
 * WebAssembly specification's binary format. A value is the number of the local variable that holds it.
 */

const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTION = { type: 1, import: 2, function: 3, export: 7, code: 10 };
const TYPE = { i32: 0x7f, v128: 0x7b, function: 0x60, none: 0x40 };
const KIND = { function: 0, memory: 2 };
const OP = {
  loop: 0x03,
  end: 0x0b,
  branchIf: 0x0d,
  get: 0x20,
  set: 0x21,
  tee: 0x22,
  const: 0x41,
  less: 0x49,
  add: 0x6a,
};
const VECTOR_PREFIX = 0xfd;
const VECTOR = {
  load: 0,
  store: 11,
  const: 12,
  and: 78,
  andNot: 79,
  or: 80,
  xor: 81,
  select: 82,
  left: 171,
  right: 173,
};
const WORD_ALIGNED = 2;
const [END, AT, FIRST_VALUE] = [0, 1, 2];

export class VectorLoop {
  /** @type {number[]} */
  #body = [];
  /** By the code that makes each, so that none is worked out twice. @type {Map<string, number>} */
  #values = new Map();
  zeros = this.#value([], VECTOR.const, Array(16).fill(0));
  ones = this.#value([], VECTOR.const, Array(16).fill(255));

  /** Four words, from this many past where the loop has come. @param {number} offset */
  load(offset) {
    return this.#value(get(AT), VECTOR.load, [WORD_ALIGNED, ...unsigned(4 * offset)]);
  }

  /** @param {number} offset @param {number} value */
  store(offset, value) {
    this.#body.push(...get(AT, value), VECTOR_PREFIX, VECTOR.store, WORD_ALIGNED, ...unsigned(4 * offset));
  }

  /** @param {number} first @param {number} second */
  or(first, second) {
    return this.#value(get(first, second), VECTOR.or);
  }

  /** @param {number} first @param {number} second */
  xor(first, second) {
    return this.#value(get(first, second), VECTOR.xor);
  }

  /** Each word towards its high bits, or if negative, its low ones. @param {number} value @param {number} bits */
  shift(value, bits) {
    return this.#value([...get(value), OP.const, Math.abs(bits)], bits > 0 ? VECTOR.left : VECTOR.right);
  }

  /** Bit by bit, `whenSet` or `whenClear`. @param {number} bits @param {number} whenClear @param {number} whenSet */
  pick(bits, whenClear, whenSet) {
    if (whenClear === whenSet) return whenSet;
    if (whenClear === this.zeros) return this.#value(get(bits, whenSet), VECTOR.and);
    if (whenSet === this.zeros) return this.#value(get(whenClear, bits), VECTOR.andNot);
    return this.#value(get(whenSet, whenClear, bits), VECTOR.select);
  }

  /** The function runs the loop over so many words, rounded up to four.
   * @param {WebAssembly.Memory} memory @returns {(words: number) => void} */
  compile(memory) {
    const locals = [2, 1, TYPE.i32, ...unsigned(this.#values.size), TYPE.v128];
    const again = [...get(AT), OP.const, 16, OP.add, OP.tee, AT, ...get(END), OP.less, OP.branchIf, 0];
    const code = [...locals, OP.loop, TYPE.none, ...this.#body, ...again, OP.end, OP.end];
    const bytes = Uint8Array.from([
      ...HEADER,
      ...section(SECTION.type, [TYPE.function, 1, TYPE.i32, 0]),
      ...section(SECTION.import, [...name("given"), ...name("memory"), KIND.memory, 0, 1]),
      ...section(SECTION.function, [0]),
      ...section(SECTION.export, [...name("run"), KIND.function, 0]),
      ...section(SECTION.code, sized(code)),
    ]);
    const { run } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { given: { memory } }).exports;
    return (words) => /** @type {Function} */ (run)(4 * words);
  }

  /** @param {number[]} operands @param {number} operation @param {number[]} constants @returns {number} */
  #value(operands, operation, constants = []) {
    const code = [...operands, VECTOR_PREFIX, ...unsigned(operation), ...constants];
    let value = this.#values.get(String(code));
    if (value === undefined) {
      value = FIRST_VALUE + this.#values.size;
      this.#values.set(String(code), value);
      this.#body.push(...code, OP.set, ...unsigned(value));
    }
    return value;
  }
}

/** @param {number[]} values */
function get(...values) {
  return values.flatMap((value) => [OP.get, ...unsigned(value)]);
}

/** Seven bits to a byte, lowest first. @param {number} number @returns {number[]} */
function unsigned(number) {
  return number < 128 ? [number] : [128 | (number & 127), ...unsigned(number >> 7)];
}

/** @param {number[]} bytes */
function sized(bytes) {
  return [...unsigned(bytes.length), ...bytes];
}

/** @param {string} text */
function name(text) {
  return sized([...new TextEncoder().encode(text)]);
}

/** A section with one entry. @param {number} id @param {number[]} entry */
function section(id, entry) {
  return [id, ...sized([1, ...entry])];
}
