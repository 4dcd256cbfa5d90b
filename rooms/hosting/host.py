"""The one writer of a room. Each turn lets time pass, carries out commands, commits, broadcasts and acknowledges.

Between turns nothing is uncommitted or unannounced, so whatever is read then matches the last frame.
"""

import asyncio
import logging
import math
import time
from typing import TYPE_CHECKING

import numpy as np
from django.conf import settings

from engine import Grid, InfinitePlane
from rooms import bus, metrics
from rooms.hosting import journal, reports
from rooms.hosting.broadcast import Broadcast
from rooms.hosting.commanding import TURN_SECONDS, Work, carry_out
from rooms.hosting.journal import Row
from rooms.hosting.pace import Pace, edit_interval, tick_interval
from rooms.hosting.questions import answer
from rooms.machine.room import Room
from rooms.messages import Carry, Reply, Request, Summary, ToHost, Watching, Working

if TYPE_CHECKING:
    from rooms.hosting.worker import Worker

logger = logging.getLogger(__name__)

INLINE_CELLS, INLINE_SECONDS = 1024 * 1024, 0.001  # less than a hop to a thread costs under load
SLICE_SECONDS = 0.04
LONGEST_REST_SECONDS = 1.0
CHECKPOINT_SECONDS = 2.0  # of computing, so that no replay takes much longer
CATCH_UP_SECONDS = 1.0
TOO_HEAVY = "This pattern is too heavy for that speed, so the room runs as fast as it can."


