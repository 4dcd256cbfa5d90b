"""The commands of docs/protocol.md, and the power that each needs."""

import secrets
from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Any, ClassVar, Literal, get_args

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

import engine
from common.errors import Refusal
from common.sentences import sentence_for
from engine.limits import MAX_GRID_SIDE, MIN_GRID_SIDE
from engine.space import Topology
from rooms import limits

Label = Annotated[str, Meta(min_length=1, max_length=128, pattern=r"^[^\x00]*$")]
Coordinate = Annotated[int, Meta(ge=-limits.MAX_COORDINATE, le=limits.MAX_COORDINATE)]
Length = Annotated[int, Meta(ge=1, le=2 * limits.MAX_COORDINATE)]
Side = Annotated[int, Meta(ge=MIN_GRID_SIDE, le=MAX_GRID_SIDE)]
Count = Annotated[int, Meta(ge=0, le=limits.MAX_GENERATION)]
Orientation = Annotated[int, Meta(ge=0, le=7)]
Sixths = Annotated[int, Meta(ge=0, le=5)]
Rate = Annotated[float, Meta(ge=1, le=limits.MAX_SPEED)] | Literal["max"]


class Power(StrEnum):
    CHAT = "chat"
    DRAW = "draw"
    RUN = "run"
    CLEAR = "clear"
    RANDOMIZE = "randomize"
    REWIND = "rewind"
    SETTINGS = "settings"
    MANAGE = "manage"


class Region(Struct, frozen=True):
    x: Coordinate
    y: Coordinate
    width: Length
    height: Length

    @property
    def box(self) -> engine.Box:
        return engine.Box(self.x, self.y, self.width, self.height)


class Allowance(Struct, frozen=True, forbid_unknown_fields=True):
    cells: Annotated[int, Meta(ge=1, le=limits.MAX_BUDGET_CELLS)]
    seconds: Annotated[int, Meta(ge=1, le=limits.MAX_BUDGET_SECONDS)]


