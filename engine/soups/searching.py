"""Taking the census of a range of soups."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from math import inf

import numpy as np

from engine.analysis.identity import load_kernels
from engine.analysis.kernels import Keys, checksum
from engine.analysis.objects import Cycle, merged
from engine.analysis.settling import first_generation_explained
from engine.analysis.stepper import Stepper
from engine.analysis.tile_code import code_for
from engine.analysis.tiles import new_board
from engine.hashlife.backgrounds import plane_program
from engine.rule.programs import TableProgram
from engine.soups.ash import Specimens
from engine.soups.census import SAMPLES, Census, Find, Lifespan, longest_of, merge, name_of, to_beat
from engine.soups.running import (
    COLUMNS,
    OBJECTS,
    SETTLED,
    SINCE,
    UNSETTLED,
    Numbers,
    new_known,
    run_again,
    run_soups,
    settles_by,
)
from engine.soups.seeds import SIDE, Soups, Squares

_SQUARES = 4096  # soups that are made at once
_RANKED_AT_ONCE = 64
_MOST_UNRANKED = 1 << 18  # soups
_MOST_REMEMBERED = 1 << 25  # bytes, roughly
_SPECIMEN_BYTES = 1024  # apart from its cells


def search(
    soups: Soups, numbers: range, *, seconds: float = inf, progress: Callable[[float], None] | None = None
) -> Census:
    """The census of those soups or, once `seconds` have passed, of the first of them: `soups` says how many.

    `progress` is told the share that is done. A search of no soups compiles the kernels, or loads them.
    """
    return Searcher(soups).search(numbers, seconds=seconds, progress=progress)


class Searcher:
    """It remembers the objects that it has met, so its later searches are faster. It is for one thread at a time."""

    def __init__(self, soups: Soups) -> None:
        program = plane_program(soups.rule)
        assert isinstance(program, TableProgram)
        self._soups, self._stepper, self._code = soups, Stepper(soups.rule, inf), code_for(program.table)
        self._table, self._board = np.array(bytearray(program.table), dtype=np.uint8), new_board(self._code)
        self._forget()
        self._load_kernels()

    def search(
        self,
        numbers: range,
        *,
        seconds: float = inf,
        progress: Callable[[float], None] | None = None,
        at_least: int = 0,
    ) -> Census:
        """As `search`. Soups that live for less than `at_least` generations may be left out of the longest."""
        deadline, census = time.monotonic() + seconds, merge()
        unranked: list[Numbers] = []
        for batch, ends, objects in self._batches(numbers):
            census = merge([census, self._counted(batch, ends, objects)])
            unranked.append(np.column_stack((ends, batch)))
            if sum(map(len, unranked)) > _MOST_UNRANKED:
                census, unranked = self._ranked(census, unranked, at_least), []
            if progress:
                progress(census["soups"] / len(numbers))
            if time.monotonic() > deadline:
                break
        return self._ranked(census, unranked, at_least) if unranked else census

    def _load_kernels(self) -> None:
        load_kernels()
        empty = np.zeros((1, SIDE, SIDE), dtype=np.uint8)
        run_soups(self._board, self._table, self._known, empty, np.empty((1, len(COLUMNS)), dtype=np.int64))
        self._lifespan(empty[0], 0)
        self._settles_by(empty[0], 0, 0)

    def _batches(self, numbers: range) -> Iterator[tuple[Numbers, Numbers, Numbers]]:
        """Soups' numbers, with their ends and the hashes of their objects as `run_soups` gives them."""
        for start in range(0, len(numbers), _SQUARES):
            left = numbers[start : start + _SQUARES]
            squares = self._soups.squares(left)
            while left:
                if self._remembered > _MOST_REMEMBERED:
                    self._forget()
                ends = np.empty((len(left), len(COLUMNS)), dtype=np.int64)
                done, objects, specimens = run_soups(self._board, self._table, self._known, squares, ends)
                self._learn(specimens)
                yield np.array(left[:done]), ends[:done], objects
                left, squares = left[done:], squares[done:]

    def _forget(self) -> None:
        self._known, self._remembered = new_known(), 0
        self._cycles: dict[int, Cycle] = {}

    def _learn(self, specimens: Specimens) -> None:
        for name, keys, period, drift in specimens:
            self._remembered += _SPECIMEN_BYTES + 3 * keys.nbytes
            if name not in self._cycles:
                self._cycles[name] = Cycle(self._stepper, keys, period, drift)

    def _counted(self, numbers: Numbers, ends: Numbers, objects: Numbers) -> Census:
        order = np.argsort(objects, kind="stable")
        names, firsts = np.unique(objects[order], return_index=True)
        by_object = np.split(np.repeat(numbers, ends[:, OBJECTS])[order], firsts)[1:]
        finds, undetermined = [], numbers[ends[:, SETTLED] == UNSETTLED].tolist()
        for name, makers in zip(names.tolist(), by_object, strict=True):
            code = self._cycles[name].apgcode
            assert code
            samples = makers[np.diff(makers, prepend=-1) != 0][:SAMPLES].tolist()
            finds.append(Find(apgcode=code, name=name_of(code), count=len(makers), samples=samples))
        return Census(soups=len(numbers), census=finds, longest=[], undetermined=undetermined)

    def _ranked(self, census: Census, unranked: list[Numbers], at_least: int) -> Census:
        """With the longest-lived of those soups. Exact lifespans are slow, so most soups are ruled out by a bound."""
        rows, longest = np.concatenate(unranked), census["longest"]
        rows = rows[np.argsort(-rows[:, SINCE], kind="stable")]
        while len(rows := rows[rows[:, SETTLED] >= max(at_least, to_beat(longest))]):
            first, rows = rows[:_RANKED_AT_ONCE].tolist(), rows[_RANKED_AT_ONCE:]
            squares = self._soups.squares([row[-1] for row in first])
            for (settled, since, watched, _, number), square in zip(first, squares, strict=True):
                least = max(at_least, to_beat(longest))
                if settled < least or (since < least - 1 and self._settles_by(square, least - 1, watched)):
                    continue
                longest = longest_of([*longest, Lifespan(soup=number, generations=self._lifespan(square, since))])
        return {**census, "longest": longest}

    def _settles_by(self, square: Squares, generation: int, watched: int) -> bool:
        has_settled, specimens = settles_by(self._board, self._table, self._known, square, generation, watched)
        self._learn(specimens)
        return has_settled

    def _lifespan(self, square: Squares, since: int) -> int:
        """The generation at which `identify` says that it settles. That is most likely soon after `since`."""
        keys, settled, clusters, specimens = run_again(self._board, self._table, self._known, square, since)
        self._learn(specimens)
        if settled == UNSETTLED:
            return self._lifespan(square, 0)
        by_motion: dict[tuple[int, int], list[Keys]] = defaultdict(list)
        for shape, place, period, drift in clusters:
            by_motion[period, drift].append(shape + place)
        fleets = [Cycle(self._stepper, merged(members), *motion) for motion, members in by_motion.items()]
        keys.sort()
        history = np.vstack(([len(keys), checksum(keys)], self._stepper.run(keys, settled)[1]))
        later = first_generation_explained(fleets, history, settled)
        return since + later if later or not since else self._lifespan(square, 0)
