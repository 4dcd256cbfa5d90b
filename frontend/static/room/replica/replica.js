/** @import { Scene } from "../../life/engine/scene.js" */
/** @import { KeyFrame, Patch, StepFrame } from "../session/protocol.js" */
import { Ages } from "../../life/engine/ages.js";
import { Board } from "../../life/engine/board.js";
import { crc32 } from "../../life/engine/crc32.js";
import { stateOfOwner } from "../../life/engine/rules.js";
import { sceneOf } from "../../life/engine/scene.js";
import { exactPart } from "../../life/engine/space.js";

/** @typedef {KeyFrame & {payload: ArrayBuffer}} Key */

const USUAL_LAG_SECONDS = 0.75; // at most, by which a smooth replay trails the newest frame

/** Our own copy of the room's board, which replays the server's frames. It has no clock and does no I/O. */
export class Replica {
  /** Frames not yet replayed to their end. @type {(StepFrame | Key)[]} */
  queue = [];
  /** Null while we are shown pictures. @type {Board | null} */
  board = null;
  /** Patches replayed since the page last collected them. @type {Patch[]} */
  replayed = [];
  /** A checksum differed, so only a key frame can help. */
  isWrong = false;
  keepsAges = false;
  /** The seconds between a spectator's batches of frames. */
  gap = 0;
  /** Whether anything has happened since the last scene. */
  hasChanged = true;
  /** Generations up to this one have been shown before, and should be replayed at once. */
  owedUntil = 0;
  /** Whose the colours are, on a board that has them. The list only grows, so the latest serves. @type {number[]} */
  owners = [];

  /** @param {Key} key */
  constructor(key) {
    this.key = key;
    /** The last frame that is complete. @type {StepFrame | Key} */
    this.last = key;
    this.generation = key.generation;
    this.speed = key.state.speed;
    this.owners = key.state.owners ?? [];
    this.#load(key);
  }

  /** Generations that we know of but have not shown. */
  get backlog() {
    return (this.queue.at(-1)?.generation ?? this.generation) - this.generation;
  }

  /** @param {StepFrame | Key} frame */
  receive(frame) {
    this.speed = frame.state?.speed ?? this.speed;
    this.owners = frame.state?.owners ?? this.owners;
    if (frame.type === "key") this.#receiveKey(frame);
    else if (!this.isWrong) this.queue.push(frame);
  }

  /** Replay all that is due at this generation, then go on one generation if allowed.
   * @param {boolean} mayStep @returns {boolean} Whether it did go on */
  replay(mayStep) {
    for (let frame = this.queue[0]; frame; frame = this.queue[0]) {
      const patches = frame.type === "step" ? frame.patches : undefined;
      while (patches?.length && patches[0].generation <= this.generation) this.#patch(patches.splice(0, 1)[0]);
      if (this.generation < frame.generation) {
        if (mayStep) {
          this.board?.step();
          this.generation++;
          this.hasChanged = true;
        }
        return mayStep;
      }
      this.queue.shift();
      this.#finish(frame);
    }
    return false;
  }

  /** @param {boolean} wanted */
  keepAges(wanted) {
    this.hasChanged ||= wanted !== this.keepsAges;
    this.keepsAges = wanted;
    this.board?.keepAges(wanted);
  }

  /** A window is only a part of the plane, so there the server's count holds. */
  get population() {
    return this.board && this.key.margin === null ? this.board.planes.population() : this.last.population;
  }

  /** @param {ArrayBuffer | null} spare @returns {Scene} */
  scene(spare) {
    this.hasChanged = false;
    const { x, y, width, height, shift, payload, generation } = this.key;
    const box = { x, y, width, height };
    if (!this.board) return { box, exact: box, shift, planes: 0, buffer: payload.slice(0) };
    const wrong = (this.generation - generation) * this.board.rule.range; // cells in from the edge
    return { ...sceneOf(this.board, spare), exact: exactPart(this.board.space, box, wrong) };
  }

  /** The next window of a running plane waits its turn, or the motion would jump with each one. @param {Key} key */
  #receiveKey(key) {
    const ahead = key.generation - this.generation;
    const isRenewal = this.key.margin && key.margin && key.epoch === this.last.epoch && key.state.running;
    if (isRenewal && ahead >= 0 && ahead <= Number(this.speed) * (USUAL_LAG_SECONDS + 2 * this.gap)) {
      this.queue = [...this.queue.filter(({ frame }) => frame <= key.frame), key];
      return;
    }
    // A window that was made for another viewer a moment ago comes with the steps since.
    this.owedUntil = isRenewal && key.frame <= this.last.frame ? Math.max(this.owedUntil, this.generation) : 0;
    this.queue = [];
    this.#finish(key);
  }

  /** @param {StepFrame | Key} frame */
  #finish(frame) {
    this.last = frame;
    this.hasChanged = true;
    if (frame.type === "key") this.#load(frame);
    else if (this.board && typeof frame.checksum === "number" && frame.checksum !== checksumOf(this.board)) {
      this.isWrong = true;
      this.queue = [];
    }
  }

  /** @param {Key} key */
  #load(key) {
    const old = key.generation >= this.generation && key.population ? this.board : null;
    const options = { rule: key.definition, space: key.space, generation: key.generation };
    this.board = key.shift ? null : new Board(key, { ...options, data: new Int32Array(key.payload) });
    if (this.board && this.keepsAges) {
      this.board.ages = new Ages(this.board.box);
      if (old?.ages) this.board.ages.copyFrom(old.ages);
    }
    this.key = key;
    this.generation = key.generation;
    this.isWrong = false;
  }

  /** @param {Patch} patch */
  #patch(patch) {
    const { on, off, by, colours, states = colours } = patch;
    const usual = this.board?.rule.base ? stateOfOwner(this.owners, by) : 1;
    for (let index = 0; index < off.length; index += 2) this.board?.set(off[index], off[index + 1], 0);
    for (let index = 0; index < on.length; index += 2)
      this.board?.set(on[index], on[index + 1], states?.[index / 2] ?? usual);
    this.replayed.push(patch);
    this.hasChanged = true;
  }
}

/** It leaves colours out. @param {Board} board */
function checksumOf({ rule, planes }) {
  return crc32(rule.base ? planes.words : planes.data);
}
