"""Carrying out as many of the waiting commands as fit in one turn."""

import time
from dataclasses import dataclass, field
from typing import Any

from rooms.answers import Answer
from rooms.hosting import frames
from rooms.hosting.journal import Receipt, Row
from rooms.machine.room import Room
from rooms.messages import Carry, Position, Request

TURN_SECONDS = 0.25
TURN_BYTES = 8 * 2**20
TURN_ROWS = 1000  # PostgreSQL takes 65,535 parameters in a statement, and SQLite 32,766


@dataclass
class Work:
    rows: list[Row] = field(default_factory=list)
    events: list[dict[str, Any]] = field(default_factory=list)
    finished: list[tuple[Request, list[Answer]]] = field(default_factory=list)
    is_mid_batch: bool = False


def carry_out(room: Room, requests: list[Request], frame: Position) -> Work:
    """A batch that is cut short stays first in line. Next turn, what it has done already counts as repeats."""
    work, deadline, size = Work(), time.monotonic() + TURN_SECONDS, 0
    for request in requests:
        assert isinstance(request.question, Carry)
        answers: list[Answer] = []
        for order in request.question.orders:
            if work.rows and (time.monotonic() > deadline or size > TURN_BYTES or len(work.rows) > TURN_ROWS):
                work.is_mid_batch = bool(answers)
                return work
            entries, answer = room.apply(order, *frame)
            answers.append(answer)
            if entries:
                size += sum(entry.size for entry in entries)
                work.rows += [*map(Row, entries[:-1]), Row(entries[-1], Receipt(order.author, answer))]
                if entries[0].action not in ("paint", "refusal"):
                    work.events.append(frames.event(order, entries[0]))
        work.finished.append((request, answers))
    return work
