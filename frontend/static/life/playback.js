/** Runs a Player's pattern. Every request is answered with one report. */

/** @import { Setup } from "./engine/sandbox.js" */
/** @import { Scene } from "./engine/scene.js" */
/** @import { Space } from "./engine/space.js" */
/** @import { Cell } from "./geometry.js" */
import { prepared } from "./engine/kernels/index.js";
import { Sandbox } from "./engine/sandbox.js";
import { sceneOf } from "./engine/scene.js";

/** @typedef {{setup?: Setup, toggle?: Cell, generations?: number, hurried?: boolean, ages: boolean, spare: ArrayBuffer | null}} Request */
/** @typedef {{scene: Scene, space: Space, generation: number, population: number, clipped: boolean}} Report */

const FRAME_MILLISECONDS = 12;

let sandbox = new Sandbox({});
let previous = Promise.resolve();

/** A thread serves one port. @param {MessagePort | Window} port */
export function serve(port) {
  // Preparing a rule is asynchronous, and nothing may overtake it.
  port.onmessage = (/** @type {MessageEvent<Request>} */ { data }) => {
    previous = previous
      .then(() => reportOn(data))
      .then((report) => port.postMessage(report, { transfer: [report.scene.buffer] }))
      .catch(reportError);
  };
}

/** @param {Request} data @returns {Promise<Report>} */
async function reportOn(data) {
  if (data.setup) sandbox = new Sandbox({ ...data.setup, rule: data.setup.rule && (await prepared(data.setup.rule)) });
  sandbox.board.keepAges(data.ages);
  if (data.toggle) sandbox.toggle(data.toggle);
  const deadline = data.hurried ? performance.now() + FRAME_MILLISECONDS : Infinity;
  for (let left = data.generations ?? 0; left > 0 && performance.now() < deadline; left--) sandbox.step();

  const { board, generation, clipped } = sandbox;
  const population = board.planes.population();
  return { scene: sceneOf(board, data.spare), space: board.space, generation, population, clipped };
}
