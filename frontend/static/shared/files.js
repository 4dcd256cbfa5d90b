/** Files that the server makes, and handing them to the person. */

/** @import { Options } from "./api.js" */
import { finished, request } from "./api.js";

/** The file that a route answers with, at once or by a job.
 * @param {string} method @param {string} path @param {Options} [options] @returns {Promise<Blob>} */
export async function fileFrom(method, path, { signal, ...options } = {}) {
  try {
    // This request is never aborted, since only its answer names the job that must then be cancelled.
    const response = await request(method, path, options);
    if (response.status !== 202) return await response.blob();
    const { url } = await finished(await response.json(), signal);
    return await (await request("GET", url, { signal })).blob();
  } finally {
    signal?.throwIfAborted();
  }
}

/** @param {Blob | string} content @param {string} name */
export function saveFile(content, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content instanceof Blob ? content : new Blob([content]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
