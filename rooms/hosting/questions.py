"""Answering the questions that change nothing."""

import logging
from typing import Any, assert_never

from engine import LifeError
from rooms import messages
from rooms.hosting import frames, reports
from rooms.limits import transferable
from rooms.machine.room import Room
from rooms.messages import Position, Reply, Request

logger = logging.getLogger(__name__)


def answer(room: Room, position: Position, request: Request) -> Reply:
    try:
        return Reply(request.id, _result(room, position, request.question))
    except LifeError as error:
        return Reply(request.id, refusal=(error.code, error.detail))
    except Exception:  # the asker would only ask again, and bring the next host down too
        logger.exception("Could not answer %s", request.question)
        return Reply(request.id, refusal=("failed", "The server could not work that out."))


def _result(room: Room, position: Position, question: messages.Question) -> Any:
    assert not isinstance(question, messages.Carry)
    match question:
        case messages.Look(view):
            return frames.key(room, position, view)
        case messages.Export("json", box):
            return reports.board_as_json(room, box)
        case messages.Export(file_format, box):
            return reports.board_as_file(room.board, box, file_format)
        case messages.Copy():
            return messages.BoardCopy(transferable(room.board.to_bytes()), reports.summary(room.board))
        case messages.Recall():
            return reports.timeline(room)
        case _:
            assert_never(question)
