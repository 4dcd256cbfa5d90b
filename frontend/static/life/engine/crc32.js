/** zlib's CRC-32, a word at a time: table k holds the effect of a byte that has k more bytes after it. */

const TABLES = new Int32Array(4 * 256);
for (let index = 0; index < TABLES.length; index++) {
  let crc = index < 256 ? index : TABLES[index - 256];
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  TABLES[index] = crc;
}

/** The checksum of the words as little-endian bytes. @param {Int32Array} words */
export function crc32(words) {
  let crc = -1;
  for (let index = 0; index < words.length; index++) {
    crc ^= words[index];
    crc =
      TABLES[768 + (crc & 255)] ^
      TABLES[512 + ((crc >>> 8) & 255)] ^
      TABLES[256 + ((crc >>> 16) & 255)] ^
      TABLES[crc >>> 24];
  }
  return ~crc >>> 0;
}
