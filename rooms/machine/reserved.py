"""A power that the owner has reserved cannot be had by way of another command. Only the plan shows whether it is."""

from common.errors import Refusal
from engine import Universe, universe_from_bytes
from engine.limits import MAX_GRID_SIDE
from engine.universe import Blend
from rooms.commands import POWER_FOR, Move, Order, Power, Randomize, Undo
from rooms.machine.entries import Entry, Moment
from rooms.machine.gestures import Gesture
from rooms.machine.history import History
from rooms.machine.patches import Touch, mask_of
from rooms.machine.plans import Plan

_FAINTEST_SOUP = 0.05  # a thinner one is all but empty, and dies at once


def check_revert(order: Order, gesture: Gesture) -> None:
    if gesture.first.author != order.author:
        _require(order, Power.REWIND, "undo what someone else did")
    if gesture.first.action == "undo" or gesture.first.erases is not None:
        _require(order, POWER_FOR[gesture.original.first.action], "do that")


def check_plan(history: History, now: Moment, board: Universe, order: Order, plan: Plan) -> None:
    if plan.board and (plan.board.rule, plan.board.space) != (board.rule, board.space):
        _require(order, Power.SETTINGS, "change the rule or the size, and that would")
    if Power.CLEAR in order.lacks and _clears(history, now, board, order, plan):
        _require(order, Power.CLEAR, "clear the board, and that would erase most of what others have put on it")


def _require(order: Order, power: Power | None, what: str) -> None:
    if power in order.lacks:
        raise Refusal("forbidden", f"Only the room's owner may {what}.")


def _clears(history: History, now: Moment, board: Universe, order: Order, plan: Plan) -> bool:
    """Whether the person would have erased more than half of others' cells in this generation, and more than one."""
    match order.command:
        case Randomize(box=None, density=density):
            return density < _FAINTEST_SOUP and board.population > 0
        case Move(dx=dx, dy=dy) if max(abs(dx), abs(dy)) <= MAX_GRID_SIDE:
            return False
        case Undo():
            return False
    if not plan.patch or not mask_of(board, [plan.patch], Touch.EMPTIED).population:
        return False
    *entries, base = history.since_afresh(now)
    drawn = [entry for entry in entries if entry.patch and entry.action not in ("move", "undo", "redo")]
    own = [entry for entry in drawn if entry.author == order.author]
    if len(own) == len(drawn) and base.starts_afresh and not universe_from_bytes(base.board or b"").population:
        return False

    def touched(edits: list[Entry], touch: Touch) -> Universe:
        return mask_of(board, (entry.patch for entry in edits if entry.patch), touch)

    mine = touched(own, Touch.FILLED)
    mine.blend(touched([entry for entry in drawn if entry.author != order.author], Touch.FILLED), Blend.OUTSIDE)
    theirs, after = touched([entry for entry in own if entry.generation == now.generation], Touch.EMPTIED), board.copy()
    theirs.blend(board, Blend.UNDER)
    theirs.blend(mine, Blend.OUTSIDE)
    total = theirs.population
    plan.patch.apply(after)
    theirs.blend(after, Blend.OUTSIDE)
    return theirs.population > max(1, total // 2)
