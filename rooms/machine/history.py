"""The journal in memory: which moments there are, and the board at each.

Entries only grow at the end. Going back appends an entry that jumps, so the *line* of history, the way by which the
present board came about, is found by following each entry's origin.
"""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from common.errors import Refusal
from engine import Universe, universe_from_bytes
from rooms import limits
from rooms.machine.deadline import Deadline
from rooms.machine.entries import Entry, Moment

CHECKPOINT_EVERY_ENTRIES = 500
CHECKPOINT_EVERY_BYTES = 4 * 2**20


class Span(NamedTuple):
    """An entry on the line, and the generation to which its board ran."""

    entry: Entry
    until: int


class History:
    """Consecutive entries, of which the first holds a board."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = list(entries)
        self.last_change = next((e.seq for e in reversed(self.entries) if e.changes_board), self.first.seq)
        unchecked = list(takewhile(lambda entry: entry.board is None, reversed(self.entries)))
        self._unchecked, self._unchecked_bytes = len(unchecked), sum(entry.size for entry in unchecked if entry.patch)

    @property
    def first(self) -> Entry:
        return self.entries[0]

    @property
    def last(self) -> Entry:
        return self.entries[-1]

    def __getitem__(self, seq: int) -> Entry:
        return self.entries[seq - self.first.seq]

    def append(self, entry: Entry) -> None:
        self.entries.append(entry)
        if entry.changes_board:
            self.last_change = entry.seq
        if entry.board is None:
            self._unchecked += 1
            self._unchecked_bytes += entry.size if entry.patch else 0
        else:
            self._unchecked = self._unchecked_bytes = 0

    @property
    def needs_checkpoint(self) -> bool:
        return self._unchecked >= CHECKPOINT_EVERY_ENTRIES or self._unchecked_bytes >= CHECKPOINT_EVERY_BYTES

    def forget_oldest(self) -> None:
        """Cut at the oldest board that leaves history within its limits; the newest board always stays."""
        size, start = 0, None
        for count, entry in enumerate(reversed(self.entries), start=1):
            size += entry.size
            if start is not None and (count > limits.HISTORY_ENTRIES or size > limits.HISTORY_BYTES):
                del self.entries[: start - self.first.seq]
                return
            if entry.board is not None:
                start = entry.seq

    def line(self, now: Moment) -> Iterator[Span]:
        """The current line of history, newest first."""
        seq, until = now
        while seq >= self.first.seq:
            entry = self[seq]
            yield Span(entry, until)
            seq, until = entry.origin

    def last_moment_at(self, generation: int, now: Moment) -> Moment:
        for entry, until in self.line(now):
            if entry.generation <= generation <= until:
                return Moment(entry.seq, generation)
        raise Refusal("not_in_history", f"Generation {generation:,} has not been reached, or is no longer kept.")

    def last_edit(self, now: Moment) -> Moment:
        for entry, _ in self.line(now):
            if entry.is_edit:
                return Moment(entry.seq, entry.generation)
        raise Refusal("not_in_history", "The last edit is older than the history that this room keeps.")

    def locate(self, moment: Moment, now: Moment) -> Moment:
        """The moment at which the board of entry `seq` had run to that generation, before anything changed it."""
        if self.first.seq <= moment.seq <= now.seq and self[moment.seq].generation <= moment.generation:
            for seq in range(moment.seq, now.seq + 1):
                if moment.generation <= (now.generation if seq == now.seq else self[seq + 1].left):
                    return Moment(seq, moment.generation)
                if seq < now.seq and self[seq + 1].changes_board:
                    break
        raise Refusal("not_in_history", "That moment is not in the history that this room keeps.")

    def since_afresh(self, now: Moment) -> Iterator[Entry]:
        """The entries that made the present board, newest first, back to the one that it cannot be replayed past."""
        for entry, _ in self.line(now):
            yield entry
            if entry.starts_afresh:
                return

    def board_at(self, moment: Moment, deadline: Deadline) -> Universe:
        """Replay from the nearest board."""
        start = moment.seq
        while (stored := self[start].board) is None:
            start -= 1
        board = universe_from_bytes(stored)
        replay(board, (self[seq] for seq in range(start + 1, moment.seq + 1)), moment.generation, deadline)
        return board


def replay(board: Universe, entries: Iterable[Entry], until: int, deadline: Deadline) -> None:
    """Apply the entries' patches, each at its generation, and run on to generation `until`."""
    for entry in entries:
        if patch := entry.patch:
            deadline.run(board, entry.generation)
            patch.apply(board)
    deadline.run(board, until)