class Host:
    room: Room

    def __init__(self, worker: "Worker", room_id: int, epoch: int, summary: Summary) -> None:
        self.worker, self.room_id, self.summary = worker, room_id, summary
        self.broadcast = Broadcast(room_id, epoch)
        self.requests: dict[str, Request] = {}
        self.pace: Pace | None = None
        self.stirred = asyncio.Event()
        self.wanted_at = time.monotonic()
        self.leased_until = 0.0
        self.is_stopping = self.is_mid_batch = False
        self.rests_until = 0.0
        self.computed = 0.0  # seconds, since the last stored board
        self.pictured = (0.0, "")  # when the thumbnail was drawn, and of which version

    def stop(self) -> None:
        self.is_stopping = True
        self.stirred.set()

    def extend_lease(self, until: float) -> None:
        if self.leased_until < time.monotonic():
            self.stirred.set()
        self.leased_until = until

    def receive(self, message: ToHost) -> None:
        self.wanted_at = time.monotonic()
        if isinstance(message, Watching):
            self.broadcast.count(message)
        elif message.id in self.requests:
            bus.spawn(bus.publish(message.reply_to, Working(message.id)))
        else:
            self.requests[message.id] = message
            self.stirred.set()

    async def run(self) -> None:
        """Host the room until it falls asleep or is told to stop. Any failure ends it, and SQL has the truth."""
        subscription = bus.Subscription[ToHost](bus.host_group(self.room_id), ToHost, self.receive)
        try:
            await self._take_over()
            while not self.is_stopping and time.monotonic() < self.wanted_at + settings.ROOM_IDLE_SECONDS:
                self.stirred.clear()
                # Past its lease a host may have been replaced, and what it says may be stale.
                if time.monotonic() < self.leased_until:
                    await self._turn()
                await self._wait()
            if time.monotonic() < self.leased_until:
                await self._wind_down()
        finally:
            subscription.close()

    async def _take_over(self) -> None:
        history, receipts = await self.worker.database.run(journal.load, self.room_id)
        self.room = room = await self.worker.compute(Room, history, receipts, np.random.default_rng())
        if self.summary.seq == history.last.seq and self.summary.generation > room.board.generation:
            await self.worker.compute(room.advance, self.summary.generation - room.board.generation, CATCH_UP_SECONDS)
        await self._commit([Row(room.mark("takeover"))])
        self.broadcast.begin(room)
        self._follow_room()

    async def _wind_down(self) -> None:
        if self.room.board.generation != self.room.history.last.generation:
            await self._commit([Row(await self.worker.compute(self.room.mark, "checkpoint"))])
        self.broadcast.hubs.clear()
        self._follow_room()
        await self._draw_thumbnail(at_most_every=0)

    def _next_turn(self) -> float:
        """When commands or generations are next due."""
        viewers, framed_at = self.broadcast.viewers, self.broadcast.framed_at
        times = [math.inf]
        if self._waiting_commands():
            times.append(max(self.rests_until, framed_at + edit_interval(viewers)))
        if self.pace and not self.is_mid_batch:
            times.append(max(self.pace.next_due, framed_at + tick_interval(viewers, len(self.worker.running))))
        return min(times)

    async def _wait(self) -> None:
        now = time.monotonic()
        wake_at = min(self._next_turn() if now < self.leased_until else math.inf, now + 1)
        alarm = asyncio.get_running_loop().call_later(wake_at - now, self.stirred.set)
        await self.stirred.wait()
        alarm.cancel()

    async def _turn(self) -> None:
        if time.monotonic() >= self._next_turn():
            await self._change()
        await self._answer_questions()
        self._follow_room()
        await self._draw_thumbnail(at_most_every=10)

    async def _answer_questions(self) -> None:
        deadline = time.monotonic() + TURN_SECONDS
        for request in [request for request in self.requests.values() if not isinstance(request.question, Carry)]:
            if time.monotonic() > deadline:
                self.stirred.set()  # the rest can wait until commands have had a turn
                return
            await self._reply(request, await self.worker.compute(answer, self.room, self.broadcast.position, request))

    async def _change(self) -> None:
        rows = []
        if self.pace and not self.is_mid_batch:
            await self._tick(self.pace)
            if self.worker.must_give_way(self.room_id):
                await self.worker.compute(self.room.shed_memory)
            if not self.room.running:
                rows.append(Row(self.room.mark("pause")))
        work = await self._carry_out()
        rows += work.rows
        if self.computed >= CHECKPOINT_SECONDS or (rows and self.room.history.needs_checkpoint):
            rows.append(Row(await self.worker.compute(self.room.mark, "checkpoint")))
        if rows:
            await self._commit(rows)
        await self.broadcast.frame(self.room, [row.entry for row in rows], work.events)
        for request, answers in work.finished:
            await self._reply(request, Reply(request.id, answers))

    async def _tick(self, pace: Pace) -> None:
        board, started = self.room.board, time.monotonic()
        metrics.TICK_LATENESS.observe(max(0, started - self._next_turn()))
        due, done = pace.due(started, in_powers_of_two=not isinstance(board, Grid)), 0
        if not due:
            return
        if isinstance(board, Grid) and board.width * board.height <= INLINE_CELLS:
            done = self.room.advance(due, INLINE_SECONDS)
        if done < due and self.room.running:
            done += await self.worker.compute(self.room.advance, due - done, SLICE_SECONDS)
        spent = time.monotonic() - started
        self.computed += spent
        # n rooms that want all they can get have 1/(n + 1) of a core each.
        (self.worker.hungry.add if done < due else self.worker.hungry.discard)(self.room_id)
        pace.settle(done, rest_until=started + spent * (1 + max(1, len(self.worker.hungry))))
        if self.room.running and (pace.is_behind or done == due):
            self.room.notice = TOO_HEAVY if pace.is_behind else None

    async def _carry_out(self) -> Work:
        waiting, started = self._waiting_commands(), time.monotonic()
        if not waiting or started < self.rests_until:
            return Work()
        work = await self.worker.compute(carry_out, self.room, waiting, self.broadcast.next_position)
        spent = time.monotonic() - started
        self.computed += spent
        self.is_mid_batch = work.is_mid_batch
        if spent > TURN_SECONDS:  # heavy commands, too, get no more than their share
            self.rests_until = started + spent + min(spent, LONGEST_REST_SECONDS)
        return work

    def _waiting_commands(self) -> list[Request]:
        return [request for request in self.requests.values() if isinstance(request.question, Carry)]

    async def _commit(self, rows: list[Row]) -> None:
        await self.worker.database.run(journal.append, self.room_id, rows)
        if any(row.entry.board for row in rows):
            self.computed = 0
            history, first = self.room.history, self.room.history.first
            history.forget_oldest()
            if history.first is not first:
                await self.worker.database.run(journal.forget, self.room_id, history.first.seq, history.last.seq)

    async def _reply(self, request: Request, reply: Reply) -> None:
        await bus.publish(request.reply_to, reply)
        del self.requests[request.id]

    def _follow_room(self) -> None:
        """Bring the pace and the summary into line with the room."""
        room = self.room
        if not room.running:
            self.pace = None
            self.worker.hungry.discard(self.room_id)
        elif self.pace is None or self.pace.speed != room.speed:
            self.pace = Pace(room.speed, time.monotonic())
        (self.worker.running.add if room.running else self.worker.running.discard)(self.room_id)
        if isinstance(room.board, InfinitePlane):
            self.worker.plane_bytes[self.room_id] = room.board.bytes_used
        else:
            self.worker.plane_bytes.pop(self.room_id, None)
        viewers = self.broadcast.viewers
        self.summary = reports.summary(room.board, seq=room.history.last.seq, running=room.running, viewers=viewers)

    async def _draw_thumbnail(self, at_most_every: float) -> None:
        drawn_at, version = self.pictured
        if version != self.room.version and time.monotonic() - drawn_at >= at_most_every:
            self.pictured = (time.monotonic(), self.room.version)
            png = await self.worker.compute(reports.thumbnail, self.room.board)
            await self.worker.database.run(journal.save_thumbnail, self.room_id, png)
