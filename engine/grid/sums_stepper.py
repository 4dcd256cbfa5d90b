"""What holds and runs a Grid's cells under a SumsProgram."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from engine.grid import sums_kernel
from engine.grid.ageing import Words
from engine.grid.sums_kernel import SHORT_RING, Numbers
from engine.planes import plane_count
from engine.rule import Rule
from engine.rule.sums import MARGIN, SumsProgram
from engine.space import Space

_EFFORT = 400_000  # words of sums read between looks at the clock: about a millisecond


class SumsStepper:
    """One generation may take long, so a run can stop in the middle of it, and the next goes on from there."""

    def __init__(self, rule: Rule, space: Space) -> None:
        program, reach = rule.program, rule.range
        assert isinstance(program, SumsProgram)
        assert space.extent
        _, _, width, height = space.extent
        strips = -(-width // 64)
        self.planes: Words = np.zeros((plane_count(rule.states), strips, height), np.uint64)
        self._alive, self._lives = np.zeros((2, strips * height), np.uint64)
        self._states, self._progress = rule.states, np.zeros(3, np.int64)
        self._board = (width, height, reach, *space.plain_seams, *_halo_by_rows(space, reach))
        only_state_1_counts = program.values[1] == 1 and not any(program.values[2:])
        values = np.array(() if only_state_1_counts else program.values, np.int64)
        taps = [np.pad(_table(taps, 3), ((0, 0), (0, 1))) for taps in (program.taps, program.odd_taps)]
        spans = _table(program.birth, 2), _table(program.survival, 2)
        self._rule = (values, _table(program.directions, 2), *taps, *spans, program.has_b0)
        rows = SHORT_RING * len(program.directions) + (1 << (2 * reach + MARGIN).bit_length()) + 2
        words = strips + 2 * -(-(reach + MARGIN) // 64)
        self._sums = np.zeros((rows, 64 * words), np.min_scalar_type(program.spread))
        reads = len(program.taps + program.odd_taps + program.birth + program.survival) + 8
        self._rows_per_run = 1 + _EFFORT // (reads * words * self._sums.itemsize)

    def touch(self) -> None:
        self._progress.fill(0)

    def run(self, generations: int) -> int:
        cells = (self.planes.reshape(len(self.planes), -1), self._alive, self._lives, self._states)
        work = (self._progress, min(generations, self._rows_per_run), self._rows_per_run)
        done, is_at_rest = sums_kernel.run(*cells, self._board, self._rule, self._sums, *work)
        return generations if is_at_rest else done


def _table(rows: ArrayLike, columns: int) -> Numbers:
    return np.array(rows, np.int64).reshape(-1, columns)


@lru_cache(maxsize=2)
def _halo_by_rows(space: Space, reach: int) -> tuple[Numbers, Numbers]:
    """Where each row's cells start in a list, and the list: a cell's x, and the bit of a plane that it copies."""
    assert space.height
    outside, sources = space.halo(reach, across_plain_seams=False)
    order = np.argsort(outside[:, 1], kind="stable")
    (xs, ys), (from_x, from_y) = outside[order].T, sources[order].T
    starts = np.searchsorted(ys, np.arange(-reach, space.height + reach + 1))
    return starts, np.column_stack((xs, (from_x // 64 * space.height + from_y) * 64 + from_x % 64))
