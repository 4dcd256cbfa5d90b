/** Takes the board, or a box of it, out of the room. */

/** @import { Box } from "../../life/geometry.js" */
import { request } from "../../shared/api.js";
import { saveFile } from "../../shared/files.js";
import { room, slug, wrapping } from "../session/state.js";

/** The server's, by extension. @type {Record<string, {label: string, holds_states: boolean}>} */
export const FORMATS = JSON.parse(document.getElementById("formats")?.textContent ?? "{}");

/** The server's file names the board's grid, so that it runs the same elsewhere.
 * @param {Box | null} box @param {string} format @param {{states?: "all"}} [options] */
export async function regionFile(box, format, options) {
  const query = { ...box, ...wrapping(box), ...options };
  return (await request("GET", `rooms/${slug}/board.${format}`, { query })).text();
}

/** @param {Blob | string} content @param {string} extension */
export function download(content, extension) {
  saveFile(content, `${room.value?.name ?? "board"}.${extension}`);
}
