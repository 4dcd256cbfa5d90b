/** Telling a pattern from words, in a box that takes both. The server does the reading. */

const SIGNS_OF_CELLS = [
  /\n/,
  /(^|\s)x\s*=\s*\d/, // an RLE's header
  /^(?=.*[oA-X])(?=.*\$)[\d\sbo.A-X$]+!?$/, // rows of runs
  /^(?=.*o)(?=.*[\d!])(\d*[bo])+!?$/, // one row of them, which "bob" is not
  /^\[[\s,[\]01]+\]$/, // a grid, as programs print one
];

/** @param {string} text */
export const looksLikeCells = (text) => SIGNS_OF_CELLS.some((sign) => sign.test(text.trim()));