class BaseCommand(Struct, tag_field="type", tag=str.lower, kw_only=True, frozen=True, forbid_unknown_fields=True):
    needs: ClassVar[Power | None] = Power.DRAW

    id: Label = msgspec.field(default_factory=lambda: secrets.token_urlsafe(12))
    gesture: Label | None = None
    if_version: Label | None = None
    careful: bool = False

    @property
    def action(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def power(self) -> Power | None:
        return self.needs


class Paint(BaseCommand, frozen=True):
    cells: Annotated[list[tuple[Coordinate, Coordinate]], Meta(max_length=limits.MAX_PAINT_CELLS)]
    alive: bool = True
    state: Annotated[int, Meta(ge=0, le=255)] | UnsetType = UNSET
    mark: bool | UnsetType = UNSET

    def __post_init__(self) -> None:
        if not self.alive and self.state is not UNSET:
            raise ValueError("Give either `alive` or `state`")
        if self.mark is not UNSET and (not self.alive or self.state is not UNSET):
            raise ValueError("Give `mark` without `alive` or `state`")

    @property
    def new_state(self) -> int:
        return int(self.alive) if self.state is UNSET else self.state


class Stamp(BaseCommand, frozen=True):
    rle: str | None = None
    pattern: Label | None = None
    x: Coordinate = 0
    y: Coordinate = 0
    mode: Literal["or", "copy", "xor"] = "or"
    orientation: Orientation = 0
    sixths: Sixths = 0

    def __post_init__(self) -> None:
        if (self.rle is None) == (self.pattern is None):
            raise ValueError("Give either `rle` or `pattern`")


class Erase(BaseCommand, frozen=True):
    box: Region
    outside: bool = False
    wrap: bool = False


class Move(BaseCommand, frozen=True):
    box: Region
    dx: Coordinate = 0
    dy: Coordinate = 0
    orientation: Orientation = 0
    sixths: Sixths = 0
    wrap: bool = False


class Randomize(BaseCommand, frozen=True):
    needs = Power.RANDOMIZE

    density: Annotated[float, Meta(ge=0, le=1)] = 0.35
    box: Region | None = None
    wrap: bool = False
    seed: Annotated[int, Meta(ge=0, le=2**53 - 1)] | None = None


class Clear(BaseCommand, frozen=True):
    needs = Power.CLEAR


class Play(BaseCommand, frozen=True):
    needs = Power.RUN


class Pause(BaseCommand, frozen=True):
    needs = Power.RUN


class Step(BaseCommand, frozen=True):
    needs = Power.RUN

    generations: Annotated[int, Meta(ge=1, le=limits.MAX_GENERATION)] = 1


class Speed(BaseCommand, frozen=True):
    needs = Power.RUN

    generations_per_second: Rate


class Configure(BaseCommand, frozen=True):
    needs = Power.SETTINGS

    rule: Annotated[str, Meta(max_length=limits.MAX_RULE_LENGTH)] | None = None
    topology: Topology | None = None
    width: Side | None = None
    height: Side | None = None
    colours: bool | None = None
    budget: Allowance | UnsetType | None = UNSET


class Undo(BaseCommand, frozen=True):
    rewind: bool = False
    of: Count | None = None

    @property
    def power(self) -> Power:
        return Power.REWIND if self.rewind else Power.DRAW


class Redo(Undo, frozen=True):
    pass


class Rewind(BaseCommand, frozen=True):
    needs = Power.REWIND

    generation: Count | None = None
    seq: Count | None = None
    to: Literal["last_edit"] | None = None

    def __post_init__(self) -> None:
        if (self.generation is None) == (self.to is None):
            raise ValueError("Give either `generation` or `to`")


class Restore(BaseCommand, frozen=True):
    needs = Power.REWIND

    snapshot: Count


class TakeBack(BaseCommand, tag="take_back", frozen=True):
    needs = Power.MANAGE

    person: Count


class ForReferee(BaseCommand, frozen=True):
    """Only the room's referee knows what it means, and who may send it."""

    needs = None


class Turn(ForReferee, frozen=True):
    kill: tuple[Coordinate, Coordinate] | None = None
    birth: tuple[Coordinate, Coordinate] | None = None
    sacrifice: Annotated[list[tuple[Coordinate, Coordinate]], Meta(max_length=limits.MAX_PAINT_CELLS)] = []
    round: Count | None = None  # that it was meant for, so that one which was held up is not played in a later one


class Resign(ForReferee, frozen=True):
    pass


class Tell(ForReferee, kw_only=True, frozen=True):
    """News from the server itself. It is not among the commands that a client can send."""

    news: str
    facts: dict[str, Any] = {}

    @property
    def action(self) -> str:
        return self.news


Edit = Paint | Stamp | Erase | Move | Randomize
Control = Clear | Play | Pause | Step | Speed | Configure | Undo | Redo | Rewind | Restore | TakeBack
Command = Edit | Control | Turn | Resign
POWER_FOR: dict[str, Power | None] = {kind.__struct_config__.tag: kind.needs for kind in get_args(Command)}


class Order(Struct, frozen=True):
    """A command that has passed the permission check, on its way to the room."""

    author: int
    name: str
    command: Command | Tell
    attachment: bytes = b""  # a stamp's packed pattern, or a snapshot's board
    lacks: frozenset[Power] = frozenset()
    seconds_spent: float = 0  # on the attachment, which count against the command's time

    @property
    def key(self) -> tuple[int, str]:
        """What a repeat of it is known by."""
        return self.author, self.command.id


def parser_of(kinds: Any) -> Callable[[Any], Any]:
    """Checks decoded JSON against a union. `msgspec.convert` would study the union anew on every call."""
    decoder = msgspec.json.Decoder(kinds)

    def parse(data: Any) -> Any:
        try:
            return decoder.decode(msgspec.json.encode(data))
        except (msgspec.ValidationError, RecursionError) as error:
            raise Refusal("invalid", sentence_for(error, "The message")) from None

    return parse


parse_command: Callable[[Any], Command] = parser_of(Command)


def id_of(data: Any) -> str | None:
    """The id of something that may not be a valid command, so that its refusal can name it."""
    found = data.get("id") if isinstance(data, dict) else None
    return found[:128] if isinstance(found, str) else None
