"""History as people see it: a mark for each change of the board."""

from itertools import islice
from typing import Any

from rooms import limits
from rooms.machine.entries import Moment
from rooms.machine.history import History

Mark = dict[str, Any]


def timeline(history: History, now: Moment) -> dict[str, Any]:
    return {"now": now._asdict(), "marks": _marks(history, now), "future": _future(history, now)}


def _marks(history: History, moment: Moment) -> list[Mark]:
    """The changes on the line up to the moment, oldest first. A gesture within one generation is one mark."""
    marks: list[Mark] = []
    until, previous = None, None
    for entry, ran_to in islice(history.line(moment), limits.HISTORY_ENTRIES):
        until = ran_to if until is None else until
        if not entry.changes_board and entry is not history.first:
            continue
        gesture = (entry.author, entry.gesture or entry.seq, entry.generation)
        if gesture != previous:
            mark = {"seq": entry.seq, "generation": entry.generation, "until": until}
            marks.append({**mark, "action": entry.action, "by": entry.author})
        until, previous = None, gesture
        if len(marks) == limits.MAX_MARKS:
            break
    return marks[::-1]


def _future(history: History, now: Moment) -> list[Mark]:
    """The marks that the latest run of rewinds has left behind, while nothing else has happened to the board."""
    tip = now
    for entry in reversed(history.entries):
        if entry.generation != tip.generation or (entry.changes_board and entry.action != "rewind"):
            break
        if entry.action == "rewind":
            tip = entry.before
    landing = next((span for span in history.line(now) if span.entry.seq <= tip.seq), None)
    if tip == now or not landing or all(entry is not landing.entry for entry, _ in history.line(tip)):
        return []
    marks = _marks(history, tip)
    future = [mark for mark in marks if mark["seq"] > landing.entry.seq]
    for begun in marks[: len(marks) - len(future)][-1:]:
        if begun["until"] > landing.until:
            future.insert(0, {**begun, "generation": landing.until + 1})
    return future
