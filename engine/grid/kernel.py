"""The bit-parallel stepper.

A board is cut into strips 64 cells wide. A row of a strip is one word, whose bit i is column i, and the strip's rows
lie one after another in memory between two ghost rows. So the inner loop runs down a strip with no special case for an
edge, each operation works on 64 cells, and LLVM turns the loop into vector instructions that do several rows at once.
One more strip is what the board has beside its edges, unless they are plainly joined: the column to the west is in its
highest bit, and the one to the east in its lowest.

Work is skipped by tiles of 64x64. The buffer being written holds the generation before last. Where a tile and its
neighbours came out the same as two generations ago, that buffer is right already, so still lifes and blinkers are free.

The rule is data (see circuits.py), so that no rule needs a compilation of its own.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.compiling import Word, inlined, kernel, subroutine

Words = NDArray[np.uint64]

TILE = 64
LIFE, TOTALISTIC, DIAGRAM = range(3)
DEAD, ALIVE, FIRST_CELL, FIRST_NODE = 0, 1, 2, 11  # the rows of a diagram's scratch array

_ONE = np.uint64(1)
_FULL = np.uint64(2**64 - 1)


@inlined
def _at(words: Words, index: Word) -> Word:
    return words[np.uint64(index)]  # unsigned, or the check for a negative index would stop vectorisation


@inlined
def _row(board: Words, index: int, sides: Any) -> tuple[Word, Word, Word]:
    """Each cell's west neighbour, the cell itself, and its east neighbour."""
    to_west, west_bit, to_east, east_bit = sides
    centre = _at(board, index)
    west = centre << _ONE | _at(board, index + to_west) >> west_bit
    east = centre >> _ONE | _at(board, index + to_east) << east_bit
    return west, centre, east


@inlined
def _add(a: Word, b: Word, c: Word) -> tuple[Word, Word]:
    """The low and the high bit of a + b + c."""
    return a ^ b ^ c, a & b | (a ^ b) & c


@inlined
def _row_sum(board: Words, index: int, sides: Any) -> tuple[Word, Word]:
    west, centre, east = _row(board, index, sides)
    return _add(west, centre, east)


@inlined
def _total(above: Any, level: Any, below: Any) -> tuple[Word, Word, Word, Word]:
    """Three rows' sums together, as ones + 2 * (twos + more_twos) + 4 * fours."""
    ones, twos = _add(above[0], below[0], level[0])
    more_twos, fours = _add(above[1], below[1], level[1])
    return ones, twos, more_twos, fours


@inlined
def _store(board: Words, index: int, word: Word) -> Word:
    """Write a word and return the bits that this changed."""
    before = _at(board, index)
    board[np.uint64(index)] = word
    return before ^ word


@inlined
def _step_life(old: Words, new: Words, start: int, rows: int, sides: Any, mask: Word) -> Word:
    changes = np.uint64(0)
    for index in range(start, start + rows):
        west, centre, east = _row(old, index, sides)
        above, below = _row_sum(old, index - 1, sides), _row_sum(old, index + 1, sides)
        ones, twos, more_twos, fours = _total(above, (west ^ east, west & east), below)
        changes |= _store(new, index, (twos ^ more_twos) & ~fours & (ones | centre) & mask)
    return changes


@inlined
def _terms(program: Words, first: int) -> Any:
    return program[first], program[first + 1], program[first + 2], program[first + 3]


@inlined
def _polynomial(terms: Any, a: Word, b: Word) -> Word:
    return terms[0] ^ a & terms[1] ^ b & (terms[2] ^ a & terms[3])


@inlined
def _step_totalistic(old: Words, new: Words, start: int, rows: int, sides: Any, mask: Word, program: Words) -> Word:
    plain, by_two, by_four, by_six = _terms(program, 0), _terms(program, 4), _terms(program, 8), _terms(program, 12)
    by_eight = _terms(program, 16)
    changes = np.uint64(0)
    # Carrying the row sums along, where Life works them out afresh, leaves more registers for the terms.
    above, level = _row_sum(old, start - 1, sides), _row_sum(old, start, sides)
    for index in range(start, start + rows):
        centre, below = _at(old, index), _row_sum(old, index + 1, sides)
        ones, twos, more_twos, fours = _total(above, level, below)
        above, level = level, below
        two, carry = twos ^ more_twos, twos & more_twos
        low = _polynomial(plain, centre, ones) ^ two & _polynomial(by_two, centre, ones)
        high = _polynomial(by_four, centre, ones) ^ two & _polynomial(by_six, centre, ones)
        word = low ^ (fours ^ carry) & high ^ fours & carry & _polynomial(by_eight, centre, ones)
        changes |= _store(new, index, word & mask)
    return changes


