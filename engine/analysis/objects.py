"""Splitting a pattern into objects: groups of cells that would repeat for ever if they were alone."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.analysis.apgcode import apgcode
from engine.analysis.kernels import Keys, same_shape
from engine.analysis.names import CensusEntry, object_name
from engine.analysis.stepper import NO_CELLS, Stepper, to_cells, to_pair

Velocity = tuple[Fraction, Fraction]


@dataclass(frozen=True, eq=False)
class Cycle:
    """Cells that come back after `period` generations, moved by `drift`, a difference of keys."""

    stepper: Stepper
    keys: Keys
    period: int
    drift: int

    @classmethod
    def find(cls, stepper: Stepper, keys: Keys, longest_period: int) -> "Cycle | None":
        later, records = stepper.run(keys, longest_period, until=keys)
        return cls(stepper, keys, len(records), int(later[0] - keys[0])) if same_shape(later, keys) else None

    @cached_property
    def velocity(self) -> Velocity:
        dx, dy = to_pair(self.drift)
        return Fraction(dx, self.period), Fraction(dy, self.period)

    @cached_property
    def envelope(self) -> NDArray[np.float64]:
        """The least and the greatest x, y that the cells reach, seen by someone who moves along with them."""
        velocity, corners = np.array(self.velocity, dtype=np.float64), []
        for generation, keys in enumerate(self.stepper.phases(self.keys, self.period)):
            cells = to_cells(keys) - velocity * generation
            corners += [cells.min(axis=0), cells.max(axis=0)]
        return np.array([np.min(corners, axis=0), np.max(corners, axis=0)])

    @cached_property
    def apgcode(self) -> str | None:
        return apgcode(self.stepper, self.keys, self.period, moves=bool(self.drift))


class Placed(NamedTuple):
    """One copy of a cycle."""

    cycle: Cycle
    offset: int

    @property
    def keys(self) -> Keys:
        return self.cycle.keys + self.offset


class Parts(NamedTuple):
    objects: list[Placed]
    active: Keys  # the cells that belong to no object

    @property
    def keys(self) -> Keys:
        return merged([self.active, *(placed.keys for placed in self.objects)])

    def census(self) -> list[CensusEntry]:
        """The objects by kind, the commonest first."""
        copies = Counter(placed.cycle for placed in self.objects)
        kinds: Counter[tuple[str, str | None]] = Counter()
        for cycle, count in copies.items():
            name = object_name(cycle.apgcode, len(cycle.keys), cycle.period, moves=bool(cycle.drift))
            kinds[name, cycle.apgcode] += count
        ranked = sorted(kinds.items(), key=lambda item: (-item[1], item[0][0], item[0][1] or ""))
        return [{"name": name, "apgcode": code, "count": count} for (name, code), count in ranked]


def split(stepper: Stepper, keys: Keys, span: int) -> Parts:
    """The parts of the pattern `span` generations on. Objects of a period longer than that count as active."""
    cycles: dict[bytes, Cycle | None] = {}
    objects, active = [], []
    for group in stepper.groups(keys, span):
        shape = group - group[0]
        if (name := shape.tobytes()) not in cycles:
            cycles[name] = Cycle.find(stepper, shape, span)
        if cycle := cycles[name]:
            objects.append(Placed(cycle, int(group[0])))
        else:
            active.append(group)
    return Parts(objects, merged(active))


def merged(groups: list[Keys]) -> Keys:
    return np.sort(np.concatenate([NO_CELLS, *groups]))
