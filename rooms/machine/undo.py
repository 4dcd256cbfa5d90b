"""Undo, redo and taking back, all worked out from history.

An undo is an entry like any other, so a redo is the undoing of that entry.
"""

from typing import NamedTuple

import numpy as np

from common.errors import Refusal
from engine import Universe
from engine.geometry import as_cells
from rooms.limits import COMMAND_SECONDS
from rooms.machine.entries import Entry, Moment, Patch
from rooms.machine.history import History, run_to


class Gesture(NamedTuple):
    """One person's entries that are undone together, and what others did to the board since, oldest first."""

    entries: list[Entry]
    since: list[Entry]

    @property
    def first(self) -> Entry:
        return self.entries[0]

    @property
    def patches(self) -> list[tuple[int, Patch]]:
        return [(entry.seq, entry.patch) for entry in self.entries if entry.patch]

    @property
    def replaces_board(self) -> bool:
        return any(entry.replaces_board for entry in self.entries)

    def objection(self, detail: str) -> Refusal:
        offer = f"{detail} The room can go back to generation {self.first.left:,}, just before it."
        return Refusal("generations_ran", offer, moment=self.first.before._asdict())


def last_gesture(history: History, now: Moment, person: int, *, redo: bool) -> Gesture:
    """The gesture that an undo or a redo would revert. Those that a rewind has left behind are passed over."""
    line = [entry for entry, _ in history.line(now) if entry.changes_board][::-1]
    on_line = {entry.seq for entry in line}
    done, undone = _stacks(history, person)
    for entries in reversed((undone if redo else done).values()):
        if any(entry.seq in on_line for entry in entries):
            return Gesture(entries, [e for e in line if e.seq > entries[0].seq and e.author != person])
    action = "redo" if redo else "undo"
    raise Refusal(f"nothing_to_{action}", f"You have nothing to {action}.")


def _stacks(history: History, person: int) -> tuple[dict[int, list[Entry]], dict[int, list[Entry]]]:
    """The person's gestures that are done and undone, each under its first seq."""
    done: dict[int, list[Entry]] = {}
    undone: dict[int, list[Entry]] = {}
    for entry in history.entries:
        if entry.author != person or not entry.changes_board:
            continue
        if entry.reverts is not None:
            source, target = (done, undone) if entry.action == "undo" else (undone, done)
            source.pop(entry.reverts, None)
            target[entry.seq] = [entry]
            continue
        latest = next(reversed(done.values()), None)
        if latest and entry.gesture and latest[-1].gesture == entry.gesture:
            latest.append(entry)
        else:
            done[entry.seq] = [entry]
        undone.clear()
    return done, undone


def put_back(board: Universe, gesture: Gesture) -> Patch:
    """Give the gesture's cells their old values, except those that someone else touched later."""
    if board.generation != gesture.first.generation:
        raise gesture.objection("Generations have run since that edit.")
    if any(entry.starts_afresh for entry in gesture.since):
        raise gesture.objection("The whole board has been replaced since that edit.")
    touched_by_others = {cell: e.seq for e in gesture.since if e.patch for cell in _listed(e.patch)}
    old_values: dict[tuple[int, ...], bool] = {}
    for seq, patch in reversed(gesture.patches):
        for cell, was_alive in zip(_listed(patch), patch.old, strict=True):
            if touched_by_others.get(cell, 0) < seq:
                old_values[cell] = bool(was_alive)
    return Patch.draw(board, as_cells(list(old_values)), np.fromiter(old_values.values(), bool))


def _listed(patch: Patch) -> list[tuple[int, ...]]:
    return list(map(tuple, patch.cells.tolist()))


def board_without(history: History, now: Moment, person: int) -> Universe:
    """The board as it would be had the person not drawn since it last started afresh."""
    erased, edits = {person}, []
    for entry, _ in history.line(now):
        if entry.starts_afresh or entry is history.first:
            break
        if entry.erases is not None:
            erased.add(entry.erases)
        elif entry.patch:
            edits.append((entry, entry.author in erased))
    if not any(entry.author == person for entry, _ in edits):
        raise Refusal("nothing_to_undo", "They have drawn nothing since the board was last replaced.")
    while not edits[-1][1]:
        edits.pop()
    board = history.board_at(edits[-1][0].before, COMMAND_SECONDS)
    for entry, is_erased in reversed(edits):
        if entry.patch and not is_erased:
            run_to(board, entry.generation, COMMAND_SECONDS)
            board.set_cells(entry.patch.cells, entry.patch.after)
    run_to(board, now.generation, COMMAND_SECONDS)
    return board
