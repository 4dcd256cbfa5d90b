"""Recognising guns and puffers: a part that repeats, in place or on the move, and leaves objects behind for ever."""

from collections import Counter
from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.analysis.fingerprints import fingerprint
from engine.analysis.kernels import Keys, same_shape
from engine.analysis.objects import Parts, Velocity, merged, split
from engine.analysis.stepper import MAX_POPULATION, Stepper, to_cells, to_pair
from engine.geometry import Box
from engine.hashlife import InfinitePlane, load_plane_kernels
from engine.pattern import Pattern

_SHORT_SPAN, _LONG_SPAN = 16, 200  # enough to tell common objects from the machine, and Corderships, of period 96
_MULTIPLES = (1, 2, 3, 4)  # mirrored phases have equal populations, so the cells may repeat less often than those do
_MARGIN = 8
_PLANE_BYTES = 128 * 2**20
_CROSSINGS = 32  # how many times light could cross the pattern before its growth is believed
_COMMON_PERIODS = 12  # a multiple of those of nearly all that is made
_LONGEST_LAG = 2000
_MOST_TIED_PHASES = 24


class Source(NamedTuple):
    period: int
    drift: int
    products: list[str]  # the names of what it makes
    makes_only_ships: bool
    product_periods: set[int]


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
                    is_lasting = _grows_for_ever(stepper, keys, generations, len(later) - len(keys))
                    periods = {each.cycle.period for each in after.objects if each.cycle.velocity != velocity}
                    return Source(period, drift, *_products(before, after), periods) if is_lasting else None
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


def _grows_for_ever(stepper: Stepper, keys: Keys, lag: int, gain: int) -> bool:
    """Jump far ahead, past any meeting of streams with each other or with something in their way."""
    if gain <= 0:
        return False
    with stepper.clock_stopped():
        load_plane_kernels()
    pattern = Pattern.from_cells(to_cells(keys), stepper.rule)
    plane = InfinitePlane(stepper.rule, max_bytes=_PLANE_BYTES)
    plane.paste(pattern)
    rounds = 1 << (_CROSSINGS * max(pattern.width, pattern.height) // lag + 1).bit_length()
    while plane.generation < rounds * lag:
        plane.advance(rounds * lag - plane.generation, seconds=stepper.seconds_left())
    return plane.population == len(keys) + rounds * gain


def _products(before: Parts, after: Parts) -> tuple[list[str], bool]:
    old, new = (
        Counter({(entry["name"], entry["apgcode"] or ""): entry["count"] for entry in parts.census()})
        for parts in (before, after)
    )
    made = new - old
    return [name for name, _ in made], bool(made) and all(code.startswith("xq") for _, code in made)
