"""What web processes and hosts say to each other. None of it is public, and only `Summary` is stored."""

from typing import Any, Literal, NamedTuple

from msgspec import Struct

from engine import Box
from rooms.commands import Order


class Position(NamedTuple):
    """Names a frame."""

    epoch: int
    frame: int


class Window(NamedTuple):
    """A part of the infinite plane, at one pixel for each square of 2^shift cells."""

    box: Box
    shift: int


View = Window | Literal["rle"] | None
"""What a key frame shows. None is the whole of a finite board, or the middle of the plane."""


class Summary(Struct, frozen=True):
    """How far a room has got: for lists of rooms, and for the host that takes it over."""

    seq: int
    generation: int
    population: int
    running: bool
    rule: str
    topology: str
    width: int | None
    height: int | None
    viewers: int = 0


class Message(Struct, tag=True, frozen=True):
    pass


# Questions for a host, and their results


class Carry(Message, frozen=True):
    orders: list[Order]


class Look(Message, frozen=True):
    view: View


class Export(Message, frozen=True):
    format: Literal["json", "rle", "cells", "lif", "mc"]
    box: Box | None = None


class Copy(Message, frozen=True):
    """Asks for a `BoardCopy`."""


class Recall(Message, frozen=True):
    """Asks for the marks on the line of history."""


Question = Carry | Look | Export | Copy | Recall


class Key(Struct, frozen=True):
    """A key frame, as the messages to send."""

    position: Position
    generation: int
    texts: list[str]
    parts: list[bytes]
    is_finite: bool
    cells: int  # that a viewer replays each generation; 0 if the frame cannot be replayed
    margin: int | None = None


class BoardCopy(Struct, frozen=True):
    board: bytes
    summary: Summary


# To a host


class Request(Message, frozen=True):
    id: str
    reply_to: str
    question: Question


class Watching(Message, frozen=True):
    hub: str
    viewers: int


ToHost = Request | Watching


# To the process that asked


class Reply(Message, frozen=True):
    id: str
    result: Any = None
    refusal: tuple[str, str] | None = None  # code and detail


class Working(Message, frozen=True):
    """The host has the request and needs more time."""

    id: str


ToAsker = Reply | Working


# To a room's hubs


class Step(Message, frozen=True):
    position: Position
    generation: int
    text: str | None  # None if viewers cannot replay it and need a key frame
    activity: str | None = None


class Pulse(Message, frozen=True):
    position: Position


class Gone(Message, frozen=True):
    """The host has let go of the room."""


class AccessChanged(Message, frozen=True):
    pass


class Roster(Message, frozen=True):
    """Who is at one hub."""

    hub: str
    count: int
    people: list[dict[str, Any]]
    summoner: int | None  # the owner, while they ask everyone to follow them


class Relay(Message, frozen=True):
    """Text for every viewer who keeps company. What is `fleeting` is not worth sending to one who is behind."""

    text: str
    fleeting: bool = False


ToHubs = Step | Pulse | Gone | AccessChanged | Roster | Relay
