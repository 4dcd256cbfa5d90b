"""Whose each colour is. Nobody loses their place, whichever way history goes, so a state always means one person."""

from collections.abc import Iterable
from typing import Any

from common.errors import Refusal
from engine import Universe
from engine.rule.coloured import COLOURS, FIRST_COLOUR, NOBODY
from rooms.machine.entries import Entry


class Owners:
    def __init__(self, entries: Iterable[Entry]) -> None:
        """An entry with a board lists them all, since history may be cut there.

        So does one that hands a colour over. Any other lists whom it adds.
        """
        listed: list[int] = []
        for entry in entries:
            if entry.hands_colour_over:
                listed.clear()
            listed += entry.owners
        self.people = list(dict.fromkeys(listed))

    def state_of(self, person: int | None) -> int:
        """The state that they have, or would get by drawing now."""
        place = self.people.index(person) if person is not None and person in self.people else len(self.people)
        return FIRST_COLOUR + place if place < COLOURS else NOBODY

    def enrol(self, person: int | None) -> list[int]:
        """Give them a colour, if they lack one and one is left. Returns whom that added."""
        if person is None or person in self.people or len(self.people) == COLOURS:
            return []
        self.people = [*self.people, person]  # a new list, so that frames and reads can keep the old
        return [person]

    def after_login(self, guest: int, account: int) -> list[int]:
        """Everyone, with the account in the guest's place."""
        if guest not in self.people or account in self.people:
            raise Refusal("invalid", "The guest has no colour here, or the account has one already.")
        return [account if person == guest else person for person in self.people]


def scores(people: list[int], board: Universe) -> list[dict[str, Any]]:
    counts = board.colour_counts()
    states = enumerate(people if board.rule.has_colours else [], FIRST_COLOUR)
    return [{"id": person, "state": state, "population": counts.get(state, 0)} for state, person in states]
