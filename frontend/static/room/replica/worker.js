/** Keeps the replica off the main thread. The page asks for one report each time that it is about to draw. */

/** @import { Scene } from "../../life/engine/scene.js" */
/** @import { FrameName, KeyFrame, Patch, StepFrame } from "../session/protocol.js" */
/** @import { Count } from "./census.js" */
import { inflate } from "../../life/engine/inflate.js";
import { prepared } from "../../life/engine/kernels/index.js";
import { Census } from "./census.js";
import { Pacer } from "./pacer.js";
import { Replica } from "./replica.js";

/** @typedef {{type: "tick", seconds: number, gap: number, running: boolean, ages: boolean, wantsScene: boolean, spare: ArrayBuffer | null}} Tick */
/** @typedef {Tick | StepFrame | (KeyFrame & {parts: Uint8Array<ArrayBuffer>[]})} Request */
/** @typedef {{scene: Scene, generation: number, population: number}} Update */
/**
 * @typedef {object} Report
 * @property {FrameName} replayed The last frame that is complete
 * @property {Update | null} update If one was wanted, and anything has changed. That of a large board takes milliseconds
 * @property {Count} [count] Of a coloured board, if it was due
 * @property {Patch[]} patches
 * @property {boolean} isBehind
 * @property {boolean} needsKey
 */

const TICK_MILLISECONDS = 12;
const FAR_BEHIND_FRAMES = 20; // about a second
const HOPELESS_SECONDS = 2;

const pacer = new Pacer();
const census = new Census();
/** @type {Replica | null} */
let replica = null;
/** Joining, or coming back to the tab, starts far behind; only staying there calls for a key frame. */
let secondsFarBehind = 0;
/** The buffer that the page last gave back. @type {ArrayBuffer | null} */
let unused = null;
let previous = Promise.resolve();

// Inflating is asynchronous, and nothing may overtake it.
self.addEventListener("message", ({ data }) => {
  previous = previous.then(() => handle(data)).catch(reportError);
});

/** @param {Request} request */
async function handle(request) {
  if (request.type === "key") {
    const { parts, ...header } = request;
    const key = { ...header, definition: await prepared(header.definition), payload: await inflate(parts) };
    if (replica) replica.receive(key);
    else replica = new Replica(key);
  } else if (replica && request.type === "step") {
    pacer.noteBurst(request.generation - replica.generation - replica.backlog);
    replica.receive(request);
  } else if (replica && request.type === "tick") {
    const report = tick(replica, request);
    self.postMessage(report, { transfer: report.update ? [report.update.scene.buffer] : [] });
  }
}

/** @param {Replica} replica @param {Tick} tick @returns {Report} */
function tick(replica, { seconds, gap, running, ages, wantsScene, spare }) {
  unused = spare ?? unused;
  replica.keepAges(ages);
  replica.gap = gap;
  const isFarBehind = replica.queue.length > FAR_BEHIND_FRAMES * (1 + 4 * gap);
  secondsFarBehind = isFarBehind ? secondsFarBehind + seconds : 0;
  let allowed = running && !isFarBehind ? pacer.allow(seconds, replica.backlog, replica.speed, gap) : replica.backlog;
  allowed = Math.max(allowed, replica.owedUntil - replica.generation);
  replayAtMost(replica, allowed);
  const wouldJumpBack = running && replica.generation < replica.owedUntil;
  return {
    replayed: { epoch: replica.last.epoch, frame: replica.last.frame },
    update: wantsScene && replica.hasChanged && !wouldJumpBack ? updateOf(replica) : null,
    count: census.take(replica.board, running || replica.queue.length > 0),
    patches: replica.replayed.splice(0),
    isBehind: replica.queue.length > 0 || replica.hasChanged || census.isOwed,
    needsKey: replica.isWrong || secondsFarBehind > HOPELESS_SECONDS,
  };
}

/** After the first, no generation is begun that looks set to end too late for the frame.
 * @param {Replica} replica @param {number} generations */
function replayAtMost(replica, generations) {
  const started = performance.now();
  /** @param {number} done */
  const hasTime = (done) => !done || ((performance.now() - started) * (done + 1)) / done < TICK_MILLISECONDS;
  for (let done = 0; replica.replay(done < generations && hasTime(done)); ) done++;
}

/** @param {Replica} replica @returns {Update} */
function updateOf(replica) {
  const scene = replica.scene(unused);
  unused = null;
  return { scene, generation: replica.generation, population: replica.population };
}
