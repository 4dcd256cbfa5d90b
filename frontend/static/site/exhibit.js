/** Brings gallery/player.html to life, on a pattern's page and in its embed. */
import { render } from "preact";
import { api, request } from "../shared/api.js";
import { html } from "../shared/ui.js";
import { find, reasonOf } from "./dom.js";
import { fitsPlayer, Playback, Transport } from "./transport.js";

const SMALL_SIDE = 20; // small things are watched slowly

const root = find(".player", HTMLElement);
export const slug = root.dataset.slug;

export const fetchRle = async () => (await request("GET", `/p/${slug}.rle`)).text();

/** @param {string} words */
const say = (words) => Object.assign(find(".notice", HTMLElement, root), { textContent: words, hidden: !words });

async function play() {
  const pattern = await api("GET", `patterns/${slug}/`);
  if (!fitsPlayer(pattern)) throw new Error("This pattern is too large to play here. Open it in a room to run it.");
  const { table, grid, width, height } = pattern;
  const playback = new Playback(find("canvas", HTMLCanvasElement, root), {
    rle: pattern.rle ?? (await fetchRle()),
    table,
    ...(grid && { [grid.topology]: grid, at: [grid.x, grid.y] }),
    speed: Math.max(width, height) <= SMALL_SIDE && pattern.kind !== "settles" ? 5 : 15,
    interactive: true,
  });
  render(html`<${Transport} playback=${playback} />`, find(".transport", HTMLElement, root));
  playback.frame.subscribe(({ clipped }) =>
    say(clipped ? "Cells have run off this player’s edge. A room has none." : ""),
  );
  playback.autoplay();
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
