"""For each kind of program, what holds a Grid's cells and runs them."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from engine.grid import colour_kernel, history_kernel, kernel
from engine.grid.circuits import circuit_for
from engine.grid.jit import COMPILER, Code
from engine.grid.kernel import Words
from engine.grid.seams import seams_of
from engine.grid.sums_stepper import SumsStepper
from engine.grid.tree_stepper import TreeStepper
from engine.grid.vectors import ROWS
from engine.grid.wide_colours import WideColoursStepper
from engine.planes import in_use, plane_count
from engine.rule import Rule
from engine.rule.coloured import ColoursProgram
from engine.rule.marked.history import History, HistoryProgram
from engine.rule.neighbourhoods import OFFSETS
from engine.rule.programs import GenerationsProgram, Program, TableProgram, TreeProgram
from engine.rule.sums import SumsProgram
from engine.space import Space

_EFFORT = 4096  # tiles stepped between looks at the clock: about a millisecond
_MOST_GENERATIONS = 2**62  # in one call of the kernel


class Stepper(Protocol):
    @property
    def planes(self) -> Words:
        """The cells, to read or change: bit i of [plane, strip, y] is for the cell at 64 * strip + i, y."""

    def touch(self) -> None:
        """Take note that the planes were changed."""

    def run(self, generations: int) -> int:
        """Work for about a millisecond, and return how many of the generations were done."""


class TableStepper:
    """Two states. The only plane is the buffer that the kernel wrote last."""

    def __init__(self, rule: Rule, space: Space) -> None:
        assert space.extent
        self._width, self._height, self._seams = space.extent.width, space.extent.height, seams_of(space)
        self._table = rule.table
        self._circuit = circuit_for(self._table)
        self._scratch = self._circuit.new_scratch()
        self._states = rule.states
        strips, tiles = -(-self._width // 64), -(-self._height // kernel.TILE)
        size = (strips + 1) * (self._height + 2)
        self._front, self._back = np.zeros((2, size), dtype=np.uint64)
        self._heat, self._due = np.zeros((3, strips, tiles), np.uint64), np.zeros((strips, tiles + 1), np.uint64)
        self._ageing = np.zeros((plane_count(rule.states) if rule.states > 2 else 0, size), dtype=np.uint64)
        self.touch()

    @property
    def planes(self) -> Words:
        return self._unpadded(self._front)

    def _unpadded(self, buffers: Words) -> Words:
        return buffers.reshape(-1, len(self._due) + 1, self._height + 2)[:, :-1, 1:-1]

    def touch(self) -> None:
        # After an edit neither buffer follows from the other, so nothing may be skipped for two generations.
        self._heat.fill(2**64 - 1)
        self._is_edited = True

    def run(self, generations: int) -> int:
        cells = (self._front, self._back, self._ageing, self._states, self._heat, self._due, self._is_edited)
        code = Code()
        if self._circuit.method == kernel.DIAGRAM:
            code = COMPILER.code_for(self._table, self._heat[0].size * generations)
        work = (*self._circuit, self._scratch, code.address, min(generations, _MOST_GENERATIONS), _EFFORT)
        done, repeats = kernel.run(*cells, self._width, self._height, self._seams, *work)
        self._is_edited = False
        done = generations if repeats else done
        if done % 2:
            self._front, self._back = self._back, self._front
        return done


class GenerationsStepper(TableStepper):
    """The kernel steps the cells in state 1 as it does two states, and keeps the planes up to date beside them."""

    @property
    def planes(self) -> Words:
        return self._unpadded(self._ageing)

    def run(self, generations: int) -> int:
        if self._is_edited:
            self._front[:] = self._ageing[0] & ~np.bitwise_or.reduce(self._ageing[1:])
        return super().run(generations)


class HistoryStepper(TableStepper):
    """The kernel steps the odd states by the base rule, a generation at a time, and the planes follow."""

    def __init__(self, rule: Rule, space: Space) -> None:
        assert isinstance(rule, History)
        super().__init__(rule.running_base, space)
        self._space, self._beside = space, rule.beside
        self._marks = np.zeros((plane_count(rule.states), len(self._front)), np.uint64)
        self._doomed = np.zeros_like(self._front)
        self._has_run = False

    @property
    def planes(self) -> Words:
        if self._has_run:
            self._marks[1] = self._marks[0] & ~self._front
            self._has_run = False
        return self._unpadded(self._marks)

    def run(self, generations: int) -> int:
        if self._is_edited:
            self._take_edits()
        self._has_run, done, effort, heat = True, 0, _EFFORT, self._heat[kernel.ANYWHERE]
        while done < generations and effort > 0:
            done += super().run(1)
            hot = history_kernel.follow(self._back, self._front, self._marks, self._doomed, heat, self._height)
            if not hot and done < generations:
                return done + super().run(generations - done)
            effort -= 32 + heat.size // 16 + 2 * hot
        return done

    def _take_edits(self) -> None:
        occupied, dead, _, special = self.planes
        self._unpadded(self._front)[0] = occupied & ~dead
        self._doomed.fill(0)
        if (boundaries := special & dead).any():
            spreading = TableStepper(self._beside, self._space)
            spreading.planes[0] = boundaries
            spreading.run(1)
            self._unpadded(self._doomed)[:] = spreading.planes


class ColoursStepper(TableStepper):
    """The kernel steps the first plane by the base rule, a generation at a time, and those in use follow."""

    def __init__(self, rule: Rule, space: Space) -> None:
        super().__init__(rule.uncoloured, space)
        count, neighbours = plane_count(rule.states), rule.uncoloured.neighbours
        self._present, self._past = np.zeros((2, count, len(self._front)), np.uint64)
        self._front, self._back = self._present[0], self._past[0]
        self._votes, self._used = np.zeros(count * ROWS, np.uint64), 1
        ring = [offset for offset in OFFSETS.values() if any(offset)]
        self._neighbours = tuple(np.uint64((2**64 - 1) * (offset in neighbours)) for offset in ring)

    @property
    def planes(self) -> Words:
        return self._unpadded(self._present)

    def run(self, generations: int) -> int:
        if self._is_edited:
            used = len(in_use(self.planes))
            self._past[used : self._used], self._used = 0, used
        done, effort = 0, _EFFORT
        while done < generations and effort > 0:
            if self._used == 1 or not self._heat.any():  # no colour can change any more
                return done + self._run_base(generations - done)
            done += self._run_base(1)
            old, new = self._past[: self._used], self._present[: self._used]
            board = self._heat, self._due, self._width, self._height, self._seams, self._neighbours
            effort -= 48 + self._due.size // 16 + 3 * self._used * colour_kernel.inherit(old, new, self._votes, *board)
        return done

    def _run_base(self, generations: int) -> int:
        done = super().run(generations)
        if done % 2:
            self._present, self._past = self._past, self._present
        return done


def _colours_stepper(rule: Rule, space: Space) -> Stepper:
    base = rule.uncoloured
    if type(base.program) is TableProgram:
        return ColoursStepper(rule, space)
    return WideColoursStepper(rule, space, STEPPERS[type(base.program)](base, space))


STEPPERS: dict[type[Program], Callable[[Rule, Space], Stepper]] = {
    TableProgram: TableStepper,
    GenerationsProgram: GenerationsStepper,
    HistoryProgram: HistoryStepper,
    ColoursProgram: _colours_stepper,
    TreeProgram: TreeStepper,
    SumsProgram: SumsStepper,
}
