"""The referee of an attempt. It holds one thing: every board in the room comes from a drawing that keeps to the terms.

So cells change only at generation 0, where the result is checked whatever command made it. Later boards come only from
running, or from going back to one that did.
"""

from typing import Any

from common.errors import Refusal
from engine import Universe
from play.challenges.terms import Terms
from rooms.commands import Clear, Power
from rooms.machine.deadline import Deadline
from rooms.machine.entries import Moment
from rooms.machine.history import History
from rooms.machine.plans import Plan
from rooms.machine.referee import Case, Referee


class ChallengeReferee(Referee, frozen=True):
    kind = "challenge"
    powers = frozenset({Power.CHAT, Power.DRAW, Power.RUN, Power.CLEAR, Power.REWIND})
    is_personal = True

    terms: Terms

    def plan(self, case: Case) -> Plan:
        plan = case.usual_plan()
        if isinstance(case.order.command, Clear):
            plan.board, plan.running = self.terms.starting_board(), False
        return plan

    def after(self, case: Case, plan: Plan, board: Universe) -> Referee:
        if not (plan.patch or plan.board):
            return self
        if board.generation and (plan.carried or not plan.jump):
            raise Refusal("forbidden", "Cells can be changed only at generation 0. Go back to your drawing first.")
        if not board.generation and (objection := self.terms.objection(board)):
            raise Refusal("forbidden", objection)
        return self

    def shown(self) -> dict[str, Any]:
        return {"given": self.terms.pattern.population}

    def report(self, board: Universe, history: History) -> dict[str, Any]:
        """The drawing that the board began with, however far it has run since."""
        if board.generation:
            board = history.board_at(history.last_moment_at(0, Moment(history.last.seq, board.generation)), Deadline())
        drawn = self.terms.drawing_on(board).extract()
        cells = zip(drawn.cells().tolist(), drawn.states().tolist(), strict=True)
        return {"cells": [[drawn.x + x, drawn.y + y, state] for (x, y), state in cells]}
