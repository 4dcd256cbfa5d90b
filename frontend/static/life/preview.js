/** @import { Setup } from "./engine/sandbox.js" */
/** @import { DisplayOptions } from "./view/palette.js" */
import { reducedMotion } from "../shared/theme.js";
import { Sandbox } from "./engine/sandbox.js";
import { sceneOf } from "./engine/scene.js";
import { Stage } from "./view/stage.js";

const STEP_MILLISECONDS = 100;
const GENERATIONS = 120;
const STILL_GENERATION = 20;

/**
 * Plays a small torus over and over, while it is in sight. A page may have dozens, so unlike a Player it has no worker.
 * For someone who wants less motion it is one still picture.
 * @param {HTMLCanvasElement} canvas @param {() => Setup} setUp Its rule has been `prepared`
 * @param {{generations?: number, look?: DisplayOptions}} options It starts again after `generations`, and with 0 stays still
 * @returns {() => void} Stops it
 */
export function preview(canvas, setUp, { generations = GENERATIONS, look = {} } = {}) {
  const stage = new Stage(canvas, { onResize: fill });
  let [sandbox, isSeen] = [new Sandbox(setUp()), false];
  const sight = new IntersectionObserver((entries) => {
    isSeen = entries[entries.length - 1].isIntersecting;
  });

  function fill() {
    const { box } = sandbox.board;
    stage.moveTo(stage.camera.fitted(box).with({ scale: stage.camera.scaleToCover(box) }));
  }

  function advance() {
    if (!generations || !isSeen || reducedMotion.matches) return;
    if (sandbox.generation < generations && sandbox.board.planes.population()) sandbox.step();
    else sandbox = new Sandbox(setUp());
    stage.show(sceneOf(sandbox.board, null), true);
  }

  while (reducedMotion.matches && sandbox.generation < STILL_GENERATION) sandbox.step();
  stage.look = look;
  stage.setRule(sandbox.board.rule);
  stage.show(sceneOf(sandbox.board, null), false);
  fill();
  sight.observe(canvas);
  const timer = setInterval(advance, STEP_MILLISECONDS);
  return () => {
    clearInterval(timer);
    sight.disconnect();
    stage.destroy();
  };
}
