/** Takes the board, or a box of it, out of the room. */

/** @import { Box } from "../../life/geometry.js" */
import { finished, request } from "../../shared/api.js";
import { room, slug } from "../session/state.js";

/** The server's file names the board's grid, so that it runs the same elsewhere.
 * @param {Box | null} box @param {"rle" | "mc"} format */
export async function regionFile(box, format) {
  return (await request("GET", `rooms/${slug}/board.${format}`, { query: { ...box } })).text();
}

/** @param {string} file @param {"png" | "gif"} kind @returns {Promise<Blob>} */
export async function picture(file, kind) {
  const response = await request("POST", "render/", { body: file, query: { kind } });
  if (response.status !== 202) return response.blob();
  const { url } = await finished(await response.json());
  return (await request("GET", url)).blob();
}

/** @param {Blob | string} content @param {string} extension */
export function download(content, extension) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content instanceof Blob ? content : new Blob([content]));
  link.download = `${room.value?.name ?? "board"}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
