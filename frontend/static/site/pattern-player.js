/** @import { Box } from "../life/geometry.js" */
/** Brings gallery/player.html to life, on a pattern's page and in its embed. */
import { render } from "preact";
import { canRun } from "../life/engine/kernels/index.js";
import { contentsOf } from "../life/engine/scene.js";
import { Player } from "../life/player.js";
import { drawnBack } from "../life/view/following.js";
import { drawMarks, marksIn } from "../life/view/marks.js";
import { api, request } from "../shared/api.js";
import { html } from "../shared/ui.js";
import { find, reasonOf } from "./dom.js";
import { fitsPlayer, PlayerControls } from "./player-controls.js";

const SMALL_SIDE = 20;
const SPREADING_KINDS = ["puffer", "settles", "dies out", "undetermined"];
const SPREADING_VIEW = 140; // cells across, at most
const SETTLED_VIEW = 48;
const LONGEST_LOOPED_PERIOD = 40;

const root = find(".player", HTMLElement);
export const slug = root.dataset.slug;

export const fetchRle = async () => (await request("GET", `/p/${slug}.rle`)).text();

/** @param {string} words */
const say = (words) => Object.assign(find(".notice", HTMLElement, root), { textContent: words, hidden: !words });

/**
 * A spaceship flies round a torus, so that it stays in sight. Nothing spreads faster than the rule's range, so
 * with a margin of one period it never meets itself.
 * @param {{width: number, height: number, period: number, definition: {range: number}}} ship
 * @param {number} aspect the canvas's
 */
function loopFor({ width, height, period, definition }, aspect) {
  const margin = 2 * period * definition.range + 4;
  const rows = Math.max(height + margin, Math.ceil((width + margin) / aspect), SMALL_SIDE);
  return { torus: { width: Math.round(rows * aspect), height: rows }, cover: true };
}

/** Draw back as it spreads. @param {Player} player @param {number} settlesAt After which only spaceships go farther */
function makeWay(player, settlesAt) {
  const { frame, stage } = player;
  frame.subscribe(({ generation }) => {
    const widest = generation > settlesAt ? SETTLED_VIEW : SPREADING_VIEW;
    if (player.hasBeenMoved || stage.camera.scale <= stage.camera.width / widest) return;
    const bounds = contentsOf(stage.scene)?.cells.bounds();
    if (bounds) stage.moveTo(drawnBack(stage.camera, bounds, widest));
  });
}

/** The places that a search found, which are those of generation 0. @param {Player} player @param {Box[]} marks */
function showMarks({ frame, stage }, marks) {
  stage.layers.add((pen) => {
    const corner = !frame.value.generation && contentsOf(stage.scene)?.cells.bounds();
    if (!corner) return;
    drawMarks(
      pen,
      marks.map((box) => ({ ...box, x: corner.x + box.x, y: corner.y + box.y })),
    );
  });
}

async function play() {
  const pattern = await api("GET", `patterns/${slug}/`);
  if (!fitsPlayer(pattern)) throw new Error("This pattern is too large to play here. Open it in a room to run it.");
  if (!canRun(pattern.definition)) throw new Error("This player cannot run its rule. Open it in a room to run it.");
  const { definition, grid, space, kind, period, width, height } = pattern;
  const canvas = find("canvas", HTMLCanvasElement, root);
  const loops = !grid && kind === "spaceship" && period <= LONGEST_LOOPED_PERIOD;
  const spreads = !grid && SPREADING_KINDS.includes(kind);
  const rle = pattern.rle ?? (await fetchRle());
  const player = new Player(canvas, {
    rle,
    rule: definition,
    generation: Number(/^#CXRLE.* Gen=\d*[13579]\b/m.test(rle)), // only whether it is odd matters
    ...(grid && { space, at: [grid.x, grid.y] }),
    ...(loops && loopFor(pattern, canvas.clientWidth / canvas.clientHeight || 1)),
    speed: Math.max(width, height) <= SMALL_SIDE && !spreads ? 5 : 15,
    interactive: true,
  });
  const marks = marksIn(location.hash);
  if (marks.length) showMarks(player, marks);
  else if (spreads) makeWay(player, pattern.identity?.generation ?? Infinity);
  render(html`<${PlayerControls} player=${player} />`, find(".transport", HTMLElement, root));
  player.frame.subscribe(({ clipped }) =>
    say(clipped ? "Cells have run off this player’s edge. A room has none." : ""),
  );
  if (!marks.length) player.autoplay();
}

export async function mountPlayer() {
  try {
    await play();
  } catch (error) {
    find("canvas", HTMLElement, root).hidden = true;
    find("img", HTMLElement, root).hidden = false;
    say(reasonOf(error));
  }
}
