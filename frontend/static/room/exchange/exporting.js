/** Takes the board, or a box of it, out of the room. */

/** @import { Box } from "../../life/geometry.js" */
import { needsEdges } from "../../life/engine/rules.js";
import { request } from "../../shared/api.js";
import { fileFrom, saveFile } from "../../shared/files.js";
import { colouredRule, rule } from "../replica/client.js";
import { room, slug, wrapping } from "../session/state.js";

/** The server's, by extension. @type {Record<string, {label: string, holds_states: boolean}>} */
export const FORMATS = JSON.parse(document.getElementById("formats")?.textContent ?? "{}");

/** The server's file names the board's grid, so that it runs the same elsewhere.
 * @param {Box | null} box @param {string} format @param {{states?: "all"}} [options] */
export async function regionFile(box, format, options) {
  const query = { ...box, ...wrapping(box), ...options };
  return (await request("GET", `rooms/${slug}/board.${format}`, { query })).text();
}

/**
 * A picture of a file that names a grid shows the whole grid, on which a small pattern is a speck. So such a pattern
 * is drawn as if on the plane, unless it has to run and its rule cannot run there.
 * @param {string} file @param {"png" | "gif"} kind
 */
function framed(file, kind) {
  if (kind === "gif" && needsEdges(colouredRule.value ?? rule.value)) return file;
  return file.replace(
    /^(x = (\d+), y = (\d+), rule = [^:\n]+):[TP](\d+),(\d+)$/m,
    (header, onPlane, width, height, gridWidth, gridHeight) => {
      return 2 * width <= gridWidth && 2 * height <= gridHeight ? onPlane : header;
    },
  );
}

/** @param {string} file @param {"png" | "gif"} kind @returns {Promise<Blob>} */
export function picture(file, kind) {
  return fileFrom("POST", "render/", { body: framed(file, kind), query: { kind } });
}

/** @param {Blob | string} content @param {string} extension */
export function download(content, extension) {
  saveFile(content, `${room.value?.name ?? "board"}.${extension}`);
}
