"""Running a pattern in the universe that its file asks for."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from engine.errors import LifeError, OutOfTime
from engine.grid import Grid
from engine.grid.growing import GrowingBoard
from engine.hashlife import InfinitePlane
from engine.hashlife.backgrounds import plane_program
from engine.pattern import Pattern, check_pattern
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
    check_pattern(pattern)
    if not generations:
        return pattern
    *_, universe = stages(pattern, generations, generations, seconds=seconds, progress=progress)
    result = universe.extract(keep_grid=True)
    return replace(pattern, body=result.body, x=result.x, y=result.y, generation=result.generation)


def stages(
    pattern: Pattern,
    generations: int,
    step: int,
    *,
    seconds: float | None = None,
    progress: Callable[[float], None] | None = None,
) -> Iterator[Universe]:
    """One board, given at the start and again after each whole `step` within `generations`."""
    check_pattern(pattern)
    check_generations(generations)
    if step < 1:
        raise LifeError("A step is 1 generation or more.", code="invalid_generations")
    reported = time.monotonic()
    deadline = reported + (float("inf") if seconds is None else seconds)
    universe, done, total = universe_for(pattern), 0, generations - generations % step
    yield universe
    for goal in range(step, total + 1, step):
        while done < goal:
            left = deadline - time.monotonic()
            if left <= 0:
                raise OutOfTime(f"Only {done:,} of {generations:,} generations were done in {seconds:g} seconds.")
            done += universe.advance(goal - done, seconds=min(left, _REPORT_EVERY) if progress else seconds and left)
            if progress and (done == total or time.monotonic() >= reported + _REPORT_EVERY):
                progress(done / total)
                reported = time.monotonic()
        yield universe
