"""Recognising guns and puffers: a part that repeats, in place or on the move, and leaves objects behind for ever."""

from collections import Counter
from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.analysis.fingerprints import fingerprint
from engine.analysis.kernels import Keys, same_shape
from engine.analysis.names import CensusEntry
from engine.analysis.objects import Parts, Velocity, merged, split
from engine.analysis.stepper import MAX_POPULATION, Stepper, to_cells, to_keys, to_pair
from engine.analysis.trends import PLANE_BYTES
from engine.errors import OutOfMemory
from engine.geometry import Box
from engine.hashlife import InfinitePlane, load_plane_kernels
from engine.pattern import Pattern

_SHORT_SPAN, _LONG_SPAN = 16, 200  # enough to tell common objects from the machine, and Corderships, of period 96
_MULTIPLES = (1, 2, 3, 4)  # mirrored phases have equal populations, so the cells may repeat less often than those do
_MARGIN = 8
_CROSSINGS = 32  # how many times light could cross the pattern before its growth is believed
_COMMON_PERIODS = 12  # a multiple of those of nearly all that is made
_LONGEST_LAG = 2000
_MOST_TIED_PHASES = 24


class Source(NamedTuple):
    period: int
    drift: int
    products: list[CensusEntry]  # what it makes in one period
    stream_period: int | None  # if those are all ships
    product_periods: set[int]
    has_wick: bool  # if what it makes is one object that grows, and so no `products`

    @property
    def makes_only_ships(self) -> bool:
        return _are_ships(self.products)


def find_source(stepper: Stepper, keys: Keys, lag: int) -> Source | None:
    """The gun or puffer that explains why these cells gain the same number every `lag` generations."""
    spans = sorted({_SHORT_SPAN, max(_SHORT_SPAN, min(2 * lag, _LONG_SPAN))})
    return next(filter(None, (_find_source(stepper, keys, lag, span) for span in spans)), None)


def mechanism_of(stepper: Stepper, keys: Keys, source: Source) -> str | None:
    """The fingerprint of the machine without its products, in a phase that does not depend on when it was looked at.

    Splitting every phase would be slow, so the population picks one. Over a lag in which each finished product comes
    back to itself, only the machine changes the population, so those changes repeat with its period.
    """
    lag, period = lcm(_COMMON_PERIODS, *source.product_periods), source.period
    if lag > _LONGEST_LAG or 2 * len(keys) > MAX_POPULATION:
        return None
    populations = stepper.run(keys, period + lag)[1][:, 0]
    starts = _least_rotations(populations[lag:] - populations[:period])
    if len(starts) > _MOST_TIED_PHASES:
        return None
    dx, dy = to_pair(source.drift)
    velocity, span = (Fraction(dx, period), Fraction(dy, period)), max([_SHORT_SPAN, *source.product_periods])
    machines = (_machine(split(stepper, stepper.run(keys, start)[0], span), velocity) for start in starts)
    return min(fingerprint(Pattern.from_cells(to_cells(machine), stepper.rule)) for machine in machines)


def _least_rotations(cycle: NDArray[np.int64]) -> list[int]:
    """The places from which the cycle reads least. There are several if it repeats within itself."""
    starts = np.arange(len(cycle))
    for offset in range(len(cycle)):
        values = cycle[(starts + offset) % len(cycle)]
        if len(starts := starts[values == values.min()]) == 1:
            break
    return list(starts.tolist())


def _find_source(stepper: Stepper, keys: Keys, lag: int, span: int) -> Source | None:
    before, later = split(stepper, keys, span), keys
    for generations in (multiple * lag for multiple in _MULTIPLES):
        later, _ = stepper.run(later, lag)
        after = split(stepper, later, span)
        for velocity in _velocities(before, after, generations):
            machine, moved = _machine(before, velocity), _machine(after, velocity)
            if not same_shape(machine, moved):
                continue
            for period, drift in _repeats(stepper, before, machine, generations, int(moved[0] - machine[0])):
                next_round = split(stepper, stepper.run(keys, period)[0], span)
                if same_shape(*(_output(stepper, parts, velocity, period) for parts in (before, next_round))):
                    if not (plane := _far_ahead(stepper, keys, generations, len(later) - len(keys))):
                        return None
                    periods = {each.cycle.period for each in after.objects if each.cycle.velocity != velocity}
                    products, has_wick = _products(before, next_round)
                    with stepper.clock_stopped():
                        stream_period = _stream_period(plane, period, drift, products)
                    return Source(period, drift, products, stream_period, periods, has_wick)
    return None


