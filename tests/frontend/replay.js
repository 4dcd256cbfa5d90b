// Replays the frames on standard input with the browser's replica, and prints what it holds after each.

import { text } from "node:stream/consumers";
import { crc32 } from "../../frontend/static/life/engine/crc32.js";
import { inflate } from "../../frontend/static/life/engine/inflate.js";
import { prepared } from "../../frontend/static/life/engine/kernels/index.js";
import { contentsOf } from "../../frontend/static/life/engine/scene.js";
import { KeyFrameReader } from "../../frontend/static/room/replica/key-frames.js";
import { Replica } from "../../frontend/static/room/replica/replica.js";

async function replay({ parts, steps, lists }) {
  const reader = new KeyFrameReader();
  const whole = parts.map((part) => reader.read(new Uint8Array(Buffer.from(part, "base64")).buffer)).at(-1);
  const replica = new Replica({
    ...whole.key,
    definition: await prepared(whole.key.definition),
    payload: await inflate(whole.parts),
  });
  return steps.map((step) => {
    replica.receive(step);
    while (replica.replay(true));
    const { generation, population, isWrong } = replica;
    const scene = replica.scene(null);
    const cells = lists ? contentsOf(scene).cells.drawing(scene.exact) : {};
    return {
      generation,
      population,
      isWrong,
      checksum: crc32(replica.board.planes.data),
      exact: scene.exact,
      ...cells,
    };
  });
}

console.log(JSON.stringify(await Promise.all(JSON.parse(await text(process.stdin)).map(replay))));
