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

// Preparing a rule is asynchronous, and nothing may overtake it.
self.addEventListener("message", ({ data }) => {
  previous = previous.then(() => handle(data)).catch(reportError);
});

/** @param {Request} data */
async function handle(data) {
  if (data.setup) sandbox = new Sandbox({ ...data.setup, rule: data.setup.rule && (await prepared(data.setup.rule)) });
  sandbox.board.keepAges(data.ages);
  if (data.toggle) sandbox.toggle(data.toggle);
  const deadline = data.hurried ? performance.now() + FRAME_MILLISECONDS : Infinity;
  for (let left = data.generations ?? 0; left > 0 && performance.now() < deadline; left--) sandbox.step();

  const { board, generation, clipped } = sandbox;
  /** @type {Report} */
  const report = {
    scene: sceneOf(board, data.spare),
    space: board.space,
    generation,
    population: board.planes.population(),
    clipped,
  };
  self.postMessage(report, { transfer: [report.scene.buffer] });
}
