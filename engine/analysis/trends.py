"""How a pattern that never repeats grows, read from its population at ever longer HashLife jumps.

This is observation and no proof, so a trend says how far it was followed.
"""

import time
from contextlib import suppress
from itertools import pairwise
from math import inf
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.analysis.stepper import Stepper, to_keys
from engine.errors import LifeError
from engine.evolution import evolve
from engine.hashlife import InfinitePlane
from engine.pattern import Pattern

Growth = Literal["sublinear", "linear", "superlinear", "quadratic", "sawtooth"]
Variety = Literal["rake", "breeder", "spacefiller", "wickstretcher", "sawtooth"]

Numbers = NDArray[np.float64]

PLANE_BYTES = 128 * 2**20

_HORIZON = 1 << 32
_LEAST_GENERATIONS, _LEAST_CROSSINGS = 1 << 13, 16  # before which a pattern may only be starting up
_SAMPLES_A_DOUBLING = 8
_SHORTEST_JUMP = 32
_STRETCHES = 5  # the last ones, which are compared
_DOUBLINGS_A_STRETCH = (1, 3)  # short ones leave the start behind sooner, and long ones even out more
_TOLERANCE = 0.12  # of a power of time
_TEETH = 3
_FILLED = 0.1  # of its box, which no breeder's ash comes near
_BEYOND_CHAOS = 1 << 17  # generations; what explodes fills space too, but HashLife cannot follow it so far
_WICK_CELLS = 20_000  # that are let grow before they are split into objects
_WICK_SPAN = 8


class Trend(NamedTuple):
    growth: Growth
    variety: Variety | None
    generation: int  # up to which it was seen

    @property
    def may_have_source(self) -> bool:
        """Whether the pattern may yet prove a gun or a puffer, which can take long to become regular."""
        return self.growth != "quadratic" and not self.variety

    @property
    def summary(self) -> str:
        growth = None if self.growth == self.variety else f"{self.growth} growth"
        return f"{', '.join(filter(None, [self.variety, growth]))} as far as generation {self.generation:,}"


def find_trend(pattern: Pattern, seconds: float) -> Trend | None:
    """None if the population is bounded or erratic, or if the time is too short to tell."""
    deadline = time.monotonic() + seconds
    plane = InfinitePlane(pattern.rule, max_bytes=PLANE_BYTES)
    plane.paste(pattern)
    generations, populations = np.array(_samples(plane, deadline), dtype=np.float64).T
    reached = int(generations[-1])
    if reached < max(_LEAST_GENERATIONS, _LEAST_CROSSINGS * max(pattern.width, pattern.height)):
        return None
    if _has_deep_teeth(populations) or _has_shallow_teeth(generations, populations):
        return Trend("sawtooth", "sawtooth", reached)
    growths = (_growth(_stretches(generations, populations, each), each) for each in _DOUBLINGS_A_STRETCH)
    if not (growth := next(filter(None, growths), None)):
        return None
    if growth == "quadratic" and reached >= _BEYOND_CHAOS and (box := plane.bounds()):
        return Trend(growth, "spacefiller" if plane.population > _FILLED * box.area else "breeder", reached)
    if growth == "linear":
        generation = generations[populations <= 2 * pattern.population + _WICK_CELLS][-1]
        return Trend(growth, "wickstretcher" if _has_wick(pattern, int(generation), seconds) else None, reached)
    return Trend(growth, None, reached)


def _samples(plane: InfinitePlane, deadline: float) -> list[tuple[int, int]]:
    """Generations and populations. The jumps shorten in a steep fall, so as not to step over the bottom of it."""
    samples, limit = [(0, plane.population)], inf
    with suppress(LifeError):
        while plane.generation < _HORIZON:
            start, before = samples[-1]
            jump = 1 << int(max(min(start // _SAMPLES_A_DOUBLING, limit), _SHORTEST_JUMP)).bit_length() - 1
            end = (start // jump + 1) * jump
            while plane.generation < end:
                if (left := deadline - time.monotonic()) <= 0:
                    return samples
                plane.advance(end - plane.generation, seconds=left)
            samples.append((end, now := plane.population))
            limit = now * (end - start) / (before - now) / 2 if now < before else 4 * jump
    return samples


def _has_deep_teeth(populations: Numbers) -> bool:
    """Whether it comes back to about its first size again and again, from ever higher peaks."""
    floor = 3 * np.median(populations[: 4 * _SAMPLES_A_DOUBLING])
    lows = np.flatnonzero(populations <= floor)
    peaks = [floor]
    for start, end in pairwise(lows):
        if (peak := populations[start:end].max()) > 1.5 * peaks[-1]:
            peaks.append(peak)
    return len(peaks) > _TEETH


def _has_shallow_teeth(generations: Numbers, populations: Numbers) -> bool:
    """The same where the peaks rise so slowly that the machine is still most of the population."""
    stretches, usual = _stretches(generations, populations, 2)[-_TEETH:], populations[: len(populations) // 2].max()
    peaks = np.append(usual, stretches.max(axis=1))
    return bool((peaks[1:] > 1.04 * peaks[:-1]).all() and (stretches.min(axis=1) < usual).all())


def _stretches(generations: Numbers, populations: Numbers, doublings: int) -> Numbers:
    """Rows of populations, each for a stretch of time that is that many doublings later than the one before."""
    ages = np.linspace(_STRETCHES * doublings, 0, _STRETCHES * doublings * 4 * _SAMPLES_A_DOUBLING + 1)[1:]
    return np.reshape(np.interp(generations[-1] / 2**ages, generations, populations), (_STRETCHES, -1))


def _growth(stretches: Numbers, doublings: int) -> Growth | None:
    """By the power of time with which the gain from one stretch to the next has risen, if that is steady."""
    means = stretches.mean(axis=1)
    gains = np.diff(means)
    if gains.min() <= 0 or means[-1] < 1.5 * means[0]:
        return None
    powers = np.diff(np.log2(gains)) / doublings
    power = powers.mean()
    if np.ptp(powers) > 2 * _TOLERANCE:
        return None
    if abs(power - 1) < _TOLERANCE:
        return "linear"
    return "quadratic" if power > 2 - _TOLERANCE else "superlinear" if power > 1 else "sublinear"


def _has_wick(pattern: Pattern, generation: int, seconds: float) -> bool:
    """Whether most of what it gains goes into one object, where a gun or a puffer makes many."""
    try:
        stepper, later = Stepper(pattern.rule, seconds), evolve(pattern, generation, seconds=seconds)
        longest = max(map(len, stepper.groups(to_keys(later.cells()), _WICK_SPAN)))
    except LifeError:
        return False
    return longest > pattern.population + (later.population - pattern.population) / 4
