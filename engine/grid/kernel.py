"""The bit-parallel stepper.

A board is cut into strips 64 cells wide. A row of a strip is one word, whose bit i is column i, and the strip's rows
lie one after another in memory between two ghost rows. So the inner loop runs down a strip with no special case for an
edge, each operation works on 64 cells, and vector instructions do several rows at once.
One more strip is what the board has beside its edges, unless they are plainly joined: the column to the west is in its
highest bit, and the one to the east in its lowest.

Work is skipped by tiles of 64x64. The buffer being written holds the generation before last. Where a tile and its
neighbours came out the same as two generations ago, that buffer is right already, so still lifes and blinkers are free.

The rule is data (see circuits.py), so that no rule has to wait for a compilation of its own. One that is not totalistic
is slow that way, and gets compiled code in time (see jit.py). That also skips a tile's rows where they are at rest.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.compiling import Word, inlined, kernel, subroutine
from engine.grid.ageing import age
from engine.grid.vectors import COMPILED_ROWS, ROWS, any_set, call_compiled, load, no_rows, store

Words = NDArray[np.uint64]

TILE = 64
LIFE, TOTALISTIC, DIAGRAM = range(3)
DEAD, ALIVE, FIRST_CELL, FIRST_NODE = 0, 1, 2, 11  # the rows of a diagram's scratch array

ANYWHERE, AT_WEST, AT_EAST = range(3)  # where in a row its cells changed

_ZERO = np.uint64(0)
_ONE = np.uint64(1)
_FULL = np.uint64(2**64 - 1)


@inlined
def _at(words: Words, index: Word) -> Word:
    return words[np.uint64(index)]  # unsigned, or the check for a negative index would stop vectorisation


@inlined
def lined_up(board: Words, index: int, sides: Any, like: Any) -> tuple[Word, Word, Word]:
    """Each cell's west neighbour, the cell itself, and its east neighbour: for a row, or a vector of them."""
    to_west, west_bit, to_east, east_bit = sides
    centre = load(board, index, like)
    west = centre << _ONE | load(board, index + to_west, like) >> west_bit
    east = centre >> _ONE | load(board, index + to_east, like) << east_bit
    return west, centre, east


@inlined
def add(a: Word, b: Word, c: Word) -> tuple[Word, Word]:
    """The low and the high bit of a + b + c."""
    return a ^ b ^ c, a & b | (a ^ b) & c


@inlined
def _row_sum(board: Words, index: int, sides: Any, like: Any) -> tuple[Word, Word]:
    west, centre, east = lined_up(board, index, sides, like)
    return add(west, centre, east)


@inlined
def _total(above: Any, level: Any, below: Any) -> tuple[Word, Word, Word, Word]:
    """Three rows' sums together, as ones + 2 * (twos + more_twos) + 4 * fours."""
    ones, twos = add(above[0], below[0], level[0])
    more_twos, fours = add(above[1], below[1], level[1])
    return ones, twos, more_twos, fours


@inlined
def _store(board: Words, index: int, word: Word) -> Word:
    """Write a word and return the bits that this changed."""
    before = _at(board, index)
    board[np.uint64(index)] = word
    return before ^ word


@inlined
def _terms(program: Words, first: int) -> Any:
    return program[first], program[first + 1], program[first + 2], program[first + 3]


@inlined
def _polynomial(terms: Any, a: Word, b: Word) -> Word:
    return a & terms[1] ^ terms[0] ^ b & (a & terms[3] ^ terms[2])


