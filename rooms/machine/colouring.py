"""Putting colours on a room's rule, and on what people draw."""

import numpy as np

from common.errors import Refusal
from engine import Pattern, Rule, Universe
from engine.rule import Coloured
from engine.space import Space
from rooms.commands import Order, Paint, Randomize, Stamp
from rooms.machine.owners import Owners
from rooms.machine.patches import CellPatch, LayerPatch
from rooms.machine.plans import Plan


def with_colours(rule: Rule, space: Space, wanted: bool | None, *, had: Rule | None = None) -> Rule:
    """The rule with colours or without. If that is not said, it has them if it, or the one that the room `had`, does.

    A side of the space that is None has yet to be chosen.
    """
    plain = rule.uncoloured
    if not (wanted if wanted is not None else rule.has_colours or (had and had.has_colours)):
        return plain
    if space.topology == "infinite" or 0 in (space.width, space.height):
        raise Refusal("invalid", "Colours need a finite board. Choose one, or do without colours.")
    if plain.states > 2:
        detail = f"Colours need a rule of two states, and {plain} has {plain.states}."
        raise Refusal("invalid", f"{detail} Choose another, or do without colours.")
    return Coloured(plain)


def check_states(pattern: Pattern, rule: Rule) -> None:
    """Refuse a pattern with states that the rule lacks, and that would otherwise pass for colours."""
    if not pattern.rule.has_colours:
        rule.uncoloured.check_state(pattern.body.top_state)


def colour_drawing(plan: Plan, order: Order, board: Universe, owners: Owners) -> None:
    """Give the cells that a command draws its author's state. Those that are moved or put back keep theirs."""
    command, patch = order.command, plan.patch
    if not board.rule.has_colours or not patch or not isinstance(command, Paint | Stamp | Randomize):
        return
    state = owners.state_of(order.author)
    if isinstance(command, Paint) and command.new_state not in (0, 1, state):
        raise Refusal("invalid", "In a room with colours, you draw in your own. Leave `state` out.")
    if isinstance(patch, CellPatch):
        plan.patch = CellPatch(patch.xy, patch.old, (np.sign(patch.after) * np.uint8(state)).tobytes())
        has_drawn = bool(patch.after.any())
    else:
        _, drawn = patch.layers()
        plan.patch = LayerPatch(patch.old, drawn.in_colour(state).to_bytes())
        has_drawn = drawn.population > 0
    plan.enrols = order.author if has_drawn else None
