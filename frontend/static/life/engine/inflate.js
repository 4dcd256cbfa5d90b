/** Undo zlib. @param {Uint8Array<ArrayBuffer>[]} parts */
export function inflate(parts) {
  const source = new ReadableStream({
    start(controller) {
      for (const part of parts) controller.enqueue(part);
      controller.close();
    },
  });
  return new Response(source.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}
