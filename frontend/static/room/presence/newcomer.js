/** An invitation asks for no name. It sets this flag, and the room asks instead. */

import { signal } from "@preact/signals";

const KEY = "lifeserver.unnamed";

export const isUnnamed = signal(localStorage.getItem(KEY) !== null);

/** @param {boolean} unnamed */
export function setUnnamed(unnamed) {
  if (unnamed) localStorage.setItem(KEY, "");
  else localStorage.removeItem(KEY);
  isUnnamed.value = unnamed;
}
