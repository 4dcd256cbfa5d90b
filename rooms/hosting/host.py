"""The one writer of a room. Each turn lets time pass, carries out commands, commits, broadcasts and acknowledges.

Between turns nothing is uncommitted or unannounced, so whatever is read then matches the last frame.
"""

import asyncio
import math
import random
import time
from contextlib import suppress

import numpy as np
from django.conf import settings

from engine import LifeError
from engine.space import rule_and_space
from rooms import bus
from rooms.commands import Order
from rooms.hosting import journal, reports
from rooms.hosting.broadcast import Broadcast
from rooms.hosting.command_queue import CommandQueue
from rooms.hosting.crashes import CrashWatch
from rooms.hosting.journal import Row
from rooms.hosting.leases import Lease
from rooms.hosting.pacing import BUSY_ROOMS, EDIT_INTERVAL, Ticker, tick_interval
from rooms.hosting.reads import Reads
from rooms.hosting.referee_task import RefereeTask
from rooms.hosting.resources import Resources, Stopwatch
from rooms.hosting.thumbnails import Thumbnailer
from rooms.machine.room import RoomMachine
from rooms.messages import ApplyCommands, Replies, Reply, ToHost, Watching, Working

CHECKPOINT_SECONDS = 2.0  # of computing, so that no replay takes much longer
SHARED_CHECKPOINT_SECONDS = 300  # by the clock, after which the worker's running rooms share that allowance
CATCH_UP_SECONDS = 1.0
SUMMARY_SECONDS = 0.25  # for which a running room's summary is good enough


def _sharing_time() -> float:
    """Scattered, so that rooms which woke together do not all checkpoint together."""
    return time.monotonic() + SHARED_CHECKPOINT_SECONDS * random.uniform(0.5, 1.5)