@subroutine
def _step_diagram(
    old: Words, new: Words, start: int, rows: int, sides: Any, mask: Word, program: Words, scratch: Words
) -> Word:
    for line in range(3):
        first = (FIRST_CELL + 3 * line) * TILE
        for row in range(rows):
            west, centre, east = _row(old, start + row + line - 1, sides)
            _store(scratch, first + row, west)
            _store(scratch, first + TILE + row, centre)
            _store(scratch, first + 2 * TILE + row, east)
    result = 0
    for node in range(len(program) // 3):
        cell = np.int64(program[3 * node]) * TILE
        if_dead, if_alive = np.int64(program[3 * node + 1]) * TILE, np.int64(program[3 * node + 2]) * TILE
        result = (FIRST_NODE + node) * TILE
        for row in range(rows):
            alive = _at(scratch, cell + row)
            _store(scratch, result + row, alive & _at(scratch, if_alive + row) | ~alive & _at(scratch, if_dead + row))
    changes = np.uint64(0)
    for row in range(rows):
        changes |= _store(new, start + row, _at(scratch, result + row) & mask)
    return changes


@subroutine
def _age(old: Words, new: Words, planes: Words, states: int, start: int, rows: int, scratch: Words) -> Word:
    """Generations: `new` holds the cells that the table lets live, and `planes` the states of engine.planes.

    Bar the dying cells from birth, and move the states on. Return the bits that are not at rest.
    """
    occupied, carries, expired = planes[0], FIRST_CELL * TILE, (FIRST_CELL + 1) * TILE
    changes = np.uint64(0)
    for row in range(rows):
        alive, taken = _at(old, start + row), _at(occupied, start + row)
        lives = _at(new, start + row) & (alive | ~taken)
        _store(new, start + row, lives)
        _store(scratch, carries + row, taken & ~lives)
        _store(scratch, expired + row, taken & ~alive)
        changes |= taken ^ lives
    for digit in range(len(planes) - 1):
        digits, unlike_last = planes[digit + 1], np.uint64(0) if (states - 2) >> digit & 1 else _FULL
        for row in range(rows):
            bits, carry = _at(digits, start + row), _at(scratch, carries + row)
            _store(digits, start + row, bits ^ carry)
            _store(scratch, carries + row, bits & carry)
            _store(scratch, expired + row, _at(scratch, expired + row) & (bits ^ unlike_last))
    for digit in range(len(planes) - 1):
        if (states - 1) >> digit & 1:  # the others have just been carried to 0
            digits = planes[digit + 1]
            for row in range(rows):
                _store(digits, start + row, _at(digits, start + row) & ~_at(scratch, expired + row))
    for row in range(rows):
        _store(occupied, start + row, _at(occupied, start + row) & ~_at(scratch, expired + row) | _at(new, start + row))
    return changes


@inlined
def _spread(heat: NDArray[np.uint8], due: NDArray[np.uint8]) -> None:
    """Mark the tiles that are hot or have a hot neighbour to the west or east."""
    strips, tiles = heat.shape
    for strip in range(strips):
        west, east = strip - 1 if strip else strips - 1, strip + 1 if strip + 1 < strips else 0
        for tile in range(tiles):
            due[strip, tile] = heat[west, tile] | heat[strip, tile] | heat[east, tile]


@subroutine
def _cross_seams(board: Words, halo: Words, contacts: Words, heat: NDArray[np.uint8], due: NDArray[np.uint8]) -> None:
    """Copy the halo's bits, and mark the tiles that have a hot one across a seam."""
    six, low = np.uint64(6), np.uint64(63)
    for index in range(len(halo)):
        target, source = halo[index, 0], halo[index, 1]
        bit, word = board[source >> six] >> (source & low) & _ONE, board[target >> six]
        board[target >> six] = word & ~(_ONE << (target & low)) | bit << (target & low)
    for index in range(len(contacts)):
        due[contacts[index, 0], contacts[index, 1]] |= heat[contacts[index, 2], contacts[index, 3]]


@kernel
def run(
    old: Words,
    new: Words,
    planes: Words,
    states: int,
    heat: NDArray[np.uint8],
    due: NDArray[np.uint8],
    width: int,
    height: int,
    seams: Any,
    method: int,
    program: Words,
    scratch: Words,
    generations: int,
    effort: int,
) -> tuple[int, bool]:
    """Advance until `generations` are done or `effort` tiles are spent, swapping the buffers each generation.

    `seams` are those of seams.py. `planes` are used under more than two `states`.
    `heat` is the number of generations for which each tile still counts as changing; `due` is scratch of its shape.
    Returns the generations done, and whether the board now repeats every second generation.
    """
    strips, tiles = heat.shape
    wraps_x, wraps_y, halo, contacts = seams
    stride = height + 2
    last_bit = np.uint64((width - 1) % 64)
    for generation in range(generations):
        if effort <= 0:
            return generation, False
        effort -= 1 + strips * tiles // 16
        _spread(heat, due)
        if len(halo):
            _cross_seams(old, halo, contacts, heat, due)
            effort -= len(halo) // 32
        if wraps_y:
            for top in range(0, (strips + 1) * stride, stride):
                old[top], old[top + height + 1] = old[top + height], old[top + 1]
        is_changing = False
        for strip in range(strips):
            is_first, is_last = strip == 0, strip == strips - 1
            west = strip - 1 if not is_first else strips - 1 if wraps_x else strips
            east = strip + 1 if not is_last else 0 if wraps_x else strips
            west_bit = last_bit if is_first and wraps_x else np.uint64(63)
            east_bit = last_bit if is_last else np.uint64(63)
            sides = (west - strip) * stride, west_bit, (east - strip) * stride, east_bit
            mask = _FULL >> np.uint64(63) - east_bit
            for tile in range(tiles):
                if not due[strip, tile - 1] | due[strip, tile] | due[strip, tile + 1 if tile + 1 < tiles else 0]:
                    continue
                start, rows = strip * stride + 1 + tile * TILE, min(TILE, height - tile * TILE)
                if method == LIFE:
                    changes = _step_life(old, new, start, rows, sides, mask)
                elif method == TOTALISTIC:
                    changes = _step_totalistic(old, new, start, rows, sides, mask, program)
                else:
                    changes = _step_diagram(old, new, start, rows, sides, mask, program, scratch)
                if states > 2:
                    changes = _age(old, new, planes, states, start, rows, scratch)
                is_hot = changes != 0 or heat[strip, tile] > 1
                heat[strip, tile] = is_hot
                is_changing |= is_hot
                effort -= 1
        old, new = new, old
        if not is_changing:
            return generation + 1, True
    return generations, False
