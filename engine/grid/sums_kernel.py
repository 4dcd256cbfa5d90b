"""The kernel for a SumsProgram, which engine/rule/sums.py explains.

Cells stay in bit planes, as strips without ghost rows. A row at a time is spread into numbers, given its halo, and
summed along each direction. Each stage keeps only the rows that the next one needs, in a ring that stays in the cache.
Only differences of sums are used, so a ring is never cleared, and its numbers need be no wider than a count.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.compiling import Word, inlined, kernel, subroutine
from engine.grid.ageing import Words, age
from engine.grid.lanes import alternate_running_sum, at_most, filled, from_bits, running_sum
from engine.grid.vectors import load, store
from engine.rule.sums import MARGIN

Numbers = NDArray[np.int64]
Sums = NDArray[np.unsignedinteger]

SHORT_RING = 4  # the rows that each stage but the last keeps

_EVEN_BITS = np.uint64(0x5555_5555_5555_5555)
_FULL = np.uint64(2**64 - 1)


@inlined
def border(reach: int) -> int:
    """The numbers in a row of sums on each side of the board's: whole words."""
    return (reach + MARGIN + 63) // 64 * 64


@inlined
def _start(sums: Sums, stages: int, stage: int, y: int) -> int:
    """Where a row of a stage begins. The array's first and last rows are spare, to be read past the ends of others."""
    rows, pitch = sums.shape
    ring = SHORT_RING if stage < stages else rows - 2 - SHORT_RING * stages
    return int((1 + SHORT_RING * stage + (y & ring - 1)) * pitch)


@inlined
def _state(planes: Words, word: int, bit: int) -> int:
    state = np.int64(planes[0, word]) >> bit & 1
    for plane in range(1, len(planes)):
        state += (np.int64(planes[plane, word]) >> bit & 1) << plane - 1
    return int(state)


