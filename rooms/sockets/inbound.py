"""What a client may say on a socket besides commands."""

from collections.abc import Callable
from typing import Annotated, Any, get_args

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from engine import Box
from rooms import limits
from rooms.commands import Coordinate, Label, Length, parser_of
from rooms.messages import Window

TILE = 128  # pixels

Place = Annotated[float, Meta(ge=-4.0 * limits.MAX_COORDINATE, le=4.0 * limits.MAX_COORDINATE)]
FlatCells = Annotated[list[Coordinate], Meta(max_length=4000)]


class Inbound(Struct, tag_field="type", tag=str.lower):
    pass


class Seen(Inbound):
    frame: int


class Resync(Inbound):
    pass


class View(Inbound):
    x: Coordinate
    y: Coordinate
    width: Length
    height: Length
    shift: Annotated[int, Meta(ge=0, le=48)] = 0

    def __post_init__(self) -> None:
        if max(self.width, self.height) > limits.MAX_VIEW_SIDE << self.shift:
            raise ValueError(f"A view may cover {limits.MAX_VIEW_SIDE:,} squares each way; raise `shift`")

    @property
    def window(self) -> Window:
        return Window(Box(self.x, self.y, self.width, self.height), self.shift).in_tiles(TILE)


class Area(Struct, omit_defaults=True):
    x: Place
    y: Place
    width: Place
    height: Place
    cells: FlatCells | None = None


class PresenceUpdate(Inbound, tag="presence"):
    cursor: tuple[Place, Place] | UnsetType | None = UNSET
    view: Area | UnsetType | None = UNSET
    selection: Area | UnsetType | None = UNSET
    draft: FlatCells | UnsetType | None = UNSET
    stamp: Area | UnsetType | None = UNSET
    following: Annotated[int, Meta(ge=1, le=2**53)] | UnsetType | None = UNSET

    @property
    def changes(self) -> dict[str, Any]:
        return {name: value for name, value in msgspec.structs.asdict(self).items() if value is not UNSET}


class Chat(Inbound):
    text: Annotated[str, Meta(max_length=limits.MAX_CHAT_LENGTH)]

    def __post_init__(self) -> None:
        self.text = self.text.replace("\0", "").strip()
        if not self.text:
            raise ValueError("A chat message cannot be empty")


class Ping(Inbound):
    x: Place
    y: Place


class Summon(Inbound):
    follow: bool = True
    summons: Label | None = None


Remark = Seen | Resync | View | PresenceUpdate | Chat | Ping | Summon
REMARK_TYPES = tuple(kind.__struct_config__.tag for kind in get_args(Remark))
parse_remark: Callable[[Any], Remark] = parser_of(Remark)


def is_remark(data: Any) -> bool:
    """Anything else should be a command."""
    return isinstance(data, dict) and data.get("type") in REMARK_TYPES
