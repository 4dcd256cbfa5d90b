"""What colours add to frames. In a room without them, each of these adds nothing.

Viewers with colours and without share one stream of step frames, so a step says nothing that would mislead the latter.
"""

from typing import Any

from engine import Universe
from engine.rule.coloured import COLOURS, FIRST_COLOUR
from rooms.machine.entries import Entry
from rooms.machine.room import RoomMachine

_FEWEST_DIGITS = 3


def in_state(room: RoomMachine) -> dict[str, Any]:
    return {"owners": room.owners.people} if room.board.rule.has_colours else {}


def in_patch(room: RoomMachine, author: int | None, states: list[int]) -> dict[str, Any]:
    """The states of the cells that it turns on, unless they are all the author's."""
    is_plain = not room.board.rule.has_colours or set(states) <= {room.owners.state_of(author)}
    return {} if is_plain else {"colours": states}


def definition_of(board: Universe, people: int) -> dict[str, Any]:
    """Cut down to the states that so many people need, which is how many planes travel."""
    definition = board.definition()
    if not board.rule.has_colours:
        return definition
    states = _states_for(people)
    return definition | {"states": states, **{name: definition[name][:states] for name in ("names", "colours")}}


def need_key_frame(room: RoomMachine, entries: list[Entry]) -> bool:
    """Whether these entries' people have outgrown the planes that viewers hold, or a colour has changed hands.

    Viewers colour a patch by the latest list of owners, which would lack the guest who drew one not yet replayed.
    """
    if any(entry.hands_colour_over for entry in entries):
        return True
    people, added = len(room.owners.people), sum(len(entry.owners) for entry in entries if not entry.board)
    return _states_for(people) != _states_for(people - added)


def _states_for(people: int) -> int:
    """As many as fill the planes that these people and one more need. A few spare ones cost next to nothing."""
    return min(FIRST_COLOUR + COLOURS, 1 + (1 << max(_FEWEST_DIGITS, (people + 1).bit_length())))
