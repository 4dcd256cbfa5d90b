"""What the server answers, with the fields that the API's manual gives them."""

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

JobState = Literal["queued", "running", "done", "failed", "cancelled"]


class Record(Struct, frozen=True, kw_only=True):
    pass


class Me(Record, frozen=True):
    id: int
    name: str
    is_guest: bool


class SavedPattern(Record, frozen=True):
    """`kind`, and all that follows it, is None until the pattern has been analysed."""

    slug: str
    url: str
    name: str
    description: str
    discoverer: str
    tags: list[str]
    visibility: str
    rule: str
    width: int
    height: int
    population: int
    likes: int
    kind: str | None
    summary: str | None
    period: int | None
    speed: str | None
    apgcode: str | None

    def __hash__(self) -> int:
        """So that it can be a key, although its tags are a list."""
        return hash(self.slug)


class Versions(Record, frozen=True):
    """Both are oldest first."""

    earlier: list[SavedPattern]
    later: list[SavedPattern]


class CollectionEntry(SavedPattern, frozen=True):
    note: str


class ListedCollection(Record, frozen=True):
    slug: str
    url: str
    name: str
    description: str
    visibility: str
    count: int


class Collection(ListedCollection, frozen=True):
    patterns: list[CollectionEntry]


class Ack(Record, frozen=True):
    """A command has been carried out and stored."""

    generation: int
    population: int
    version: str
    seq: int
    notices: list[str]


class RoomState(Record, frozen=True):
    """Its figures are a second or so old."""

    slug: str
    url: str
    name: str
    role: str
    visibility: str
    locked: bool
    rule: str
    topology: str
    width: int | None
    height: int | None
    generation: int
    population: int
    running: bool
    viewers: int


class Snapshot(Record, frozen=True):
    id: int
    name: str
    generation: int
    population: int


class Mark(Record, frozen=True):
    """A change on a room's line of history."""

    seq: int
    generation: int
    until: int
    action: str
    by: int | None
    name: str | None


class Person(Record, frozen=True):
    id: int
    name: str
    role: str
    bot: bool
    cursor: tuple[float, float] | None = None


class ChatMessage(Record, frozen=True):
    id: int
    by: int | None
    name: str
    text: str
    at: datetime


class Score(Record, frozen=True):
    """`state` is that of the person's cells, on a board that is fetched with `all_states`."""

    id: int
    name: str | None
    state: int
    population: int


class Match(Record, frozen=True):
    state: Literal["waiting", "playing", "over"]
    turn: int | None
    round: int
    winner: int | None
    players: list[Score]
    ending: str | None


class Challenge(Record, frozen=True):
    slug: str
    url: str
    name: str
    brief: str
    hint: str
    task: str
    rule: str
    start: str
    area: dict[str, int] | None
    max_cells: int | None
    goal: dict[str, Any]
    solved: bool


class Verdict(Record, frozen=True):
    solved: bool
    detail: str


class Attempt(Record, frozen=True):
    name: str
    room: str | None
    solved: bool
    tries: int


class CensusEntry(Record, frozen=True):
    apgcode: str
    name: str
    count: int
    samples: list[int]


class Search(Record, frozen=True):
    id: str
    url: str
    state: JobState
    rule: str
    symmetry: str
    seed: str
    soups: int
    soups_done: int
    undetermined: list[int]
    census: list[CensusEntry]
