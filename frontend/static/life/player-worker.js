/** Runs a Player's pattern. Every request is answered with one report. */

/** @import { Setup } from "./engine/sandbox.js" */
/** @import { Scene } from "./engine/scene.js" */
/** @import { Box, Cell } from "./geometry.js" */
import { Sandbox } from "./engine/sandbox.js";
import { sceneOf } from "./engine/scene.js";

/** @typedef {{setup?: Setup, toggle?: Cell, generations?: number, hurried?: boolean, ages: boolean, spare: ArrayBuffer | null}} Request */
/** @typedef {{scene: Scene, edges: Box | null, generation: number, population: number, clipped: boolean}} Report */

const FRAME_MILLISECONDS = 12;

let sandbox = new Sandbox({});

self.addEventListener("message", (/** @type {MessageEvent<Request>} */ { data }) => {
  if (data.setup) sandbox = new Sandbox(data.setup);
  sandbox.board.keepAges(data.ages);
  if (data.toggle) sandbox.toggle(data.toggle);
  const deadline = data.hurried ? performance.now() + FRAME_MILLISECONDS : Infinity;
  for (let left = data.generations ?? 0; left > 0 && performance.now() < deadline; left--) sandbox.step();

  const { board, edges, generation, clipped } = sandbox;
  /** @type {Report} */
  const report = {
    scene: sceneOf(board, data.spare),
    edges,
    generation,
    population: board.planes.population(),
    clipped,
  };
  self.postMessage(report, { transfer: [report.scene.buffer] });
});
