"""The commands that wait for a host, of which it carries out as many as fit in one turn."""

import time
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from common.errors import Refusal
from rooms.answers import Answer
from rooms.commands import Order, Paint, Power
from rooms.hosting.crashes import CrashWatch
from rooms.hosting.journal import Receipt, Row
from rooms.hosting.leases import Lease, note_attempts
from rooms.hosting.pacing import INLINE_CELLS
from rooms.hosting.resources import Resources, Stopwatch
from rooms.machine.room import RoomMachine
from rooms.messages import Position

TURN_SECONDS = 0.25
TURN_BYTES = 8 * 2**20
TURN_ROWS = 1000  # PostgreSQL takes 65,535 parameters in a statement, and SQLite 32,766
LONGEST_REST_SECONDS = 1.0
INLINE_PAINTS, INLINE_PAINT_CELLS = 32, 256


@dataclass
class Work:
    rows: list[Row] = field(default_factory=list)
    events: list[dict[str, Any]] = field(default_factory=list)
    answers: dict[str, list[Answer]] = field(default_factory=dict)  # by request, for those that are finished


class CommandQueue:
    """A batch that is cut short stays first in line. Next turn, what it has done already counts as repeats."""

    def __init__(self, lease: Lease, resources: Resources, stopwatch: Stopwatch) -> None:
        self.lease, self.resources, self.timed = lease, resources, stopwatch.run
        self.batches: dict[str, list[Order]] = {}  # by request
        self.is_mid_batch = False
        self.rests_until = 0.0

    async def carry_out(self, room: RoomMachine, watch: CrashWatch, frame: Position) -> Work:
        started = time.monotonic()
        if not self.batches or started < self.rests_until:
            return Work()
        batches, allowed = dict(self.batches), None
        orders = [order for batch in batches.values() for order in batch]
        if watch.is_on:
            tried, attempts = watch.next_attempts(orders)
            await self.resources.database.run(note_attempts, self.lease, attempts)
            allowed = {order.key for order in tried}
        apply = partial(self.timed, self._apply, room, batches, watch, allowed, frame)
        work = apply() if _is_light(room, orders) else await self.resources.compute(apply)
        for request_id in work.answers:
            del self.batches[request_id]
        if (spent := time.monotonic() - started) > TURN_SECONDS:  # heavy commands, too, get no more than their share
            self.rests_until = started + spent + min(spent, LONGEST_REST_SECONDS)
        return work

    def _apply(
        self,
        room: RoomMachine,
        batches: dict[str, list[Order]],
        watch: CrashWatch,
        allowed: set[tuple[int, str]] | None,
        frame: Position,
    ) -> Work:
        work, deadline, size = Work(), time.monotonic() + TURN_SECONDS, 0
        for request_id, orders in batches.items():
            answers: list[Answer] = []
            for order in orders:
                is_full = time.monotonic() > deadline or size > TURN_BYTES or len(work.rows) > TURN_ROWS
                if work.rows and (is_full or (allowed is not None and order.key not in allowed)):
                    self.is_mid_batch = bool(answers)
                    return work
                if watch.is_guilty(order):
                    detail = "That command stops the server each time that it is tried, so it has been refused."
                    entries, answer, event = room.refuse(order, Refusal("failed", detail))
                else:
                    entries, answer, event = room.apply(order, *frame)
                answers.append(answer)
                if entries:
                    size += sum(entry.size for entry in entries)
                    work.rows += [*map(Row, entries[:-1]), Row(entries[-1], Receipt(order.author, answer))]
                    work.events += [event] if event else []
            work.answers[request_id] = answers
        self.is_mid_batch = False
        return work


def _is_light(room: RoomMachine, orders: list[Order]) -> bool:
    """A few small strokes that no rule needs to weigh take less time than a hop to a thread does under load."""
    if len(orders) > INLINE_PAINTS or room.referee.kind or room.board.cost(1) > INLINE_CELLS:
        return False
    return all(
        isinstance(order.command, Paint)
        and len(order.command.cells) <= INLINE_PAINT_CELLS
        and Power.CLEAR not in order.lacks
        for order in orders
    )
