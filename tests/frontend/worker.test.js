import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { LIFE } from "../../frontend/static/life/engine/rules.js";
import { PLANE } from "../../frontend/static/life/engine/space.js";

Object.assign(globalThis, { self: new EventTarget(), reportError: assert.ifError });
await import("../../frontend/static/room/replica/worker.js");

const post = (data) => self.dispatchEvent(new MessageEvent("message", { data }));

/** The generation that the page is given to draw, if any. */
async function tick(running = true) {
  const { update } = await new Promise((resolve) => {
    self.postMessage = resolve;
    post({ type: "tick", seconds: 0, gap: 0, running, ages: false, wantsScene: true, spare: null });
  });
  return update?.generation;
}

function postWindow(frame, generation) {
  const place = { x: 0, y: 0, width: 32, height: 8, shift: 0, margin: 128, space: PLANE };
  const contents = { definition: LIFE, parts: [deflateSync(new Uint8Array(32))], state: { running: true, speed: 60 } };
  post({ type: "key", epoch: 1, frame, generation, ...place, ...contents });
}

test("a window from a moment ago is not drawn until the steps since have been replayed, or the room pauses", async () => {
  postWindow(9, 74);
  assert.equal(await tick(), 74);
  postWindow(8, 70);
  assert.equal(await tick(), undefined);
  postWindow(7, 66);
  post({ type: "step", epoch: 1, frame: 8, generation: 70 });
  assert.equal(await tick(), undefined);
  post({ type: "step", epoch: 1, frame: 9, generation: 74 });
  let drawn;
  for (let ticks = 0; ticks < 10 && !drawn; ticks++) drawn = await tick();
  assert.equal(drawn, 74);

  postWindow(8, 70);
  assert.equal(await tick(false), 70);
});
