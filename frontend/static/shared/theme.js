/** The colour theme: personal, remembered, and the same on every page. Until one is chosen, the system's holds. */
import { signal } from "@preact/signals-core";

const KEY = "lifeserver.theme";
const root = document.documentElement;

/** Labels by `data-theme` value. */
export const THEMES = { dark: "Dark", light: "Light", contrast: "High contrast", phosphor: "Phosphor", amber: "Amber" };

/** The current theme's name. It changes after the colours have, so an effect on it may read them. */
export const theme = signal(root.dataset.theme ?? "dark");

/** @param {string} name */
function show(name) {
  root.dataset.theme = name;
  theme.value = name;
}

/** @param {string} name */
export function setTheme(name) {
  show(name);
  localStorage.setItem(KEY, name);
}

/**
 * A variable of tokens.css, for drawing on a canvas.
 * @param {string} name such as "--cell"
 */
export const themeColor = (name) => getComputedStyle(root).getPropertyValue(name).trim();

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

addEventListener("storage", ({ key, newValue }) => {
  if (key === KEY && newValue) show(newValue);
});
