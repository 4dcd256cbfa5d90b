"""The terms of a challenge, and whether a drawing keeps to them. A room's referee and a check both ask here."""

from dataclasses import replace
from functools import cached_property

from msgspec import Struct

from engine import Box, Pattern, Universe
from engine.analysis.names import counted
from engine.evolution import universe_for
from engine.storage import unpack_pattern
from engine.universe import Blend
from play.challenges import limits
from play.challenges.goals import Goal, Region
from rooms.machine.patches import blended

FIELD = Box(0, 0, 0, 0).grown(limits.MAX_COORDINATE)


class Terms(Struct, frozen=True, dict=True):
    """Rows hold these as JSON, so a field can be added but not changed."""

    start: bytes  # a packed pattern, with the rule
    goal: Goal
    area: Region | None = None
    max_cells: int | None = None

    @cached_property
    def pattern(self) -> Pattern:
        return unpack_pattern(self.start)

    @cached_property
    def _start(self) -> Universe:
        return self.starting_board()

    def starting_board(self) -> Universe:
        return universe_for(replace(self.pattern, grid=None, generation=0))

    def drawing_on(self, board: Universe) -> Universe:
        """What has been added to the start."""
        return blended(board, self._start, Blend.OUTSIDE)

    def objection(self, board: Universe) -> str | None:
        """Why this may not be generation 0, if it may not."""
        if blended(self._start, board, Blend.UNLIKE).population:
            return "The cells that the challenge starts with cannot be changed."
        drawing, most = self.drawing_on(board), self.max_cells or limits.MAX_DRAWN_CELLS
        if not (bounds := drawing.bounds()):
            return None
        if bounds.intersection(self.area.box if self.area else FIELD) != bounds:
            return "Draw inside the marked area." if self.area else "That is too far from the start."
        if drawing.population > most:
            return f"That makes {drawing.population:,} cells, and you may draw only {counted(most, 'cell')}."
        if (target := self.goal.target) and drawing.extract(target).population:
            return "Draw outside the target: a cell has to get there by itself."
        return None
