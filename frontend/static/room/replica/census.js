/** @import { Board } from "../../life/engine/board.js" */

/** How many cells each state had at a generation. @typedef {{generation: number, populations: Int32Array}} Count */

const LEAST_MILLISECONDS = 250;
const SHARE_OF_TIME = 0.05;

/** Counts a coloured board's states: whenever it is asked while the board stands still, and otherwise now and then. */
export class Census {
  #dueAt = 0;
  /** Whether the last count was put off. */
  isOwed = false;

  /** @param {Board | null} board @param {boolean} isMoving @returns {Count | undefined} */
  take(board, isMoving) {
    const started = performance.now();
    this.isOwed = Boolean(board?.rule.base) && isMoving && started < this.#dueAt;
    if (!board?.rule.base || this.isOwed) return;
    const populations = board.planes.populations();
    this.#dueAt = started + Math.max(LEAST_MILLISECONDS, (performance.now() - started) / SHARE_OF_TIME);
    return { generation: board.generation, populations };
  }
}
