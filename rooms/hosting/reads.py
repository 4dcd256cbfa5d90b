"""Answering the questions that change nothing. Only the taking of a snapshot happens in the host's turn."""

import logging
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, assert_never

from common.errors import body_of
from engine import LifeError
from rooms import bus, messages
from rooms.hosting import frames, reports
from rooms.hosting.resources import Resources
from rooms.machine.room import RoomMachine
from rooms.machine.timeline import timeline
from rooms.messages import Position, Read, Reply

logger = logging.getLogger(__name__)

TURN_SECONDS = 0.1

Finish = Callable[[], Any]
"""The slow part of a read, which has a snapshot of its own and so can run beside the room."""


class Reads:
    def __init__(
        self, resources: Resources, reply: Callable[[list[Reply]], Awaitable[None]], wake: Callable[[], None]
    ) -> None:
        self.resources, self.reply, self.wake = resources, reply, wake
        self.waiting: dict[Read, list[str]] = {}  # those who ask the same share one answer
        self.is_copying = False  # one whole board at a time, however many people download

    def add(self, request_id: str, question: Read) -> None:
        self.waiting.setdefault(question, []).append(request_id)

    async def start(self, room: RoomMachine, position: Position) -> None:
        deadline = time.monotonic() + TURN_SECONDS
        for question in list(self.waiting):
            copies = isinstance(question, messages.GetPattern | messages.GetBoard)
            if copies and self.is_copying:
                continue
            if time.monotonic() > deadline:
                self.wake()  # the rest can wait until commands have had a turn
                return
            self.is_copying |= copies
            request_ids = self.waiting.pop(question)
            taken = await self.resources.compute(_attempt, partial(_take_snapshot, room, position, question))
            bus.spawn(self._finish(taken, request_ids, copies=copies))

    async def _finish(self, taken: Reply, request_ids: list[str], *, copies: bool) -> None:
        try:
            done = taken if taken.refusal else await self.resources.compute(_attempt, taken.result)
            for request_id in request_ids:  # one at a time, since each may be large
                await self.reply([Reply(request_id, done.result, done.refusal)])
        finally:
            if copies:
                self.is_copying = False
                self.wake()


def _attempt(work: Callable[[], Any]) -> Reply:
    try:
        return Reply("", work())
    except LifeError as error:
        return Reply("", refusal=body_of(error))
    except Exception:  # the asker would only ask again, and bring the next host down too
        logger.exception("Could not answer a question about a room")
        return Reply("", refusal={"code": "failed", "detail": "The server could not work that out."})


def _take_snapshot(room: RoomMachine, position: Position, question: Read) -> Finish:
    match question:
        case messages.GetKeyFrame(spec):
            return frames.key_frame(room, position, spec)
        case messages.GetPattern(box, wrap):
            board = room.board.copy(None if wrap or question.all_states else box)
            return partial(reports.pattern_copy, board, question, reports.figures(room), room.owners.people)
        case messages.GetPlanes(box):
            return partial(messages.PlanesCopy, room.board.bit_planes(box), room.board.generation, room.board.bounds())
        case messages.GetBoard():
            return partial(reports.board_copy, room.board.copy(), room.owners.people)
        case messages.GetHistory():
            return timeline(room.history, room.now).copy
        case messages.GetRule():
            rule = room.board.rule.uncoloured
            return {"rule": str(rule), "text": rule.text}.copy
        case messages.GetReport():
            return room.referee.report(room.board, room.history).copy
        case _:
            assert_never(question)
