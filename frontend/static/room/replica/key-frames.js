/** @import { KeyFrame } from "../session/protocol.js" */

/** Joins the binary messages of a key frame. */
export class KeyFrameReader {
  /** @type {Uint8Array<ArrayBuffer>[]} */
  #parts = [];

  /** @param {ArrayBuffer} message @returns {{key: KeyFrame, parts: Uint8Array<ArrayBuffer>[]} | null} Null until the last part */
  read(message) {
    const length = new DataView(message).getUint32(0, true);
    const header = JSON.parse(new TextDecoder().decode(new Uint8Array(message, 4, length)));
    if (header.part === 0) this.#parts = [];
    this.#parts.push(new Uint8Array(message, 4 + length));
    return this.#parts.length === header.parts ? { key: header, parts: this.#parts.splice(0) } : null;
  }
}
