"""The states, numbered as in Golly, and what a cell notices of its neighbours."""

from enum import Enum, auto
from typing import NamedTuple

from engine.rule.colours import Colour, gradient

HEADINGS = EAST, NORTH, WEST, SOUTH = range(4)  # each is a left turn from the one before

GROUND = 0
SENSITIZED = S, S0, S1, S00, S01, S10, S11, S000 = range(1, 9)  # named after the bits received since the first pulse
ORDINARY, SPECIAL = 9, 17  # quiet transmission states that point east; add a heading for the others
EXCITED = 4  # added to a transmission state
CONFLUENT, EXCITED_NEXT, EXCITED_NOW, EXCITED_BOTH = range(25, 29)
CROSSING_ACROSS, CROSSING_UPRIGHT, CROSSING_BOTH = range(29, 32)

LOOKS: list[tuple[str, Colour]] = [
    ("Ground", None),
    *zip(
        ["Sensitized", *(f"Sensitized {bits}" for bits in ("0", "1", "00", "01", "10", "11", "000"))],
        gradient((240, 120, 30), (205, 180, 40), 8),
        strict=True,
    ),
    *(
        (f"{kind} {heading}{excitement}", colour)
        for kind, excitement, first, last in [
            ("Ordinary", "", (60, 95, 200), (110, 150, 225)),
            ("Ordinary", ", excited", (20, 170, 95), (90, 215, 130)),
            ("Special", "", (175, 50, 65), (220, 105, 105)),
            ("Special", ", excited", (215, 55, 190), (245, 130, 215)),
        ]
        for heading, colour in zip(("east", "north", "west", "south"), gradient(first, last, 4), strict=True)
    ),
    ("Confluent", "#8a8f99"),
    ("Confluent, excited next", "#5fa3a8"),
    ("Confluent, excited now", "#22c9d6"),
    ("Confluent, excited now and next", "#0e93b8"),
    ("Crossing, horizontal pulse", "#a583f0"),
    ("Crossing, vertical pulse", "#8450d8"),
    ("Crossing, both pulses", "#c77dff"),
]
"""Each state's name and colour."""


class Arrow(NamedTuple):
    """A transmission state."""

    kind: int  # ORDINARY or SPECIAL
    is_excited: bool
    heading: int


ARROWS = {
    kind + EXCITED * is_excited + heading: Arrow(kind, is_excited, heading)
    for kind in (ORDINARY, SPECIAL)
    for is_excited in (False, True)
    for heading in HEADINGS
}


class Link(Enum):
    """What a neighbour is to a cell."""

    NONE = auto()
    QUIET = auto()  # a quiet ordinary arrow that points at it
    PULSE = auto()  # an excited one
    SPECIAL_QUIET = auto()
    SPECIAL_PULSE = auto()
    CONFLUENT_PULSE = auto()
    OUTPUT = auto()  # an arrow that does not point at it


Links = tuple[Link, ...]
"""A cell's four, each at the heading in which the neighbour lies."""


def link(cell: int, side: int, neighbour: int) -> Link:
    """NONE stands for all that cannot matter to this cell, which keeps the cases few."""
    if not (arrow := ARROWS.get(neighbour)):
        crossing = CROSSING_ACROSS if side in (EAST, WEST) else CROSSING_UPRIGHT
        is_sending = neighbour in (EXCITED_NOW, EXCITED_BOTH, crossing, CROSSING_BOTH)
        return Link.CONFLUENT_PULSE if is_sending and cell in ARROWS else Link.NONE
    if arrow.heading != opposite(side):
        return Link.OUTPUT if cell >= CONFLUENT else Link.NONE
    if arrow.kind == ORDINARY:
        return Link.PULSE if arrow.is_excited else Link.QUIET
    if arrow.is_excited:
        return Link.SPECIAL_PULSE
    return Link.SPECIAL_QUIET if cell >= CONFLUENT else Link.NONE


def site(cell: int, side: int, neighbour: int) -> int | None:
    """Where an arrow may be building: the state ahead of it, if that is unfinished, or SPECIAL for a quiet special."""
    if cell not in ARROWS or ARROWS[cell].heading != side:
        return None
    if neighbour < ORDINARY:
        return neighbour
    return SPECIAL if neighbour - SPECIAL in HEADINGS else None


def opposite(heading: int) -> int:
    return (heading + 2) % 4