@subroutine
def _spread_row(planes: Words, alive: Words, board: Any, values: Numbers, sums: Sums, start: int, y: int) -> None:
    """Write the values of a row of cells and of its halo. If no `values` are given, only state 1 counts."""
    width, height, reach, wraps_x, wraps_y, halo_starts, halo = board
    numbers, left, zero = sums[start // sums.shape[1]], border(reach), filled(sums, 0)
    y = y % height if wraps_y else y
    strips = (width + 63) // 64 if 0 <= y < height else 0
    for x in range(0, left, 64):
        store(numbers, x, zero)
    for strip in range(strips):
        store(numbers, left + 64 * strip, from_bits(sums, alive[strip * height + y]))
    for x in range(left + 64 * strips, len(numbers), 64):
        store(numbers, x, zero)
    if strips and len(values):
        for x in range(width):
            numbers[left + x] = values[_state(planes, (x >> 6) * height + y, x & 63)]
    if y >= -reach:
        for index in range(halo_starts[y + reach], halo_starts[y + reach + 1]):
            state = _state(planes, halo[index, 1] >> 6, halo[index, 1] & 63)
            numbers[left + halo[index, 0]] = values[state] if len(values) else state == 1
    if wraps_x:
        for x in range(reach):
            numbers[left + width + x], numbers[left - 1 - x] = numbers[left + x], numbers[left + width - 1 - x]


@inlined
def _sum_row(sums: Sums, directions: Numbers, y: int) -> None:
    stages, pitch = len(directions), sums.shape[1]
    for stage in range(stages):
        dx, dy = directions[stage, 0], directions[stage, 1]
        source, target, total = _start(sums, stages, stage, y), _start(sums, stages, stage + 1, y), filled(sums, 0)
        if dy:
            earlier = _start(sums, stages, stage + 1, y - dy) - dx
            for x in range(0, pitch, 64):
                store(sums, target + x, load(sums, source + x, total) + load(sums, earlier + x, total))
        else:
            for x in range(0, pitch, 64):
                numbers = load(sums, source + x, total)
                total = running_sum(numbers, total) if dx == 1 else alternate_running_sum(numbers, total)
                store(sums, target + x, total)


@inlined
def _within(sums: Sums, counts: Any, spans: Numbers) -> Word:
    bits = np.uint64(0)
    for span in range(len(spans)):
        bits |= at_most(counts - filled(sums, spans[span, 0]), filled(sums, spans[span, 1] - spans[span, 0]))
    return bits


@subroutine
def _decide_row(
    alive: Words, lives: Words, board: Any, rule: Any, taps: Numbers, sums: Sums, y: int, cells: Word
) -> None:
    """Set those bits of each word of the row. The last column of `taps` is scratch."""
    width, height, reach = board[:3]
    _, directions, _, _, birth, survival, _ = rule
    stages, strips = len(directions), (width + 63) // 64
    for tap in range(len(taps)):
        taps[tap, 3] = _start(sums, stages, stages, y + taps[tap, 1]) + border(reach) + taps[tap, 0]
    for strip in range(strips):
        counts = filled(sums, 0)
        for tap in range(len(taps)):
            numbers, weight = load(sums, taps[tap, 3] + 64 * strip, counts), taps[tap, 2]
            if weight == 1:
                counts = counts + numbers
            elif weight == -1:
                counts = counts - numbers
            else:
                counts = counts + numbers * filled(sums, weight)
        word = np.uint64(strip * height + y)
        outcome = alive[word] & _within(sums, counts, survival) | ~alive[word] & _within(sums, counts, birth)
        lives[word] = lives[word] & ~cells | outcome & cells
    lives[(strips - 1) * height + y] &= _FULL >> np.uint64(-width % 64)


@subroutine
def _rows_in_reach(planes: Words, board: Any) -> tuple[int, int]:
    """The first and the last row that has a cell within its reach, or all of them if a seam may bring one in."""
    _, height, reach, _, wraps_y, _, halo = board
    first, last = height - 1, 0
    for top in range(0, planes.shape[1], height):
        upper, lower = 0, height - 1
        while upper < first and not planes[0, top + upper]:
            upper += 1
        while lower > last and not planes[0, top + lower]:
            lower -= 1
        first, last = upper, lower
    first, last = min(first, last) - reach, last + reach
    if len(halo) or (wraps_y and (first < 0 or last >= height)):
        return 0, height - 1
    return max(first, 0), min(last, height - 1)


@subroutine
def _begin(planes: Words, alive: Words, lives: Words) -> None:
    for word in range(len(alive)):
        alive[word], lives[word] = planes[0, word], 0
    for plane in range(1, len(planes)):
        for word in range(len(alive)):
            alive[word] &= ~planes[plane, word]


@subroutine
def _finish(planes: Words, alive: Words, lives: Words, states: int) -> Word:
    """Move the planes on to the new generation. Return 0 if nothing changed."""
    if states > 2:
        return age(alive, lives, planes, states, 0, len(alive))
    changes = np.uint64(0)
    for word in range(len(alive)):
        changes |= alive[word] ^ lives[word]
        planes[0, word] = lives[word]
    return changes


@kernel
def run(
    planes: Words,
    alive: Words,
    lives: Words,
    states: int,
    board: Any,
    rule: Any,
    sums: Sums,
    progress: Numbers,
    generations: int,
    rows: int,
) -> tuple[int, bool]:
    """Advance until `generations` are done or `rows` are spent. The planes change only at the end of a generation.

    `progress` holds the next row to sum, the first to decide and the rows still to sum: none between generations.
    Return the generations done, and whether the board is at rest.
    """
    height, reach = board[1], board[2]
    values, directions, taps, odd_taps, _, _, has_b0 = rule
    y, first, left = progress[0], progress[1], progress[2]
    done, is_at_rest = 0, False
    for _ in range(rows):
        if not left:
            _begin(planes, alive, lives)
            first, last = (0, height - 1) if has_b0 else _rows_in_reach(planes, board)
            y = first - reach - MARGIN
            left = last + reach + 1 - y
        _spread_row(planes, alive, board, values, sums, _start(sums, len(directions), 0, y), y)
        _sum_row(sums, directions, y)
        if y - reach >= first:
            _decide_row(alive, lives, board, rule, taps, sums, y - reach, _FULL)
            if len(odd_taps):
                odd = _EVEN_BITS if (y - reach) % 2 else ~_EVEN_BITS
                _decide_row(alive, lives, board, rule, odd_taps, sums, y - reach, odd)
        y, left = y + 1, left - 1
        if not left:
            done, is_at_rest = done + 1, _finish(planes, alive, lives, states) == 0
            if is_at_rest or done == generations:
                break
    progress[0], progress[1], progress[2] = y, first, left
    return done, is_at_rest