def _velocities(before: Parts, after: Parts, generations: int) -> list[Velocity]:
    """Those that the machine may have. It may be idle just now, and then any of the objects may be part of it."""
    if not same_shape(before.active, after.active):
        return []
    if not len(before.active):
        return sorted({placed.cycle.velocity for placed in before.objects})
    dx, dy = to_pair(int(after.active[0] - before.active[0]))
    return [(Fraction(dx, generations), Fraction(dy, generations))]


def _machine(parts: Parts, velocity: Velocity) -> Keys:
    """The active cells, and the objects that keep up with them."""
    return merged([parts.active, *(placed.keys for placed in parts.objects if placed.cycle.velocity == velocity)])


def _output(stepper: Stepper, parts: Parts, velocity: Velocity, period: int) -> Keys:
    """The machine a period later with what it has made meanwhile: all but what it had made before."""
    made = merged([placed.keys for placed in parts.objects if placed.cycle.velocity != velocity])
    return np.setdiff1d(stepper.run(parts.keys, period)[0], stepper.run(made, period)[0], assume_unique=True)


def _repeats(stepper: Stepper, parts: Parts, machine: Keys, generations: int, drift: int) -> list[tuple[int, int]]:
    """The periods, with their drifts, of everything in a window that moves with the machine; the shortest first."""
    x, y, width, height = Box.around(to_cells(machine))
    window = Box(x - _MARGIN, y - _MARGIN, width + 2 * _MARGIN, height + 2 * _MARGIN)

    def view(keys: Keys) -> bytes:
        return keys[window.contains(to_cells(keys))].tobytes()

    stops = gcd(generations, *to_pair(drift))  # the moments at which it has moved by whole cells
    keys = parts.keys
    first, repeats = view(keys), []
    for _ in range(stops):
        keys = stepper.run(keys, generations // stops)[0] - drift // stops
        repeats.append(view(keys) == first)
    divisors = (every for every in range(1, stops + 1) if stops % every == 0 and all(repeats[every - 1 :: every]))
    return [(generations // stops * every, drift // stops * every) for every in divisors]


def _far_ahead(stepper: Stepper, keys: Keys, lag: int, gain: int) -> InfinitePlane | None:
    """The plane after any meeting of streams with each other or with something in their way, if it has kept growing."""
    if gain <= 0:
        return None
    with stepper.clock_stopped():
        load_plane_kernels()
    pattern = Pattern.from_cells(to_cells(keys), stepper.rule)
    plane = InfinitePlane(stepper.rule, max_bytes=PLANE_BYTES)
    plane.paste(pattern)
    rounds = 1 << (_CROSSINGS * max(pattern.width, pattern.height) // lag + 1).bit_length()
    while plane.generation < rounds * lag:
        plane.advance(rounds * lag - plane.generation, seconds=stepper.seconds_left())
    return plane if plane.population == len(keys) + rounds * gain else None


def _products(before: Parts, after: Parts) -> tuple[list[CensusEntry], bool]:
    """The new objects, and whether an old one has grown instead."""
    old, new = (
        Counter({(entry["name"], entry["apgcode"]): entry["count"] for entry in parts.census()})
        for parts in (before, after)
    )
    made = [] if old - new else (new - old).most_common()
    return [{"name": name, "apgcode": code, "count": count} for (name, code), count in made], bool(old - new)


def _are_ships(products: list[CensusEntry]) -> bool:
    return bool(products) and all((entry["apgcode"] or "").startswith("xq") for entry in products)


def _stream_period(plane: InfinitePlane, period: int, drift: int, products: list[CensusEntry]) -> int | None:
    """The least time after which the streams of ships look the same from the machine. The plane is far ahead.

    Seen from the machine, the cells that were empty then, and are alive at both twice and three times that age, are a
    stretch of each stream without the machine or the first ships, which may be irregular.
    """
    if not _are_ships(products):
        return None
    common = gcd(period, *to_pair(drift), *(entry["count"] for entry in products))
    if common == 1 or 3 * plane.population > MAX_POPULATION:
        return period if common == 1 else None

    def seen_at(generation: int) -> Keys:
        plane.advance(generation - plane.generation)
        now = plane.extract()
        return to_keys(now.cells() + np.array((now.x, now.y))) - generation * drift // period

    age = plane.generation
    try:
        first, second, third = seen_at(age), seen_at(2 * age), seen_at(3 * age)
        stretch = np.setdiff1d(np.intersect1d(second, third), first)
        shorter = (period // share for share in range(common, 1, -1) if common % share == 0)
        return next((each for each in shorter if np.isin(stretch, seen_at(3 * age + each)).all()), period)
    except OutOfMemory:
        return None
