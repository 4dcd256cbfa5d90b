"""Putting colours on boards and edits, and taking them off."""

import numpy as np

from common.errors import Refusal
from engine import Grid, Rule, Universe
from engine.rule import Coloured
from engine.space import Space
from rooms.commands import Order, Paint, Randomize, Stamp
from rooms.machine.patches import CellPatch, LayerPatch
from rooms.machine.plans import Plan


def with_colours(rule: Rule, wanted: bool, space: Space) -> Rule:
    """The rule with colours or without. A side of the space that is None has yet to be chosen."""
    plain = rule.uncoloured
    if not wanted:
        return plain
    if space.topology == "infinite" or 0 in (space.width, space.height):
        raise Refusal("invalid", "Colours need a finite board. Choose one, or do without colours.")
    if plain.states > 2:
        detail = f"Colours need a rule of two states, and {plain} has {plain.states}."
        raise Refusal("invalid", f"{detail} Choose another, or do without colours.")
    return Coloured(plain)


def uncoloured(board: Universe) -> Universe:
    """The board itself if it has no colours, and otherwise a copy without them."""
    return board.in_one_state(1, board.rule.uncoloured) if isinstance(board, Grid) and board.rule.has_colours else board


def colour_drawing(plan: Plan, order: Order, state: int) -> None:
    """Give the cells that a command draws its author's state. Those that are moved or put back keep theirs."""
    command, patch = order.command, plan.patch
    if not patch or not isinstance(command, Paint | Stamp | Randomize):
        return
    if isinstance(command, Paint) and command.new_state not in (0, 1, state):
        raise Refusal("invalid", "In a room with colours, you draw in your own. Leave `state` out.")
    if isinstance(patch, CellPatch):
        plan.patch = CellPatch(patch.xy, patch.old, (np.sign(patch.after) * np.uint8(state)).tobytes())
        has_drawn = bool(patch.after.any())
    else:
        _, drawn = patch.layers()
        assert isinstance(drawn, Grid)
        plan.patch = LayerPatch(patch.old, drawn.in_one_state(state, drawn.rule).to_bytes())
        has_drawn = drawn.population > 0
    plan.enrols = order.author if has_drawn else None
