"""A budget: so many cells a person, refilled over time.

It charges for what a plan does to the board, whichever command made the plan. Nothing is ever refunded, and a referee
is not taken back with the board, so no way back through history gains anything.
"""

import math
from typing import Any

import numpy as np
from msgspec.structs import replace

from common.errors import Refusal
from engine import Universe
from engine.rule.coloured import NOBODY
from engine.universe import Blend
from rooms.commands import Allowance, Order, Power
from rooms.machine.history import History
from rooms.machine.patches import CellPatch, Patch, blended
from rooms.machine.plans import Plan
from rooms.machine.referee import Case, Referee, register

OWNERS_ALONE = frozenset({Power.CLEAR, Power.RANDOMIZE, Power.REWIND, Power.SETTINGS})


class Budget(Referee, frozen=True):
    kind = "budget"

    cells: int
    seconds: int  # that it takes to refill from nothing
    spent: dict[int, tuple[float, float]] = {}  # by person: the cells that had not come back at a time, and that time

    def left(self, person: int, time: float) -> int:
        return math.floor(self.cells - self._owed(person, time))

    def _owed(self, person: int, time: float) -> float:
        cells, since = self.spent.get(person, (0, time))
        return max(0, min(cells, self.cells) - max(0, time - since) * self.cells / self.seconds)

    def _spent_at(self, time: float) -> dict[int, tuple[float, float]]:
        return {person: (owed, time) for person in self.spent if (owed := self._owed(person, time))}

    def plan(self, case: Case) -> Plan:
        order = case.order
        if Power.MANAGE in order.lacks:
            order = replace(order, lacks=order.lacks | OWNERS_ALONE)
        if order.command.power in order.lacks:
            raise Refusal("forbidden", "While there is a budget, only the room's owner may do that.")
        plan = case.plan_for(order)
        if plan.board and Power.MANAGE in order.lacks:
            raise Refusal("forbidden", "While there is a budget, only the room's owner may replace the board.")
        if isinstance(plan.referee, Budget):
            plan.referee = replace(plan.referee, spent=self._spent_at(case.time))
        if plan.patch:
            own = case.owners.state_of(order.author) if case.board.rule.has_colours else None
            plan.referee = self._charged(order.author, cost(plan.patch, own), case.time)
            plan.facts["budget_left"] = plan.referee.left(order.author, case.time)
        return plan

    def _charged(self, person: int, cells: int, time: float) -> "Budget":
        if not cells:
            return self
        owed, left = self._owed(person, time) + cells, self.left(person, time)
        if cells <= left:
            return replace(self, spent={**self._spent_at(time), person: (owed, time)})
        takes, facts = f"That takes {cells:,} {'cell' if cells == 1 else 'cells'}", {"cost": cells, "budget_left": left}
        if cells > self.cells:
            raise Refusal("over_budget", f"{takes}, and the whole budget is {self.cells:,}.", **facts)
        wait = max(1, math.ceil((owed - self.cells) * self.seconds / self.cells))
        detail = f"{takes}, and you have {left:,} left. You will have enough in {wait:,} s."
        raise Refusal("over_budget", detail, retry_after=wait, **facts)

    def shown(self) -> dict[str, Any]:
        return {"cells": self.cells, "seconds": self.seconds, "reserved": sorted(OWNERS_ALONE)}

    def report(self, board: Universe, history: History) -> dict[str, Any]:
        return {"budget": self}


def referee_for(order: Order, allowance: Allowance | None) -> Referee:
    """The one that a `configure` with that budget asks for."""
    if Power.MANAGE in order.lacks:
        raise Refusal("forbidden", "Only the room's owner may change the budget.")
    return Budget(cells=allowance.cells, seconds=allowance.seconds) if allowance else Referee()


def cost(patch: Patch, own: int | None) -> int:
    """The cells that it fills or changes and, where the author has the state `own`, those of others that it empties."""
    if isinstance(patch, CellPatch):
        is_others = (patch.before > NOBODY) & (patch.before != own) & (own is not None)
        is_charged = (patch.before != patch.after) & ((patch.after > 0) | is_others)
        return len(np.unique(patch.cells[is_charged], axis=0))
    old, new = patch.layers()
    drawn = blended(new, old, Blend.UNLIKE).population
    emptied = blended(old, new, Blend.OUTSIDE).colour_counts()
    return drawn + sum(count for state, count in emptied.items() if state not in (NOBODY, own))


register(Budget)  # here, since every room can have one