@inlined
def _count_rows(old: Words, new: Words, index: int, sides: Any, mask: Word, terms: Any, changes: Any) -> Any:
    """Step a vector of rows, or one row, whichever `changes` is. Return it with the bits added that changed."""
    west, centre, east = lined_up(old, index, sides, changes)
    above, below = _row_sum(old, index - 1, sides, changes), _row_sum(old, index + 1, sides, changes)
    if terms is None:
        ones, twos, more_twos, fours = _total(above, (west ^ east, west & east), below)
        word = (twos ^ more_twos) & ~fours & (ones | centre) & mask
    else:
        ones, twos, more_twos, fours = _total(above, add(west, centre, east), below)
        two, carry = twos ^ more_twos, twos & more_twos
        low = _polynomial(terms[0], centre, ones) ^ two & _polynomial(terms[1], centre, ones)
        high = _polynomial(terms[2], centre, ones) ^ two & _polynomial(terms[3], centre, ones)
        word = (low ^ (fours ^ carry) & high ^ fours & carry & _polynomial(terms[4], centre, ones)) & mask
    changes = changes | word ^ load(new, index, changes)
    store(new, index, word)
    return changes


@inlined
def _step_counting(old: Words, new: Words, start: int, rows: int, sides: Any, mask: Word, terms: Any) -> Word:
    """Life if `terms` is None, and else any totalistic rule."""
    in_vectors, in_the_rest, rest = no_rows(), np.uint64(0), start + rows - rows % ROWS
    for index in range(start, rest, ROWS):
        in_vectors = _count_rows(old, new, index, sides, mask, terms, in_vectors)
    for index in range(rest, start + rows):
        in_the_rest = _count_rows(old, new, index, sides, mask, terms, in_the_rest)
    return in_the_rest | np.uint64(any_set(in_vectors))


@inlined
def _step_totalistic(old: Words, new: Words, start: int, rows: int, sides: Any, mask: Word, program: Words) -> Word:
    terms = _terms(program, 0), _terms(program, 4), _terms(program, 8), _terms(program, 12), _terms(program, 16)
    return _step_counting(old, new, start, rows, sides, mask, terms)


@inlined
def _store_cells(scratch: Words, index: int, cells: Any) -> None:
    store(scratch, index, cells[0])
    store(scratch, index + TILE, cells[1])
    store(scratch, index + 2 * TILE, cells[2])


@subroutine
def _step_diagram(
    old: Words, new: Words, start: int, rows: int, sides: Any, mask: Word, program: Words, scratch: Words
) -> Word:
    rest = rows - rows % ROWS
    for line in range(3):
        first = (FIRST_CELL + 3 * line) * TILE
        for row in range(0, rest, ROWS):
            _store_cells(scratch, first + row, lined_up(old, start + row + line - 1, sides, no_rows()))
        for row in range(rest, rows):
            _store_cells(scratch, first + row, lined_up(old, start + row + line - 1, sides, mask))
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


@inlined
def _all_if(changes: Word) -> tuple[Word, Word, Word]:
    """The heat of a tile that does not know where it changed."""
    rows = _FULL if changes else _ZERO
    return rows, rows, rows


@inlined
def _spread(heat: Words, due: Words) -> None:
    """Mark the rows that changed, or did so just to their west or east. A strip's last word is 0 if it has none."""
    _, strips, tiles = heat.shape
    for strip in range(strips):
        west, east = strip - 1 if strip else strips - 1, strip + 1 if strip + 1 < strips else 0
        in_the_strip = _ZERO
        for tile in range(tiles):
            rows = heat[AT_EAST, west, tile] | heat[ANYWHERE, strip, tile] | heat[AT_WEST, east, tile]
            due[strip, tile] = rows
            in_the_strip |= rows
        due[strip, tiles] = in_the_strip


@inlined
def sides_of(strip: int, strips: int, width: int, height: int, wraps_x: bool) -> Any:
    """To the west and then to the east: how many words away the next strip is, and the bit at which the two meet."""
    is_first, is_last, last_bit = strip == 0, strip == strips - 1, np.uint64((width - 1) % 64)
    west = strip - 1 if not is_first else strips - 1 if wraps_x else strips
    east = strip + 1 if not is_last else 0 if wraps_x else strips
    west_bit = last_bit if is_first and wraps_x else np.uint64(63)
    east_bit = last_bit if is_last else np.uint64(63)
    return (west - strip) * (height + 2), west_bit, (east - strip) * (height + 2), east_bit


