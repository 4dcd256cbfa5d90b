"""Planning the ways back: undo, redo, rewind and taking back. All are worked out from history."""

from typing import Any

from common.errors import Refusal
from engine import Universe
from engine.universe import Blend
from rooms.commands import Order, Power, Redo, Rewind, Undo
from rooms.machine import reserved
from rooms.machine.deadline import Deadline
from rooms.machine.entries import Entry, Moment
from rooms.machine.gestures import Gesture, Gestures
from rooms.machine.history import History, replay
from rooms.machine.patches import Patch, blended, mask_of, patch_between, under
from rooms.machine.plans import Plan


def rewind(history: History, now: Moment, command: Rewind, deadline: Deadline) -> Plan:
    if command.generation is None:
        moment = history.last_edit(now)
    elif command.seq is None:
        moment = history.last_moment_at(command.generation, now)
    else:
        moment = history.locate(Moment(command.seq, command.generation), now)
    loses = Gestures(history, now).lost_by_going_to(moment)
    return Plan(board=history.board_at(moment, deadline), running=False, jump=moment, loses=loses)


def revert(history: History, now: Moment, board: Universe, order: Order, deadline: Deadline) -> Plan:
    """Undo or redo."""
    command, gestures = order.command, Gestures(history, now)
    assert isinstance(command, Undo)
    if command.of is None:
        gesture = gestures.latest(order.author, redo=isinstance(command, Redo))
    else:
        gesture = gestures.at(command.of)
    reserved.check_revert(order, gesture)
    return _Reversal(gestures, gesture, board, deadline).plan(order, rewinds=command.rewind)


class _Reversal:
    def __init__(self, gestures: Gestures, gesture: Gesture, board: Universe, deadline: Deadline) -> None:
        self.gestures, self.gesture, self.board, self.deadline = gestures, gesture, board, deadline
        self.own = gestures.on_line(gesture)
        self.start = gesture.first if gesture.first.jump else self.own[0]  # each jump takes the last off the line
        later = [entry for entry in gestures.line if entry.seq >= self.start.seq]
        # A jump that has landed after the gesture has brought back a board that the gesture had a part in.
        self.since = [entry for entry in gestures.standing(later, without=gesture) if entry.jump is None]

    def plan(self, order: Order, *, rewinds: bool) -> Plan:
        reverts = self.gesture.first.seq
        if not rewinds and not any(entry.replaces_board for entry in self.own):
            return Plan(patch=self._patch(), reverts=reverts)
        history, moment = self.gestures.history, self.start.before
        board = history.board_at(history.locate(moment, self.gestures.now), self.deadline)
        if rewinds:
            loses = self.gestures.lost_by_going_to(moment, besides=self.gesture)
            return Plan(board=board, running=False, jump=moment, reverts=reverts, loses=loses)
        has_run = self.board.generation != self.own[-1].generation
        if self.since and (has_run or not all(self._can_carry_over(entry, board) for entry in self.since)):
            raise self._objection("The board has been changed since then.")
        if has_run and self.board.population and (order.command.careful or Power.REWIND in order.lacks):
            raise self._objection("Generations have run since then.")
        return Plan(board=board, carried=self.since, jump=moment, reverts=reverts)

    def _can_carry_over(self, entry: Entry, board: Universe) -> bool:
        """Whether what was drawn since the gesture means the same when it is drawn on the old board."""
        if entry.cells:
            return (
                board.space.extent == self.board.space.extent and entry.cells.after.max(initial=0) < board.rule.states
            )
        return entry.layers is not None and (board.rule, board.space) == (self.board.rule, self.board.space)

    def _patch(self) -> Patch:
        """Give the gesture's cells the states that they would have without it."""
        if replacing := [entry for entry in self.since if entry.starts_afresh]:
            replaced = {"by": replacing[-1].author, "action": replacing[-1].action, "seq": replacing[-1].seq}
            raise self._objection("The whole board has been replaced since that edit.", replaced=replaced)
        if self.board.generation != self.start.generation:
            raise self._objection("Generations have run since that edit.")
        entries = self._entries_involved()
        wanted = self.board.blank()  # a cell that none of them touched does not matter
        for entry in reversed(entries):
            if entry.patch:
                self.deadline.check()
                entry.patch.revert(wanted)
        wanted.generation = self.board.generation
        standing = _without_taken_back(self.gestures.standing(entries, without=self.gesture))
        replay(wanted, standing, wanted.generation, self.deadline)
        own = self.own + self.gestures.on_line(self.gesture.original)
        touched = mask_of(self.board, (entry.patch for entry in own if entry.patch))
        wanted.blend(touched, Blend.INSIDE)
        present = under(self.board, touched)
        return patch_between(blended(present, wanted, Blend.UNLIKE), blended(wanted, present, Blend.UNLIKE))

    def _entries_involved(self) -> list[Entry]:
        """From the gesture on, or from further back if something earlier was undone meanwhile."""
        start, entries = self.start.seq, []
        for entry in reversed(self.gestures.line):
            if entry.seq < start or entry.starts_afresh or entry.generation != self.start.generation:
                break
            entries.append(entry)
            if entry.patch and entry.reverts:
                start = min(start, entry.reverts)
        return entries[::-1]

    def _objection(self, detail: str, **facts: Any) -> Refusal:
        moment = self.start.before
        offer = f"{detail} The room can go back to generation {moment.generation:,}, just before it."
        loses = self.gestures.lost_by_going_to(moment, besides=self.gesture)
        return Refusal("generations_ran", offer, moment=moment._asdict(), loses=loses, **facts)


def _without_taken_back(entries: list[Entry]) -> list[Entry]:
    erased, kept = set(), []
    for entry in reversed(entries):
        if entry.erases is not None:
            erased.add(entry.erases)
        elif entry.author not in erased:
            kept.append(entry)
    return kept[::-1]


def take_back(history: History, now: Moment, person: int, deadline: Deadline) -> Plan:
    """The board as it would be had the person not drawn since it last started afresh."""
    *entries, base = history.since_afresh(now)
    entries.reverse()
    edits = [entry for entry in entries if entry.patch]
    kept = {entry.seq for entry in _without_taken_back(entries) if entry.author != person}
    notices = []
    if not base.starts_afresh:
        notices.append(
            f"History reaches back to generation {base.generation:,}, so whatever they drew before it stays."
        )
    if not any(entry.author == person for entry in edits):
        since = "the board was last replaced." if base.starts_afresh else f"the oldest moment kept. {notices[0]}"
        raise Refusal("nothing_to_undo", f"They have drawn nothing since {since}")
    first = next(entry for entry in edits if entry.seq not in kept)
    board = history.board_at(history.locate(first.before, now), deadline)
    replay(board, (entry for entry in edits if entry.seq > first.seq and entry.seq in kept), now.generation, deadline)
    return Plan(board=board, erases=person, notices=notices)
