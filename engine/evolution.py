"""Running a pattern in the universe that its file asks for."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from engine.errors import OutOfTime
from engine.grid import Grid
from engine.grid.growing import GrowingBoard
from engine.hashlife import InfinitePlane
from engine.hashlife.backgrounds import plane_program
from engine.pattern import Pattern
from engine.rule import Rule
from engine.space import Space
from engine.universe import Universe, check_generations

_REPORT_EVERY = 0.25  # seconds


def new_universe(rule: Rule, space: Space, *, any_size: bool = False) -> Universe:
    """An empty board. With `any_size`, its sides are limited only by memory."""
    if not any_size:
        space.check_size()
    if space.extent:
        return Grid.on(space, rule)
    return GrowingBoard(rule, space) if space.has_edges else InfinitePlane(rule)


def definition_on(rule: Rule, space: Space) -> dict[str, Any]:
    """What `Universe.definition` gives for a board of that rule and space, without the cost of making one."""
    if space.extent or not rule.has_b0:
        return rule.definition()
    if space.has_edges or rule.range > 1:
        return rule.definition() | {"kernel": "none"}
    return rule.definition(plane_program(rule))


def universe_for(pattern: Pattern, *, any_size: bool = True) -> Universe:
    """The grid that the pattern names, with it placed as Golly would, or else the plane with it at its x, y."""
    space = pattern.grid or Space()
    universe = new_universe(pattern.rule, space, any_size=any_size)
    universe.paste(pattern, pattern.x - space.box.x, pattern.y - space.box.y)
    universe.generation = pattern.generation
    return universe


def evolve(
    pattern: Pattern,
    generations: int,
    *,
    seconds: float | None = None,
    progress: Callable[[float], None] | None = None,
) -> Pattern:
    """The pattern that many generations later, in its own coordinates. `progress` is told the share that is done."""
    check_generations(generations)
    if not generations:
        return pattern
    deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
    universe, done = universe_for(pattern), 0
    while done < generations:
        left = deadline - time.monotonic()
        if left <= 0:
            raise OutOfTime(f"Only {done:,} of {generations:,} generations were done in {seconds:g} seconds.")
        done += universe.advance(generations - done, seconds=min(left, _REPORT_EVERY) if progress else seconds and left)
        if progress:
            progress(done / generations)
    result = universe.extract()
    x, y = (pattern.grid.box.x, pattern.grid.box.y) if pattern.grid else (0, 0)
    return replace(pattern, body=result.body, x=result.x + x, y=result.y + y, generation=universe.generation)
