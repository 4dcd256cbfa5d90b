"""The plane as linked tiles, of which only those near a change are stepped.

A change is measured over a whole step, so still lifes and oscillators of period 2 and 4 cost nothing. A tile that did
not change has the same cells in both of its planes. Tile 0 is always empty, and stands for all that do not exist.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from engine.analysis.kernels import COUNT_BITS, ROW, SIDE, Keys, tile_factor
from engine.analysis.tile_code import AROUND, MARK, MOMENT_BITS, PLANES, ROWS, STRIDE, TRAIL, step_tiles
from engine.compiling import inlined, intrinsic, kernel, subroutine
from engine.grid.jit import Code

MOST_TILES = 1 << 14
MOST_CELLS = 1 << 18

_SLOTS = 2 * MOST_TILES
_SELF = AROUND // 2
_CACHE_LINE = 64
_BOARD = np.dtype(
    [
        ("planes", np.uint32, (MOST_TILES, PLANES, ROWS)),
        ("links", np.uint32, (MOST_TILES, AROUND)),
        ("places", np.int64, MOST_TILES),  # counted in tiles, as keys
        ("slots", np.uint32, _SLOTS),  # a hash table of the tiles by their places
        ("own_slots", np.uint32, MOST_TILES),
        ("is_due", np.uint8, MOST_TILES),
        ("queues", np.uint32, (2, MOST_TILES + 2)),  # the tiles that are due, for each plane
        ("cells", np.int64, MOST_CELLS),  # where results are listed
        ("stack", np.int64, MOST_CELLS),
        ("totals", np.int64, (4, STRIDE)),  # population, checksum, sum of y and sum of y², in each generation of a step
        *((name, np.int64) for name in ("code", "size", "due", "plane", "population")),
        ("is_full", np.bool_),  # something was left out for want of room, so the cells are wrong
    ],
    align=True,
)

Board = Any
"""A record of that type, which a kernel takes as one pointer."""


def new_board(code: Code) -> Board:
    """It is good while the code is held. Only the pages that get written take memory."""
    memory = np.zeros(_BOARD.itemsize + _CACHE_LINE, dtype=np.uint8)
    board = memory[-memory.ctypes.data % _CACHE_LINE :][: _BOARD.itemsize].view(_BOARD)[0]
    board["code"] = code.address
    return board


@intrinsic
def _lowest_bit(_: Any, word: Any) -> Any:
    return word(word), lambda _, builder, __, values: builder.cttz(values[0], ir.IntType(1)(1))


@inlined
def _slot(board: Board, place: int) -> int:
    slot = place * 0x2545F4914F6CDD1D >> 48 & _SLOTS - 1
    while board.slots[slot] and board.places[board.slots[slot]] != place:
        slot = slot + 1 & _SLOTS - 1
    return slot


@inlined
def _offset(link: int) -> int:
    return (link // 3 - 1) * ROW + link % 3 - 1


@subroutine
def _tile_at(board: Board, place: int) -> int:
    """It is made and linked if it is not there."""
    slot, tile = _slot(board, place), board.size
    board.is_full |= tile == MOST_TILES
    if board.slots[slot] or board.is_full:
        return int(board.slots[slot])
    board.size += 1
    board.slots[slot], board.own_slots[tile], board.places[tile], board.is_due[tile] = tile, slot, place, 0
    for plane in range(PLANES):
        for row in range(ROWS):
            board.planes[tile, plane, row] = 0
    for link in range(AROUND):
        board.links[tile, link] = other = board.slots[_slot(board, place + _offset(link))]
        board.links[other, AROUND - 1 - link] = tile if other else 0
    return int(tile)


@inlined
def _wake(board: Board, tile: int, links: int) -> None:
    due, queue = board.due, board.queues[board.plane]
    while links:
        link = _lowest_bit(links)
        links &= links - 1
        other = board.links[tile, np.uint32(link)] or np.uint32(_tile_at(board, board.places[tile] + _offset(link)))
        queue[np.uint32(due)] = other
        due += 1 - board.is_due[other]
        board.is_due[other] = 1
    board.due = due


@kernel
def load(board: Board, keys: Keys) -> None:
    """Replace the cells."""
    for tile in range(1, board.size):
        board.slots[board.own_slots[tile]] = 0
    board.size, board.due, board.population, board.is_full, board.is_due[0] = 1, 0, len(keys), False, 1
    last_place = tile = 0
    for key in keys:
        y = key + ROW // 2 >> 32
        x = key - y * ROW
        place = y // SIDE * ROW + x // SIDE
        if not tile or place != last_place:
            last_place, tile = place, _tile_at(board, place)
        if tile:
            board.planes[tile, board.plane, y % SIDE + STRIDE] |= 1 << x % SIDE + STRIDE
    for tile in range(1, board.size):
        _wake(board, tile, (1 << AROUND) - 1)


@kernel
def advance(board: Board) -> None:
    """By STRIDE generations."""
    count, queue = board.due, board.queues[board.plane]
    if count:
        board.population += step_tiles(board.code, board.planes, board.links, queue, count, board.plane)
        board.plane, board.due = board.plane ^ 1, 0
        for index in range(count):
            board.is_due[queue[index] >> AROUND] = 0
        for index in range(count):
            _wake(board, queue[index] >> AROUND, queue[index] & (1 << AROUND) - 1)


@kernel
def trace(board: Board, population: int, spread: int, records: NDArray[np.int64], effort: int) -> int:
    """As `kernels.trace`, for a board that has just been loaded and whose code keeps records. `effort` is in tiles.

    It stops short of the step in which the cells die, or have that population and that `spread_of`. What has come back
    to a shape has both, wherever it lies, and little else does.
    """
    totals, done = board.totals, 0
    for phase in range(STRIDE):
        totals[0, phase] = totals[1, phase] = totals[2, phase] = totals[3, phase] = 0
    while done + STRIDE <= len(records) and effort > 0 and _has_room(board):
        count, queue, before = board.due, board.queues[board.plane], board.population
        effort -= count + 1
        for index in range(count):
            _tally(board, queue[index], -1)
        advance(board)
        for index in range(count):
            _tally(board, queue[index] >> AROUND, 1)
        for phase in range(STRIDE):
            cells, ys = totals[0, phase], totals[2, phase]
            if not cells or (cells == population and cells * totals[3, phase] - ys * ys == spread):
                board.plane, board.population = board.plane ^ 1, before
                return done
            records[done + phase, 0], records[done + phase, 1] = cells, totals[1, phase]
        done += STRIDE
    return done


def spread_of(keys: Keys) -> int:
    """The variance of y times the square of the population, wrapped at 64 bits."""
    ys = keys + ROW // 2 >> 32
    return int((len(ys) * (ys * ys).sum(keepdims=True) - ys.sum(keepdims=True) ** 2)[0])


@inlined
def _has_room(board: Board) -> bool:
    """Whether the next step is all but sure to fit."""
    return bool(board.size < MOST_TILES * 7 // 8 and board.population < MOST_CELLS * 7 // 8)


@inlined
def _tally(board: Board, tile: int, sign: int) -> None:
    """Add the records of a tile's last step to the totals, or take them out. Those of a tile at rest stay true."""
    place, words = board.places[tile], board.planes[tile, MARK]
    factor, top = sign * tile_factor(place), (place + ROW // 2 >> 32) * SIDE
    for phase in range(STRIDE):
        hashed = np.int64(words[2 * phase]) | np.int64(words[2 * phase + 1]) << 32
        moments = np.int64(words[2 * (STRIDE + phase)])
        count = hashed & (1 << COUNT_BITS) - 1
        rows, squares = moments & (1 << MOMENT_BITS) - 1, moments >> MOMENT_BITS
        board.totals[0, phase] += sign * count
        board.totals[1, phase] += factor * (hashed - count)
        board.totals[2, phase] += sign * (top * count + rows)
        board.totals[3, phase] += sign * (top * (top * count + 2 * rows) + squares)


@inlined
def _key(board: Board, tile: int, column: int, row: int) -> int:
    return int(board.places[tile] * SIDE + (row - STRIDE) * ROW + column - STRIDE)


@kernel
def list_cells(board: Board) -> int:
    """Put the keys of the live cells, in no order, in `board.cells`, and return their number."""
    board.is_full |= board.population > MOST_CELLS
    count = 0
    for tile in range(1, 1 if board.is_full else board.size):
        for row in range(STRIDE, STRIDE + SIDE):
            bits = np.int64(board.planes[tile, board.plane, row])
            while bits:
                board.cells[count] = _key(board, tile, _lowest_bit(bits), row)
                bits &= bits - 1
                count += 1
    return count


@subroutine
def mark(board: Board) -> None:
    """Remember the cells, and start the trail afresh. Tiles at rest are woken, so that they add to it too."""
    for tile in range(1, board.size):
        for row in range(ROWS):
            board.planes[tile, MARK, row], board.planes[tile, TRAIL, row] = board.planes[tile, board.plane, row], 0
        _wake(board, tile, 1 << _SELF)


@subroutine
def take_cluster(board: Board, tile: int) -> int:
    """Take out of the trail a part that begins in this tile, and that no other part comes within two cells of.

    Its marked cells go to `board.cells`. Returns their number, which is 0 once the tile has no trail left.
    """
    row = STRIDE
    while row < STRIDE + SIDE and not board.planes[tile, TRAIL, row]:
        row += 1
    bits = board.planes[tile, TRAIL, row]
    top, count = _take(board, tile, row, bits & ~(bits - 1), 0), 0
    while top and not board.is_full:
        top -= 1
        tile, row, column = board.stack[top] >> 10, board.stack[top] >> 5 & 31, board.stack[top] & 31
        board.cells[count] = _key(board, tile, column, row)
        count += board.planes[tile, MARK, row] >> column & 1
        for across in range(-(column < STRIDE + 2), 1 + (column >= STRIDE + SIDE - 2)):
            near = 0b11111 << column - across * SIDE - 2
            for y in range(row - 2, row + 3):
                down = (y >= STRIDE + SIDE) - (y < STRIDE)
                top = _take(board, board.links[tile, _SELF + 3 * down + across], y - down * SIDE, near, top)
        board.is_full |= count + top > MOST_CELLS - 32
    return 0 if board.is_full else count


@inlined
def _take(board: Board, tile: int, row: int, columns: int, top: int) -> int:
    """Move those cells of the trail to the stack, and return its new height."""
    bits = board.planes[tile, TRAIL, row] & columns
    board.planes[tile, TRAIL, row] ^= bits
    while bits:
        board.stack[top] = tile << 10 | row << 5 | _lowest_bit(bits)
        bits &= bits - 1
        top += 1
    return top