@inlined
def wrap_rows(board: Words, height: int) -> None:
    for top in range(0, len(board), height + 2):
        board[top], board[top + height + 1] = board[top + height], board[top + 1]


@inlined
def copy_halo(board: Words, halo: Words) -> None:
    six, low = np.uint64(6), np.uint64(63)
    for index in range(len(halo)):
        target, source = halo[index, 0], halo[index, 1]
        bit, word = board[source >> six] >> (source & low) & _ONE, board[target >> six]
        board[target >> six] = word & ~(_ONE << (target & low)) | bit << (target & low)


@subroutine
def _cross_seams(board: Words, halo: Words, contacts: Words, heat: Words, due: Words) -> None:
    """Copy the halo's bits, and mark the tiles that have a hot one across a seam."""
    copy_halo(board, halo)
    for index in range(len(contacts)):
        if heat[ANYWHERE, contacts[index, 2], contacts[index, 3]]:
            due[contacts[index, 0], contacts[index, 1]] = due[contacts[index, 0], -1] = _FULL


@kernel
def run(
    old: Words,
    new: Words,
    planes: Words,
    states: int,
    heat: Words,
    due: Words,
    is_edited: bool,
    width: int,
    height: int,
    seams: Any,
    method: int,
    program: Words,
    scratch: Words,
    compiled: int,
    generations: int,
    effort: int,
) -> tuple[int, bool]:
    """Advance until `generations` are done or `effort` tiles are spent, swapping the buffers each generation.

    `seams` are those of seams.py. `planes` are used under more than two `states`.
    `heat` has a word for each tile, with a bit for each row that changed: ANYWHERE, and perhaps AT_WEST or AT_EAST.
    `due` is scratch. `compiled` is the address of the rule's own code, or 0.
    Returns the generations done, and whether the board now repeats every second generation.
    """
    _, strips, tiles = heat.shape
    wraps_x, wraps_y, halo, contacts = seams
    stride = height + 2
    for generation in range(generations):
        if effort <= 0:
            return generation, False
        effort -= 1 + strips * tiles // 16
        _spread(heat, due)
        if len(halo):
            _cross_seams(old, halo, contacts, heat, due)
            effort -= len(halo) // 32
        if wraps_y:
            wrap_rows(old, height)
        is_changing = False
        for strip in range(strips):
            if not due[strip, tiles]:
                continue
            sides = sides_of(strip, strips, width, height, wraps_x)
            mask = _FULL >> np.uint64(63) - sides[3]
            from_above = due[strip, tiles - 1] >> np.uint64((height - 1) % TILE)
            for tile in range(tiles):
                level, above = due[strip, tile], from_above & _ONE
                below, from_above = due[strip, tile + 1 if tile + 1 < tiles else 0] & _ONE, level >> np.uint64(TILE - 1)
                if not level | above | below:
                    continue
                start, rows = strip * stride + 1 + tile * TILE, min(TILE, height - tile * TILE)
                if method == LIFE:
                    changed = _all_if(_step_counting(old, new, start, rows, sides, mask, None))
                elif method == TOTALISTIC:
                    changed = _all_if(_step_totalistic(old, new, start, rows, sides, mask, program))
                elif compiled and rows >= COMPILED_ROWS:
                    wanted = level | level << _ONE | level >> _ONE | above | below << np.uint64(rows - 1)
                    numbers = *sides, mask, wanted & _FULL >> np.uint64(TILE - rows), rows - COMPILED_ROWS
                    changed = call_compiled(compiled, old, new, start, numbers)
                else:
                    changed = _all_if(_step_diagram(old, new, start, rows, sides, mask, program, scratch))
                if states > 2:
                    changed = _all_if(age(old, new, planes, states, start, rows))
                if is_edited:
                    changed = _all_if(_FULL)
                heat[ANYWHERE, strip, tile], heat[AT_WEST, strip, tile], heat[AT_EAST, strip, tile] = changed
                is_changing |= changed[ANYWHERE] != 0
                effort -= 1
        is_edited = False
        old, new = new, old
        if not is_changing:
            return generation + 1, True
    return generations, False
