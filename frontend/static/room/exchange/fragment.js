/** A self-contained link is /open#1.DATA, where 1 is the format and DATA is a pattern file, gzipped, in base64url. */

const FORMAT = "1.";

/** @param {string} origin @param {string} rle */
export async function linkCarrying(origin, rle) {
  const packed = await new Response(new Blob([rle]).stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `${origin}/open#${FORMAT}${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** The file stays gzipped, since the API reads that, and holds it to its limits. @param {string} hash */
export function fileIn(hash) {
  const data = hash.startsWith(`#${FORMAT}`) ? hash.slice(1 + FORMAT.length) : "";
  if (!/^[\w-]+$/.test(data) || data.length % 4 === 1) {
    throw new Error("This link carries no pattern. It may have been cut short when it was copied.");
  }
  const bytes = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
  return new Blob([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))]);
}
