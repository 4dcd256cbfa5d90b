"""Saying what a pattern is, by running it on the infinite plane until one explanation can be shown to hold."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from math import inf, lcm
from typing import Literal, NamedTuple

import numpy as np

from engine.analysis import kernels
from engine.analysis.fingerprints import cycle_fingerprint, fingerprint, period_fingerprint
from engine.analysis.growth import Source, find_source, mechanism_of
from engine.analysis.kernels import Keys
from engine.analysis.names import NAMES, CensusEntry, counted, speed
from engine.analysis.objects import Cycle, split
from engine.analysis.recurrence import Recurrence, find_recurrence, find_repeat
from engine.analysis.rotors import board_activity, cycle_activity
from engine.analysis.settling import Settled, find_settling
from engine.analysis.stepper import MAX_POPULATION, MAX_SIDE, Records, Stepper, is_sparse, to_cells, to_keys, to_pair
from engine.analysis.trends import Growth, Trend, Variety, find_trend
from engine.errors import OutOfMemory, OutOfTime, UnsupportedRule
from engine.evolution import universe_for
from engine.hashlife import InfinitePlane, load_plane_kernels
from engine.pattern import Pattern, check_pattern
from engine.rule import LIFE
from engine.rule.marked.base import Marked
from engine.rule.marked.history import BOUNDARY, History
from engine.universe import Universe

Kind = Literal["still life", "oscillator", "spaceship", "gun", "puffer", "dies out", "settles", "undetermined"]

_MOST_GENERATIONS = 1 << 23  # their records take 128 MiB
_WINDOWS = (360, 1000, 5000, 60_000)  # searched for a rhythm: a short view sees it sooner, a long one slow ones
_LISTED_IN_SUMMARY = 8
_SHARE_FOR_TREND = 0.3  # of the time, once as much has been spent on showing what the pattern is
_MOST_SECONDS_BEFORE_TREND = 2
_SHARE_FOR_GRID = 0.4  # of the time, and on top of it, so that naming a grid does not change the answer for the plane


@dataclass(frozen=True, kw_only=True)
class Identity:
    """What a pattern is. Every field is ready for JSON, and those that do not apply are None."""

    kind: Kind
    period: int | None = None
    dx: int | None = None  # the displacement in one period, with dx >= dy >= 0
    dy: int | None = None
    speed: str | None = None
    apgcode: str | None = None
    name: str | None = None
    generation: int | None = None  # at which it dies or settles, counted from the cells as given
    population: int | None = None  # at that generation
    census: list[CensusEntry] | None = None
    final_period: int | None = None  # with which all that it settles into comes back, if no ships leave it
    output: list[CensusEntry] | None = None  # what a gun or a puffer makes in one period
    stream_period: int | None = None  # that of the ships from a gun or a rake, which divides `period`
    variety: Variety | None = None
    growth: Growth | None = None
    heat: float | None = None  # the cells of an oscillator that change in a generation, on average
    volatility: float | None = None  # the rotor's share of the rotor and the stator
    rotor: int | None = None
    stator: int | None = None
    fingerprint: str = ""
    summary: str


@dataclass(frozen=True, kw_only=True)
class GridIdentity(Identity):
    """That of a pattern which names a grid."""

    on_grid: Recurrence | None


class Finding(NamedTuple):
    identity: Identity
    mechanism: Callable[[], str | None] = lambda: None
    """Works out, for a gun or a puffer, a fingerprint that is the same whatever it has made so far."""
    followed: int = 0
    """For how many generations an undetermined pattern was run."""


def identify(pattern: Pattern, *, seconds: float = 5.0, progress: Callable[[float], None] | None = None) -> Identity:
    """Classify the pattern within about that time. `progress` is told the share of the time that has been used."""
    check_pattern(pattern)
    return examine(pattern, seconds, progress).identity


def examine(pattern: Pattern, seconds: float, progress: Callable[[float], None] | None = None) -> Finding:
    reason = InfinitePlane.why_not(pattern.rule)
    if reason and not pattern.grid:
        raise UnsupportedRule(f"The rule {pattern.rule} {reason}, so this pattern cannot be analysed.")
    on_grid, pattern = find_recurrence(pattern, seconds * _SHARE_FOR_GRID), pattern.joined()
    if reason:
        finding = Finding(Identity(kind="undetermined", summary=f"undetermined: the rule {reason}"))
    else:
        finding = _on_the_plane(replace(pattern, grid=None), seconds, progress or (lambda share: None))
    identity = replace(finding.identity, fingerprint=finding.identity.fingerprint or fingerprint(pattern))
    if pattern.grid:
        identity = replace(identity, summary=identity.summary + plane_aside(pattern))
        identity = GridIdentity(**vars(identity), on_grid=on_grid)
    return finding._replace(identity=identity)


def plane_aside(pattern: Pattern) -> str:
    return f" (on the infinite plane, not on its grid {pattern.grid})"


def _on_the_plane(pattern: Pattern, seconds: float, progress: Callable[[float], None]) -> Finding:
    if pattern.population > MAX_POPULATION or max(pattern.width, pattern.height) > MAX_SIDE:
        return Finding(Identity(kind="undetermined", summary="undetermined: too large to analyse"))
    pattern = unmarked(pattern)
    if not pattern.population:
        return Finding(_dead(0))
    if not is_sparse(pattern.rule):
        return _as_a_whole(universe_for(pattern), seconds, progress)
    load_kernels()
    return _follow(Stepper(pattern.rule, seconds), to_keys(pattern.cells()), seconds, progress)


def unmarked(pattern: Pattern) -> Pattern:
    """Under the base rule, if no mark can affect the live cells. A glider that leaves a trail is still a glider."""
    rule = pattern.rule
    if not isinstance(rule, Marked):
        return pattern
    states = pattern.states()
    if (states == BOUNDARY if isinstance(rule, History) else states > 1).any():
        return pattern
    return Pattern.from_cells(pattern.cells()[states % 2 == 1], rule.base)


def _as_a_whole(board: Universe, seconds: float, progress: Callable[[float], None]) -> Finding:
    """Under any rule, whether all of the cells die or come back. They are not split into objects."""
    generation, period, population, dx, dy = find_repeat(board, seconds, progress)
    if not period:
        return _undetermined(generation)
    if not population:
        return Finding(_dead(generation))
    kind = _periodic_kind(period, moves=bool(dx or dy))
    identity = _moving(Identity(kind=kind, summary=""), period, dx, dy)
    if identity.speed and board.rule.neighbourhood == "hexagonal":
        # Of the three directions between hexagons, the two that are nearest to its course measure it.
        across, along, _ = sorted(map(abs, (dx, dy, dx - dy)))
        identity = replace(identity, speed=speed(along, across, period))
    what = _described(identity, population)
    if generation:
        summary = f"settles at generation {generation:,} with {counted(population, 'cell')}: {what}"
        settled = Identity(kind="settles", generation=generation, population=population, summary=summary)
        return Finding(replace(settled, final_period=period))
    if kind == "oscillator":
        identity = replace(identity, **board_activity(board, period))
    return Finding(replace(identity, summary=what, fingerprint=period_fingerprint(board, period)))


@cache
def load_kernels() -> None:
    """Compile the kernels or load them from the disk, which must not count against a budget."""
    stepper = Stepper(LIFE, inf)
    split(stepper, np.arange(3), span=2)
    kernels.checksum(np.arange(3))
    kernels.growth_period(np.arange(3))


def _follow(stepper: Stepper, start: Keys, seconds: float, progress: Callable[[float], None]) -> Finding:
    records = np.empty((_MOST_GENERATIONS, 2), dtype=np.int64)  # only the pages that get written take memory
    records[0] = len(start), kernels.checksum(start)
    keys, generation, next_look = start, 0, 0
    trend, trend_due = None, min(seconds * _SHARE_FOR_TREND, _MOST_SECONDS_BEFORE_TREND)
    with suppress(OutOfTime, OutOfMemory):
        while generation + (stride := min(max(generation // 8, 32), 4096)) < _MOST_GENERATIONS:
            keys, more = stepper.run(keys, stride, until=start)
            records[generation + 1 :][: len(more)] = more
            generation += len(more)
            if not len(keys):
                return Finding(_dead(generation))
            if kernels.same_shape(keys, start):
                cycle = Cycle(stepper, start, generation, int(keys[0] - start[0]))
                return Finding(_periodic(cycle, records[:generation]))
            if generation >= next_look and (lags := _rhythms(records[: generation + 1])):
                if finding := _explain(stepper, keys, records[: generation + 1], lags):
                    return finding
                next_look = generation * 3 // 2  # so that false trails take a bounded share of the time
            progress((spent := seconds - stepper.seconds_left()) / seconds)
            if spent >= trend_due:
                trend, trend_due = _trend(stepper, start, seconds), inf
                if trend and not trend.may_have_source:
                    break
    if trend_due < inf:  # one long stride, or one long look, took all of the time
        trend = _trend(stepper, start, seconds)
    return _undetermined(generation, trend)


def _trend(stepper: Stepper, start: Keys, seconds: float) -> Trend | None:
    with stepper.clock_stopped():
        load_plane_kernels()
    began = time.monotonic()
    trend = find_trend(Pattern.from_cells(to_cells(start), stepper.rule), seconds * _SHARE_FOR_TREND)
    if trend and trend.may_have_source:
        stepper.give_back(time.monotonic() - began)  # so that no gun or puffer goes unnamed for it
    return trend


def _undetermined(generation: int, trend: Trend | None = None) -> Finding:
    identity = Identity(kind="undetermined", summary=f"undetermined after {counted(generation, 'generation')}")
    if trend:
        identity = replace(identity, growth=trend.growth, variety=trend.variety, summary=trend.summary)
    return Finding(identity, followed=generation)


def _rhythms(history: Records) -> list[int]:
    """The lags at which the population has lately been repeating, or rising by equal steps."""
    tails = (history[-min(window, len(history) // 2) :, 0].copy() for window in _WINDOWS)
    return sorted({kernels.growth_period(tail) for tail in tails} - {0}, reverse=True)


def _explain(stepper: Stepper, keys: Keys, history: Records, lags: list[int]) -> Finding | None:
    for lag in lags:
        gain = history[-1, 0] - history[-1 - lag, 0]
        if gain > 0 and (source := find_source(stepper, keys, lag)):
            return Finding(_growing(source), partial(mechanism_of, Stepper(stepper.rule, inf), keys, source))
        span = max(4 * lag, min(len(history) // 4, 64))
        if gain == 0 and (settled := find_settling(stepper, keys, history, span)):
            travels_together = len({placed.cycle.velocity for placed in settled.parts.objects}) == 1
            # If it was one fleet from the start then it is periodic, as running on will show.
            return None if travels_together and not settled.generation else Finding(_settled(settled, history))
    return None


def _dead(generation: int) -> Identity:
    summary = f"dies out at generation {generation:,}" if generation else "empty"
    return Identity(kind="dies out", generation=generation, population=0, summary=summary)


def _periodic(cycle: Cycle, history: Records) -> Identity:
    kind, name = _periodic_kind(cycle.period, moves=bool(cycle.drift)), NAMES.get(cycle.apgcode or "")
    identity = Identity(kind=kind, apgcode=cycle.apgcode, name=name, summary="")
    identity = _moving(identity, cycle.period, *to_pair(cycle.drift))
    with cycle.stepper.clock_stopped():
        identity, census = replace(identity, fingerprint=cycle_fingerprint(cycle, history[:, 0])), None
    if kind == "oscillator":
        identity = replace(identity, **cycle_activity(cycle))
    if cycle.apgcode:  # which bounds the cells in all of its phases, and so this work
        with cycle.stepper.clock_stopped():
            parts = split(cycle.stepper, cycle.keys, 2 * cycle.period)
            census = parts.census() if len(parts.objects) > 1 and not len(parts.active) else None
    summary = _described(identity, len(cycle.keys))
    return replace(identity, census=census, summary=f"{summary}: {_listed(census)}" if census and not name else summary)


def _growing(source: Source) -> Identity:
    kind: Kind = "puffer" if source.drift else "gun"
    identity = _moving(Identity(kind=kind, summary=""), source.period, *to_pair(source.drift))
    is_rake = source.drift and source.makes_only_ships
    variety: Variety | None = "wickstretcher" if source.has_wick else "rake" if is_rake else None
    what = " ".join([*(entry["name"] for entry in source.products if len(source.products) == 1), variety or kind])
    stream = None if source.stream_period in (None, source.period) else f"stream period {source.stream_period:,}"
    return replace(
        identity,
        output=source.products or None,
        stream_period=source.stream_period,
        variety=variety,
        growth="linear",
        summary=", ".join(filter(None, [what, identity.speed, f"period {source.period:,}", stream])),
    )


def _periodic_kind(period: int, *, moves: bool) -> Kind:
    return "spaceship" if moves else "oscillator" if period > 1 else "still life"


def _moving(identity: Identity, period: int, dx: int, dy: int) -> Identity:
    dy, dx = sorted((abs(dx), abs(dy)))
    return replace(identity, period=period, dx=dx, dy=dy, speed=speed(dx, dy, period) if dx else None)


def _described(periodic: Identity, population: int) -> str:
    name, period = periodic.name, f"period {periodic.period:,}"
    if periodic.kind == "still life":
        return f"{name}, still life" if name else f"still life, {counted(population, 'cell')}"
    return f"{name or periodic.kind}, {periodic.speed or period}" + (
        f", {period}" if periodic.speed and not name else ""
    )


def _settled(settled: Settled, history: Records) -> Identity:
    generation, population, census = settled.generation, int(history[settled.generation, 0]), settled.parts.census()
    summary = f"settles at generation {generation:,} with {counted(population, 'cell')}: {_listed(census)}"
    identity = Identity(kind="settles", generation=generation, population=population, census=census, summary=summary)
    cycles = {placed.cycle for placed in settled.parts.objects}
    stays_together = len({cycle.velocity for cycle in cycles}) == 1
    return replace(identity, final_period=lcm(*(cycle.period for cycle in cycles))) if stays_together else identity


def _listed(census: list[CensusEntry]) -> str:
    items = [counted(entry["count"], entry["name"]) for entry in census[:_LISTED_IN_SUMMARY]]
    others = sum(entry["count"] for entry in census[_LISTED_IN_SUMMARY:])
    return ", ".join(items) + (f" and {counted(others, 'other object')}" if others else "")
