"""One open socket: whose it is, and how far it has got."""

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from common.errors import Refusal
from rooms.access import Access
from rooms.messages import FrameSpec, KeyFrame, Position, Window
from rooms.sockets.backlog import Backlog
from rooms.sockets.wire import Wire


class Credential(NamedTuple):
    """The token or login by which a socket came in. The socket ends when this would no longer let it in."""

    key: str
    is_token: bool
    still_valid: Callable[[dict[str, Any]], set[str]]
    """Given keys of this kind and the user that each stood for, says in one query which of them still do."""


NOBODY = 0
"""The id of whoever watches through an embed, with no credential."""
NO_CREDENTIAL = Credential("", is_token=False, still_valid=set)
NOWHERE = Position(0, 0)


@dataclass(slots=True, eq=False)
class Viewer:
    access: Access
    credential: Credential
    wire: Wire
    wants_rle: bool = False
    wants_presence: bool = True
    replays: frozenset[str] = frozenset()
    person_id: int = field(init=False)
    refusal: Refusal | None = None  # why it is being closed
    reading: asyncio.Timeout | None = None  # which closing cuts short

    view: Window | None = None
    base: KeyFrame | None = None  # the key frame that its copy of the board grew from, while it is in step
    base_spec: FrameSpec | None = None
    position: Position = NOWHERE
    awaited_key: float = math.inf  # while it waits for a key frame, the number of the first that will do
    backlog: Backlog = field(default_factory=Backlog)

    is_spectator: bool = False
    acted_at: float = -math.inf
    heard: int = 0  # how far a spectator has got in the news

    def __post_init__(self) -> None:
        self.person_id = self.access.person.pk or NOBODY

    @property
    def is_anonymous(self) -> bool:
        return self.person_id == NOBODY

    @property
    def wants_status(self) -> bool:
        return self.wants_presence or self.is_anonymous

    def send(self, data: bytes) -> None:
        if data and self.refusal is None:
            self.wire.write(data)

    def close(self, refusal: Refusal) -> None:
        if self.refusal is None:
            self.refusal = refusal
            if self.reading:
                self.reading.reschedule(0)
