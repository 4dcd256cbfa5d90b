"""What holds and runs a Grid's cells under a coloured rule whose base is not a 3x3 table."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from engine.grid import colour_kernel, strips
from engine.grid.kernel import Words
from engine.planes import States, from_planes, in_use, plane_count, to_planes
from engine.rule import Rule
from engine.rule.coloured import ColoursProgram
from engine.space import Space

if TYPE_CHECKING:
    from engine.grid.steppers import Stepper

_EFFORT = 400_000  # neighbours read between looks at the clock: about a millisecond


class WideColoursStepper:
    """One generation may take long, so a run can stop in the middle of it. The planes change only at its end."""

    def __init__(self, rule: Rule, space: Space, base: "Stepper") -> None:
        program = rule.program
        assert isinstance(program, ColoursProgram)
        assert space.width
        self._base, self._space, self._width, self._reach = base, space, space.width, rule.range
        self.planes: Words = np.zeros((plane_count(rule.states), *base.planes.shape[1:]), np.uint64)
        dx, dy = np.array(program.neighbours, np.int64).reshape(-1, 2).T
        down = dy * (self._width + 2 * self._reach)
        self._steps = [dx + down, dx - down if program.flips else dx + down]  # where x + y is even, and odd
        self._work: Iterator[int] | None = None

    def touch(self) -> None:
        self._work = None

    def run(self, generations: int) -> int:
        self._work = self._work or self._generations()
        return next(self._work)

    def _generations(self) -> Iterator[int]:
        """Yields 1 as each is done, and 0 at the pauses within one."""
        self._base.touch()
        self._base.planes[0] = self.planes[0]
        outside, sources = (cells.T[::-1] + self._reach for cells in self._space.halo(self._reach))
        while True:
            while not self._base.run(1):
                yield 0
            lives = self._base.planes[0]
            if len(planes := in_use(self.planes)) > 1:
                rows = from_planes(strips.unpack(plane.T)[:, : self._width] for plane in planes)
                states = np.pad(rows, self._reach)
                states[*outside] = states[*sources]
                yield from self._inherit(states, lives, len(planes))
            self.planes[0] = lives
            yield 1

    def _inherit(self, states: States, lives: Words, planes: int) -> Iterator[int]:
        xs, ys = strips.cells_in((lives & ~self.planes[0]).T).T
        places = (ys + self._reach) * states.shape[1] + xs + self._reach
        newborns = np.zeros(len(places), np.uint8)
        for parity, steps in enumerate(self._steps):
            chosen = np.flatnonzero((xs + ys) % 2 == parity)
            for part in np.array_split(chosen, 1 + len(chosen) * len(steps) // _EFFORT):
                found = np.empty(len(part), np.uint8)
                colour_kernel.inherit_widely(states.ravel(), places[part], steps, found)
                newborns[part] = found
                yield 0
        bits = np.uint64(1) << (xs & 63).astype(np.uint64)
        _, *set_digits = to_planes(newborns, planes)
        for plane, are_set in zip(self.planes[1:], set_digits, strict=False):
            plane &= lives
            strips.set_bits(plane, (xs >> 6, ys), bits, are_set)
