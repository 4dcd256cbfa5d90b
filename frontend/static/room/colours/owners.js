/** Whose each colour is, and how the colours look on this page. */

/** @import { Signal } from "@preact/signals" */
import { computed, effect, signal } from "@preact/signals";
import { stateOfOwner } from "../../life/engine/rules.js";
import { theme, themeColor } from "../../shared/theme.js";
import { colouredRule } from "../replica/client.js";
import { board, you } from "../session/state.js";

/** People's ids, in the order of their states. */
export const owners = computed(() => board.value?.owners ?? []);

/** The state that we draw in, or will if nobody else gets it first. */
export const ownState = computed(() => stateOfOwner(owners.value, you.value?.id));

/** The state whose cells stand out from all the others, or 0. @type {Signal<number>} */
export const spotlight = signal(0);

/** The board's colours by state, or null in a room without them. The spotlight works by lightness alone. */
export const boardColours = computed(() => {
  const colours = colouredRule.value?.colours;
  if (!colours || !spotlight.value || !theme.value) return colours ?? null;
  const lit = themeColor("--text");
  const dim = `color-mix(in srgb, ${lit} 24%, ${themeColor("--board-bg")})`;
  return colours.map((colour, state) => colour && (state === spotlight.value ? lit : dim));
});

/** @param {number} state */
export function colourOfState(state) {
  return colouredRule.value?.colours[state] ?? "gray";
}

/** The colour of someone's cells, if they have one. @param {number} id */
export function cellColourOf(id) {
  return owners.value.includes(id) ? colourOfState(stateOfOwner(owners.value, id)) : null;
}

/** @type {Map<string, number>} */
const hues = new Map();

/** As OKLCH counts it, which the browser works out. @param {string} colour */
export function hueOfColour(colour) {
  if (!hues.has(colour)) {
    const probe = document.body.appendChild(document.createElement("span"));
    probe.style.color = `color-mix(in oklch, ${colour}, ${colour})`;
    hues.set(colour, Math.round(Number.parseFloat(getComputedStyle(probe).color.split(" ")[2])) || 0);
    probe.remove();
  }
  return hues.get(colour) ?? 0;
}

effect(() => {
  if (!colouredRule.value) spotlight.value = 0;
});
