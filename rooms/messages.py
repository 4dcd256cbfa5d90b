"""What web processes and hosts say to each other. None of it is public, and only `Summary` is stored."""

from typing import Any, NamedTuple

from msgspec import Struct

from engine import Box
from engine.space import Space, Topology
from rooms.commands import Order

MARGIN = 128  # cells around a window for each unit of a rule's range, and so the generations that it lasts


class Position(NamedTuple):
    """Names a frame."""

    epoch: int
    frame: int


class Window(NamedTuple):
    """A part of the infinite plane, at one pixel for each square of 2^shift cells."""

    box: Box
    shift: int
    margin: int = MARGIN

    def in_tiles(self, pixels: int) -> "Window":
        """Widened to whole tiles, so that viewers who look at about the same place share frames."""
        (x, y, width, height), tile = self.box, pixels << self.shift
        left, top = x // tile * tile, y // tile * tile
        right, bottom = -(-(x + width) // tile) * tile, -(-(y + height) // tile) * tile
        return self._replace(box=Box(left, top, right - left, bottom - top))


class FrameSpec(NamedTuple):
    """What a key frame is to show, and in what form."""

    window: Window | None = None  # None is the whole of a finite board, or the middle of the plane
    as_rle: bool = False
    is_equipped: bool = False  # whether its viewers can replay all that the frame `needs`


class Summary(Struct, frozen=True):
    """How far a room has got: for lists of rooms, and for the host that takes it over."""

    seq: int
    generation: int
    population: int
    running: bool
    rule: str
    topology: Topology
    width: int | None
    height: int | None
    viewers: int = 0
    play: str = ""  # its referee's kind
    colours: bool = False

    @property
    def space(self) -> Space:
        """Without any twist or shift."""
        return Space(self.topology, self.width, self.height)


class Message(Struct, tag=True, frozen=True):
    pass


# Questions for a host, and their results


class ApplyCommands(Message, frozen=True):
    orders: list[Order]


class GetKeyFrame(Message, frozen=True):
    spec: FrameSpec


class GetPattern(Message, frozen=True):
    """Asks for a `PatternCopy` of a box or, without one, of the whole board."""

    box: Box | None = None
    wrap: bool = False
    names_grid: bool = False
    all_states: bool = False  # whether to keep colours, and count them


class GetPlanes(Message, frozen=True):
    """Asks for a `PlanesCopy` of a small box, which costs a host far less than a pattern does."""

    box: Box


class GetBoard(Message, frozen=True):
    """Asks for a `BoardCopy`."""


class GetHistory(Message, frozen=True):
    pass


class GetRule(Message, frozen=True):
    pass


class GetReport(Message, frozen=True):
    pass


Read = GetKeyFrame | GetPattern | GetPlanes | GetBoard | GetHistory | GetRule | GetReport
Question = ApplyCommands | Read


class KeyFrame(Struct, frozen=True):
    position: Position
    generation: int
    is_finite: bool
    needs: frozenset[str] = frozenset()  # what a client must be able to replay, beyond what all can
    texts: list[str] = []  # these and `parts` are the messages to send
    parts: list[bytes] = []
    cost: int = 0  # of replaying a generation, in two-state cells; 0 if the frame cannot be replayed
    lifetime: int | None = None  # the generations for which a window stays exact


class PatternCopy(Struct, frozen=True):
    packed: bytes | None  # None if it is too large to send
    box: Box
    population: int
    figures: dict[str, Any]  # of the whole room
    torus: Box | None = None  # the board, if it is a plain one


class PlanesCopy(Struct, frozen=True):
    planes: bytes  # as in a key frame
    generation: int
    bounds: Box | None  # of the whole board's cells


class BoardCopy(Struct, frozen=True):
    board: bytes
    summary: Summary
    thumbnail: bytes
    people: list[int] = []  # whose its colours are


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
    refusal: dict[str, Any] | None = None


class Working(Message, frozen=True):
    """The host has the request and needs more time."""

    id: str


class Replies(Message, frozen=True):
    """All that a host has for one process at once, since each publish costs more than a small command."""

    replies: list[Reply]


ToAsker = Replies | Working


# To a room's hubs


class StepFrame(Message, frozen=True):
    position: Position
    generation: int
    text: str | None  # None if viewers cannot replay it and need a key frame
    activity: str | None = None


class Pulse(Message, frozen=True):
    position: Position


class HostLeft(Message, frozen=True):
    """The host has let go of the room."""


class AccessChanged(Message, frozen=True):
    person: int | None = None  # None if it may be anybody's


class Summons(NamedTuple):
    """The owner's request that everyone follow them. Its `id` tells a new one from one made again after a break."""

    by: int
    id: str | None


class Roster(Message, frozen=True):
    """Who is at one hub."""

    hub: str
    count: int
    people: list[dict[str, Any]]
    summons: Summons | None


class Relay(Message, frozen=True):
    """Text for every viewer who wants presence. None is left out, since its author may be waiting for it."""

    text: str


class Moves(Message, frozen=True):
    """A batch of presence, of which spectators get a part. One that is `fleeting` skips those who are behind."""

    text: str
    fleeting: bool


ToHubs = StepFrame | Pulse | HostLeft | AccessChanged | Roster | Moves | Relay
