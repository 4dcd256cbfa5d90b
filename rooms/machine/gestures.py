"""Who did what, read from history: the entries that are undone together, and which of them still stand."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from common.errors import Refusal
from rooms.machine.entries import Entry, Moment
from rooms.machine.history import History

Losses = dict[str, Any]
"""What a command would discard, as docs/protocol.md describes `loses`."""

_NOT_WORK = ("clear", "rewind", "undo", "redo", "take_back")


@dataclass(eq=False)
class Gesture:
    """An undo is a gesture like any other, so a redo is the undoing of that one."""

    entries: list[Entry]
    reverts: "Gesture | None" = None
    is_reverted: bool = False

    @property
    def first(self) -> Entry:
        return self.entries[0]

    @property
    def original(self) -> "Gesture":
        """The gesture at the start of a chain of undos and redos."""
        gesture = self
        while gesture.reverts:
            gesture = gesture.reverts
        return gesture


class Gestures:
    def __init__(self, history: History, now: Moment) -> None:
        self.history, self.now = history, now
        self.line = [entry for entry, _ in history.line(now) if entry.changes_board and entry.author is not None]
        self.line.reverse()
        self.by_seq: dict[int, Gesture] = {}
        latest: dict[int, Gesture] = {}
        for entry in history.entries:
            if entry.author is None or not entry.changes_board:
                continue
            gesture = latest.get(entry.author)
            if gesture and _continues(gesture, entry):
                gesture.entries.append(entry)
            else:
                gesture = latest[entry.author] = Gesture([entry], self.by_seq.get(entry.reverts or 0))
                if gesture.reverts:
                    gesture.reverts.is_reverted = True
            self.by_seq[entry.seq] = gesture

    def latest(self, person: int, *, redo: bool) -> Gesture:
        """What an undo or a redo would revert. Gestures that a rewind has left behind are passed over."""
        own = [gesture for gesture in reversed(dict.fromkeys(self.by_seq.values())) if gesture.first.author == person]
        candidates = takewhile(lambda gesture: gesture.first.reverts is not None, own) if redo else own
        on_line = {self.by_seq[entry.seq] for entry in self.line}
        for gesture in candidates:
            if gesture in on_line and not gesture.is_reverted and (gesture.first.action == "undo") == redo:
                return gesture
        action = "redo" if redo else "undo"
        raise Refusal(f"nothing_to_{action}", f"You have nothing to {action}.")

    def at(self, seq: int) -> Gesture:
        gesture = self.by_seq.get(seq)
        if not gesture or gesture.is_reverted or not self.on_line(gesture):
            raise Refusal("nothing_to_undo", "That has been undone already, or the board has gone back past it.")
        return gesture

    def on_line(self, gesture: Gesture) -> list[Entry]:
        return [entry for entry in self.line if self.by_seq[entry.seq] is gesture]

    def standing(self, entries: list[Entry], without: Gesture | None = None) -> list[Entry]:
        """Those of the entries that would have an effect but for one gesture. An edit and its undo cancel out."""
        present = {self.by_seq[entry.seq] for entry in entries}
        cancelled, standing = {without}, []
        for entry in reversed(entries):
            gesture = self.by_seq[entry.seq]
            if gesture in cancelled:
                continue
            if entry.patch and gesture.reverts in present:
                cancelled.add(gesture.reverts)
            else:
                standing.append(entry)
        return standing[::-1]

    def lost_by_going_to(self, moment: Moment, besides: Gesture | None = None) -> Losses:
        kept = {entry.seq: until for entry, until in self.history.line(moment)}
        spans = self.history.line(self.now)
        generations = sum(max(0, until - kept.get(entry.seq, entry.generation)) for entry, until in spans)
        lost = [entry for entry in self.line if entry.seq not in kept]
        return self._losses(self.standing(lost, without=besides), generations)

    def lost_by_starting_afresh(self) -> Losses:
        start = min(entry.seq for entry in self.history.since_afresh(self.now))
        return self._losses(self.standing([entry for entry in self.line if entry.seq >= start]), 0)

    def _losses(self, entries: Iterable[Entry], generations: int) -> Losses:
        gestures = dict.fromkeys(self.by_seq[entry.seq] for entry in entries if entry.action not in _NOT_WORK)
        counts = Counter((gesture.first.author, gesture.first.action) for gesture in gestures)
        edits = [{"by": author, "action": action, "count": count} for (author, action), count in counts.items()]
        return {"generations": generations, "edits": edits}


def _continues(gesture: Gesture, entry: Entry) -> bool:
    is_plain = entry.reverts is None and gesture.first.reverts is None and not gesture.is_reverted
    return is_plain and entry.gesture is not None and entry.gesture == gesture.first.gesture
