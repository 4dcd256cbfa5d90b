"""Showing that a pattern has become objects that never meet again, and finding the generation at which it did."""

from collections import defaultdict
from itertools import compress
from math import lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.analysis.kernels import Keys
from engine.analysis.objects import Cycle, Parts, Placed, Velocity, merged, split
from engine.analysis.stepper import NO_CELLS, Records, Stepper, to_cells, to_pair

_REACH = 2.01  # cells more than 2 apart share no neighbour; the rest allows for rounding


class Settled(NamedTuple):
    generation: int
    parts: Parts


def find_settling(stepper: Stepper, keys: Keys, history: Records, span: int) -> Settled | None:
    """`keys` is the last generation in `history`. The objects are looked for over the `span` generations after it."""
    parts = _without_loose_ends(stepper, split(stepper, keys, span), span)
    if not parts or not parts.objects:
        return None
    by_velocity: dict[Velocity, list[Placed]] = defaultdict(list)
    for placed in parts.objects:
        by_velocity[placed.cycle.velocity].append(placed)

    # Objects that travel together may be close, so each fleet of them is run until it repeats as a whole.
    fleets = []
    for members in by_velocity.values():
        period = lcm(*{placed.cycle.period for placed in members})
        if not (fleet := Cycle.find(stepper, merged([placed.keys for placed in members]), period)):
            return None
        fleets.append(fleet)
    generation = first_generation_explained(fleets, history, len(history) - 1 + span)
    return Settled(generation, parts) if generation < len(history) else None


def _without_loose_ends(stepper: Stepper, parts: Parts, span: int) -> Parts | None:
    """Objects that never meet. Active cells and objects on a collision course must together be one more object.

    So they are in a large oscillator, whose gliders look free on their way from one of its parts to the next.
    """
    colliding = _colliding(stepper, parts)
    loose = merged([parts.active, *(placed.keys for placed in compress(parts.objects, colliding))])
    if not len(loose):
        return parts
    if not (cycle := Cycle.find(stepper, loose, span)):
        return None
    parts = Parts([*compress(parts.objects, ~colliding), Placed(cycle, 0)], NO_CELLS)
    return None if _colliding(stepper, parts).any() else parts


def _colliding(stepper: Stepper, parts: Parts) -> NDArray[np.bool_]:
    """Which objects' envelopes will come within reach of one that has another velocity, or of the active cells."""
    velocities = np.array([placed.cycle.velocity for placed in parts.objects] + [(0, 0)], dtype=np.float64)
    colliding = np.zeros(len(velocities), dtype=np.bool_)
    if not velocities.any():
        return colliding[:-1]
    active = to_cells(parts.active)
    boxes = [placed.cycle.envelope + to_pair(placed.offset) for placed in parts.objects]
    boxes.append(np.array([active.min(axis=0), active.max(axis=0)]) if len(active) else np.full((2, 2), np.nan))
    lows, highs = np.array(boxes).transpose(1, 0, 2)
    for ship in np.flatnonzero(velocities.any(axis=1)):
        stepper.seconds_left()
        closing = velocities[ship] - velocities
        with np.errstate(divide="ignore", invalid="ignore"):  # an axis without motion overlaps always or never
            times = np.array([lows - highs[ship] - _REACH, highs - lows[ship] + _REACH]) / closing
        enters, leaves = times.min(axis=0).max(axis=1), times.max(axis=0).min(axis=1)
        met = closing.any(axis=1) & np.isfinite(enters) & (enters <= leaves) & (leaves >= 0)
        colliding |= met
        colliding[ship] |= met.any()
    return colliding[:-1]


def first_generation_explained(fleets: list[Cycle], history: Records, now: int) -> int:
    """Wind the fleets back from generation `now` for as long as, together, they match what really happened."""
    end, length = len(history), 64
    while end:
        start = max(end - length, 0)
        expected = sum(_records(fleet, start - now, end - start) for fleet in fleets)
        mismatches = np.flatnonzero((history[start:end] != expected).any(axis=1))
        if len(mismatches):
            return start + int(mismatches[-1]) + 1
        end, length = start, 2 * length
    return 0


def _records(fleet: Cycle, start: int, count: int) -> Records:
    """The fleet's records for `count` generations from `start`, which may lie in its past."""
    periods, lead = divmod(start - 1, fleet.period)
    _, records = fleet.stepper.run(fleet.keys + periods * fleet.drift, lead + count)
    return records[lead:]