class Host:
    room: RoomMachine
    crash_watch: CrashWatch

    def __init__(self, lease: Lease, resources: Resources) -> None:
        self.lease, self.resources, self.room_id = lease, resources, lease.room_id
        self.woken = asyncio.Event()
        self.broadcast = Broadcast(lease.room_id, lease.epoch)
        self.computed = Stopwatch()  # since the last stored board
        self.commands = CommandQueue(lease, resources, self.computed)
        self.reads = Reads(resources, self._reply, self.woken.set)
        self.ticker = Ticker(lease.room_id, resources, self.computed)
        self.referee_task = RefereeTask(lease.room_id, self._queue_own)
        self.thumbnailer = Thumbnailer(lease, resources)
        self.askers: dict[str, str] = {}  # where each open request's reply goes
        self.wanted_at = time.monotonic()
        self.is_stopping = False
        self.compiling: asyncio.Future[None] | None = None  # the kernels of the room's rule, if they are not ready
        self.least_cache_bytes = 0  # what was left when the cache was last dropped
        self.summarised_at = 0.0
        self.shares_at = _sharing_time()

    def stop(self) -> None:
        self.is_stopping = True
        self.woken.set()

    async def run(self) -> None:
        """Host the room until it falls asleep or is told to stop. Any failure ends it, and SQL has the truth."""
        subscription = bus.Subscription[ToHost](bus.host_group(self.room_id), ToHost, self._receive)
        try:
            await self._take_over()
            while not self.is_stopping and time.monotonic() < self.wanted_at + settings.ROOM_IDLE_SECONDS:
                self.woken.clear()
                if self.lease.is_held:
                    await self._turn()
                if self.referee_task.is_running:
                    self.wanted_at = time.monotonic()
                await self._wait()
            if self.lease.is_held:
                await self._wind_down()
        finally:
            subscription.close()
            self.referee_task.cancel()
            self.resources.note(self.room_id, running=False, cache_bytes=0)
            # Callbacks tie the host into cycles, and the collector may not come by for hours.
            vars(self).pop("room", None)

    def _receive(self, message: ToHost) -> None:
        self.wanted_at = time.monotonic()
        if isinstance(message, Watching):
            self.broadcast.count(message)
        elif message.id in self.askers:
            bus.spawn(bus.publish(message.reply_to, Working(message.id)))
        else:
            self.askers[message.id] = message.reply_to
            if not isinstance(question := message.question, ApplyCommands):
                self.reads.add(message.id, question)
                self.woken.set()
            elif rules := [rule for order in question.orders if (rule := getattr(order.command, "rule", None))]:
                bus.spawn(self._queue_once_compiled(message.id, question.orders, rules))
            else:
                self._queue(message.id, question.orders)

    def _queue(self, request_id: str, orders: list[Order]) -> None:
        if not self.commands.batches:  # otherwise the next turn is already arranged
            self.woken.set()
        self.commands.batches[request_id] = orders

    async def _queue_once_compiled(self, request_id: str, orders: list[Order], rules: list[str]) -> None:
        """Meanwhile the room goes on under its old rule."""
        for text in rules:
            with suppress(LifeError):  # the command itself will be refused
                rule, space = await self.resources.compute(rule_and_space, text)
                if compiling := self.resources.rules.pending(rule, space or self.lease.summary.space):
                    await compiling
        self._queue(request_id, orders)

    def _queue_own(self, order: Order) -> None:
        """The referee's order, whose answer nobody waits for."""
        self._queue(order.command.id, [order])

    async def _reply(self, replies: list[Reply]) -> None:
        replies = [reply for reply in replies if reply.id in self.askers]
        for asker in {self.askers[reply.id] for reply in replies}:
            await bus.publish(asker, Replies([reply for reply in replies if self.askers[reply.id] == asker]))
        for reply in replies:
            del self.askers[reply.id]

    async def _take_over(self) -> None:
        history, receipts = await self.resources.chores.run(journal.load, self.room_id)
        self.room = room = await self.resources.compute(RoomMachine, history, receipts, np.random.default_rng())
        self.crash_watch = CrashWatch(self.lease.attempts, receipts, follows_crash=self.lease.follows_crash)
        if compiling := self.resources.rules.pending(room.board.rule, room.board.space):
            await compiling
        reached = self.lease.summary
        if reached.seq == history.last.seq and reached.generation > room.board.generation:
            await self.resources.compute(room.advance, reached.generation - room.board.generation, CATCH_UP_SECONDS)
        await self._commit([Row(room.take_over())])
        await self.broadcast.begin(room)
        self._follow_room()

    async def _wind_down(self) -> None:
        if self.room.board.generation != self.room.history.last.generation:
            await self._commit([await self._checkpoint()])
        self.broadcast.viewers = 0
        self._summarise()
        if not self.is_stopping or self.thumbnailer.is_queue_short:  # a busy worker's handover cannot wait for them
            await self.thumbnailer.draw(self.room)

    def _next_change(self) -> float:
        """When commands or generations are next due."""
        if self.compiling and not self.compiling.done():
            return math.inf
        framed_at, running = self.broadcast.framed_at, len(self.resources.running)
        edit_at = max(self.commands.rests_until, framed_at + EDIT_INTERVAL) if self.commands.batches else math.inf
        if self.commands.is_mid_batch:
            return edit_at
        interval = tick_interval(running, is_idle_crowd=self.broadcast.is_idle_crowd)
        return min(edit_at, max(self.ticker.next_due, framed_at + interval))

    async def _wait(self) -> None:
        now = time.monotonic()
        wake_at = min(self._next_change() if self.lease.is_held else math.inf, now + 1)
        if len(self.resources.running) > BUSY_ROOMS and not self.commands.batches:
            await self.resources.alarms.wait(self.woken, wake_at)
        else:
            alarm = asyncio.get_running_loop().call_later(wake_at - now, self.woken.set)
            await self.woken.wait()
            alarm.cancel()

    async def _turn(self) -> None:
        if time.monotonic() >= (due_at := self._next_change()):
            await self._change(due_at)
        if self.reads.waiting:
            await self.reads.start(self.room, self.broadcast.position)
        self._follow_room()
        self.referee_task.follow(self.room)
        await self._keep_to_share()
        if self.thumbnailer.is_due(self.room):
            await self.thumbnailer.draw(self.room)

    async def _change(self, due_at: float) -> None:
        room, rows = self.room, []
        if room.running and not self.commands.is_mid_batch:
            await self.ticker.tick(room, due_at)
            if not room.running:
                rows.append(Row(room.mark("pause")))
        work = await self.commands.carry_out(room, self.crash_watch, self.broadcast.next_position)
        rows += work.rows
        if self._is_replay_long() or (rows and room.history.needs_checkpoint):
            rows.append(await self._checkpoint())
        await self._announce(rows, work.events)
        if work.answers:
            await self._reply([Reply(request_id, answers) for request_id, answers in work.answers.items()])

    def _is_replay_long(self) -> bool:
        """A worker that takes over from this one has all its rooms to replay."""
        sharers = len(self.resources.running) if self.room.running and time.monotonic() > self.shares_at else 1
        return self.computed.seconds * max(1, sharers) >= CHECKPOINT_SECONDS

    async def _keep_to_share(self) -> None:
        """Drop what the board has remembered, if the worker is short of memory. A running room would only refill it."""
        room = self.room
        if room.board.cache_bytes > self.least_cache_bytes and self.resources.is_over_share(self.room_id):
            await self.resources.compute(room.drop_cache)
            self.least_cache_bytes = room.board.cache_bytes
            if room.running:
                room.pause("This room was using more than its share of the memory.")
                await self._announce([Row(room.mark("pause"))], [])
            self._follow_room()

    async def _checkpoint(self) -> Row:
        return Row(await self.resources.compute(self.room.mark, "checkpoint"))

    async def _announce(self, rows: list[Row], events: list[dict[str, object]]) -> None:
        if rows:
            await self._commit(rows)
        await self.broadcast.frame(self.room, [row.entry for row in rows], events)

    async def _commit(self, rows: list[Row]) -> None:
        database, history = self.resources.database, self.room.history
        await database.run(journal.append, self.room_id, self.lease.epoch, rows)
        if any(row.entry.board for row in rows):
            self.computed.seconds, self.least_cache_bytes, first = 0, 0, history.first
            self.shares_at = _sharing_time()
            history.forget_oldest()
            if history.first is not first:
                await database.run(journal.forget, self.room_id, history.first.seq, history.last.seq)

    def _follow_room(self) -> None:
        """Bring the pace, the worker's accounts and the summary into line with the room."""
        room = self.room
        self.ticker.follow(room)
        self.compiling = self.resources.rules.pending(room.board.rule, room.board.space)
        if self.compiling:
            self.compiling.add_done_callback(lambda _: self.woken.set())
        self.resources.note(self.room_id, running=room.running, cache_bytes=room.board.cache_bytes)
        is_recent = room.running and time.monotonic() < self.summarised_at + SUMMARY_SECONDS
        if not is_recent or self.lease.summary.seq != room.history.last.seq:
            self._summarise()

    def _summarise(self) -> None:
        room, viewers, self.summarised_at = self.room, self.broadcast.viewers, time.monotonic()
        self.lease.summary = reports.summary(
            room.board, seq=room.now.seq, running=room.running, viewers=viewers, play=room.referee.kind
        )
