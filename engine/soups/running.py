"""Running soups until they settle, with no Python between them. Every limit counts work, so none depends on a clock."""

import numpy as np
from numpy.typing import NDArray

from engine.analysis.kernels import ROW, Keys, Table
from engine.analysis.tile_code import STRIDE
from engine.analysis.tiles import Board, advance, list_cells, load, mark
from engine.compiling import allocating_kernel, allocating_subroutine, inlined, subroutine
from engine.soups.ash import Ash, Cluster, Course, Known, Specimens, read_ash
from engine.soups.seeds import SIDE, Squares

MOST_GENERATIONS = 1 << 17
MOST_WORK = 1 << 21  # steps of a tile
MOST_DUE = 1024  # tiles in one step: a soup that needs more is exploding
UNSETTLED = -1

_FEW_TILES = 256
_LEAST_RUN = 6  # steps for which the population must have repeated
_BATCH_WORK = 1 << 22
_NAMING_WORK = 32  # what each cell in each phase of a new object will take, as steps of a tile
_CENTRED = -12 * (ROW + 1)  # puts a soup without symmetry in the middle of a tile

Numbers = NDArray[np.int64]

# What is recorded of a soup: a generation by which it had settled, or UNSETTLED; one at which it probably had not;
# for how many generations it was watched to show that; and how many objects it left.
COLUMNS = SETTLED, SINCE, WATCHED, OBJECTS = range(4)


@inlined
def _rhythm(populations: Numbers, now: int) -> tuple[int, int]:
    """If the population has begun to repeat: how many steps to watch the board for, and the step since which it has.

    A step that is a multiple of a higher power of two looks for longer lags, and wants them to have lasted longer. So
    looking is cheap on average, and a rhythm that proves nothing is tried less and less often.
    """
    reach = min(now & -now, now // 2)
    for lag in range(1, reach + 1 if reach >= 4 else 0):
        run = 0
        while run < min(4 * reach, now - lag + 1) and populations[now - run] == populations[now - run - lag]:
            run += 1
        if run >= max(reach, _LEAST_RUN):
            return max(lag, reach // 4) if run < 4 * reach else 0, now - run - lag
    return 0, 0


@subroutine
def _tidy(board: Board) -> int:
    """Drop the empty tiles that ships have left behind. Returns the number of tiles at which to do so again."""
    count = list_cells(board)
    if not board.is_full:
        load(board, board.cells[:count])
    return int(2 * board.size + _FEW_TILES)


@allocating_subroutine
def _settle(
    board: Board, table: Table, populations: Numbers, known: Known, specimens: Specimens, ash: Ash
) -> tuple[int, int, int, int]:
    """Run the board until it is shown to have settled. Returns the first three COLUMNS, and the work done."""
    now = work = since = marked = watch = 0
    crowded, populations[0] = _FEW_TILES, board.population
    while now < MOST_GENERATIONS // STRIDE and work < MOST_WORK and not board.is_full:
        work += board.due
        advance(board)
        now += 1
        populations[now] = board.population
        if board.due > MOST_DUE:
            break
        if watch:
            if now == marked + watch:
                if read_ash(board, table, watch * STRIDE, known, specimens, ash):
                    return marked * STRIDE, max(since, 0) * STRIDE, watch * STRIDE, work
                watch = 0
            continue
        if board.size > crowded:
            crowded = _tidy(board)
        watch, since = _rhythm(populations, now)
        if watch:
            marked = now
            mark(board)
    ash.clear()
    return UNSETTLED, 0, 0, work


@allocating_kernel
def new_known() -> Known:
    """Numba can only type an empty container from an example."""
    course, keys = Course(0.0, 0.0, 0.0), np.empty(0, dtype=np.int64)
    known = {0: Cluster(keys, 0, 0, course, course, keys)}
    known.clear()
    return known


@allocating_subroutine
def _workspace() -> tuple[Numbers, Specimens, Ash]:
    course, keys = Course(0.0, 0.0, 0.0), np.empty(0, dtype=np.int64)
    specimens, ash = [(0, keys, 0, 0)], [(0, Cluster(keys, 0, 0, course, course, keys))]
    specimens.clear()
    return np.empty(MOST_GENERATIONS // STRIDE + 1, dtype=np.int64), specimens, ash


@subroutine
def _load_soup(board: Board, square: Squares, generation: int) -> None:
    """At that generation, rounded down to a multiple of STRIDE."""
    count = 0
    for y in range(SIDE):
        for x in range(SIDE):
            board.cells[count] = y * ROW + x + _CENTRED
            count += square[y, x]
    load(board, board.cells[:count])
    crowded = _FEW_TILES
    for _ in range(generation // STRIDE):
        advance(board)
        if board.size > crowded:
            crowded = _tidy(board)


@allocating_kernel
def run_soups(
    board: Board, table: Table, known: Known, squares: Squares, ends: Numbers
) -> tuple[int, Numbers, Specimens]:
    """Settle the first soups, for a moment's work. Each gets a row of COLUMNS in `ends`.

    Returns how many were done, the hashes of their objects in order, and the objects of the newly known clusters.
    """
    populations, specimens, ash = _workspace()
    objects, total, done = [0], 0, 0
    while done < len(squares) and total < _BATCH_WORK:
        _load_soup(board, squares[done], 0)
        met = len(specimens)
        settled, since, watched, work = _settle(board, table, populations, known, specimens, ash)
        before = len(objects)
        for _, cluster in ash:
            for name in cluster.objects:
                objects.append(name)
        end = ends[done]
        end[SETTLED], end[SINCE], end[WATCHED], end[OBJECTS] = settled, since, watched, len(objects) - before
        for _, keys, period, _ in specimens[met:]:
            work += _NAMING_WORK * len(keys) * period
        total, done = total + work, done + 1
    return done, np.array(objects)[1:], specimens


@allocating_kernel
def settles_by(
    board: Board, table: Table, known: Known, square: Squares, generation: int, watched: int
) -> tuple[bool, Specimens]:
    """Whether the soup can be shown to have settled by then, and the objects of newly known clusters."""
    _, specimens, ash = _workspace()
    _load_soup(board, square, generation)
    mark(board)
    for _step in range(watched // STRIDE):
        advance(board)
    return read_ash(board, table, watched, known, specimens, ash), specimens


@allocating_kernel
def run_again(
    board: Board, table: Table, known: Known, square: Squares, start: int
) -> tuple[Keys, int, list[tuple[Keys, int, int, int]], Specimens]:
    """A soup's cells, in no order, at a generation that STRIDE divides, and what `_settle` makes of those.

    That is a number of further generations, and each cluster's shape, place, period and drift after them. The
    objects of newly known clusters come last.
    """
    _load_soup(board, square, start)
    keys = board.cells[: list_cells(board)].copy()
    populations, specimens, ash = _workspace()
    settled = _settle(board, table, populations, known, specimens, ash)[0]
    return keys, settled, [(cluster.keys, origin, cluster.period, cluster.drift) for origin, cluster in ash], specimens
