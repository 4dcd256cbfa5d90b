import assert from "node:assert/strict";
import test from "node:test";
import { Confirmations } from "../../frontend/static/room/replica/confirmations.js";
import { Pacer } from "../../frontend/static/room/replica/pacer.js";
import { Outbox } from "../../frontend/static/room/session/outbox.js";

async function outboxWith(context, ...types) {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const sent = [];
  const outbox = new Outbox((batch) => sent.push(batch));
  const answers = types.map((type) => outbox.post({ type }));
  await null;
  return { outbox, sent, answers };
}

test("one batch is in flight, and is sent again with the same ids until it is answered", async (context) => {
  const { outbox, sent, answers } = await outboxWith(context, "play", "step");
  outbox.post({ type: "pause" });
  await null;
  context.mock.timers.tick(5000);
  assert.deepEqual(sent, [sent[0], sent[0]]);

  for (const { id } of sent[0]) outbox.receive({ type: "ack", id });
  assert.equal((await answers[1]).id, sent[0][1].id);
  assert.deepEqual(
    sent[2].map(({ type }) => type),
    ["pause"],
  );
});

test("a throttled command is sent again when the server says", async (context) => {
  const { outbox, sent } = await outboxWith(context, "play");
  outbox.receive({ type: "refused", id: sent[0][0].id, code: "throttled", retry_after: 0.3 });
  context.mock.timers.tick(299);
  assert.equal(sent.length, 1);
  context.mock.timers.tick(1);
  assert.deepEqual(sent[1], sent[0]);
});

test("sixty generations a second, in uneven bursts, are shown one to a frame", () => {
  const pacer = new Pacer();
  const shown = [];
  for (let frame = 0, burst = 0, known = 0, reached = 0; frame < 600; frame++) {
    if (frame - known >= [3, 4, 2, 5][burst % 4]) {
      pacer.noteBurst(frame - known);
      [known, burst] = [frame, burst + 1];
    }
    shown.push(pacer.allow((frame % 2 ? 16.4 : 16.93) / 1000, known - reached, 60));
    reached += shown.at(-1);
  }
  assert.deepEqual(new Set(shown.slice(60)), new Set([1]));
});

test("a page that stops asking when it runs dry still settles at one generation a frame", () => {
  const pacer = new Pacer();
  const shown = [];
  for (let frame = 1, askedAt = 0, backlog = 0; frame < 120; frame++) {
    if (frame % 3 === 0) {
      pacer.noteBurst(3);
      backlog += 3;
    }
    shown.push(backlog && pacer.allow((frame - askedAt) / 60, backlog, 60));
    if (backlog) askedAt = frame;
    backlog -= shown.at(-1);
  }
  assert.deepEqual(new Set(shown.slice(10)), new Set([1]));
});

test("a backlog is caught up within a second or so", () => {
  const pacer = new Pacer();
  let backlog = 500;
  for (let frame = 0; frame < 70; frame++) backlog -= pacer.allow(1 / 60, backlog, 30);
  assert.equal(backlog, 0);
});

test("a wrong checksum asks once for a key frame, which is confirmed as soon as it shows", (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const sent = [];
  const confirmations = new Confirmations(({ type, frame }) => sent.push(frame ?? type));
  confirmations.received({ type: "step", frame: 8 });
  confirmations.received({ type: "step", frame: 9 });
  confirmations.replayed(8, true);
  confirmations.replayed(8, true);
  context.mock.timers.tick(1000);
  assert.deepEqual(sent, ["resync", 9]);
  confirmations.received({ type: "key", frame: 12 });
  confirmations.replayed(12, false);
  assert.equal(sent.at(-1), 12);
});

test("a spectator's batches are shown at one generation a frame", () => {
  const pacer = new Pacer();
  const shown = [];
  for (let frame = 1, backlog = 0, known = 0, batch = 0; frame < 600; frame++) {
    if (frame - known >= [30, 33, 27, 30][batch % 4]) {
      pacer.noteBurst(3);
      [backlog, known, batch] = [backlog + frame - known, frame, batch + 1];
    }
    shown.push(backlog && pacer.allow(1 / 60, backlog, 60, 0.5));
    backlog -= shown.at(-1);
  }
  assert.deepEqual(new Set(shown.slice(150)), new Set([1]));
});

test("a spectator confirms steps rarely, and at once when it is no longer one", (context) => {
  context.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  const sent = [];
  const confirmations = new Confirmations(({ frame }) => sent.push(frame));
  const replay = (frame) => [confirmations.received({ type: "step", frame }), confirmations.replayed(frame, false)];
  confirmations.allow(15);
  replay(1);
  context.mock.timers.tick(5000);
  assert.deepEqual(sent, []);
  context.mock.timers.tick(6000);
  replay(2);
  assert.deepEqual(sent, [1]);
  confirmations.allow(1);
  assert.deepEqual(sent, [1, 2]);
});
