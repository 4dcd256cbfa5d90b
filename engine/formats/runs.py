"""The body of an RLE file, such as `bo$2bo$3o`, to cells and back, a slice of array operations at a time."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from engine.geometry import Cells
from engine.limits import check_cell_count, check_extent

Integers = NDArray[np.int64]

_SLICE = 1 << 16  # keeps the temporary arrays in the cache, and their memory apart from the size of the file
_LONGEST_KEPT = 1 << 22  # a longer body is parsed twice, since its runs would take 24 times its size
_TAG = re.compile(rb"\D")
_POWERS_OF_TEN = 10 ** np.arange(19, dtype=np.int64)
_LONGEST_LINE = 70


def decode_runs(body: bytes, live_tags: bytes) -> Cells:
    """The cells of runs that hold no spaces. They are counted before any memory is set aside for them."""
    kept = list(_live_runs(body, live_tags)) if len(body) <= _LONGEST_KEPT else None
    population = 0
    for _, _, lengths in kept or _live_runs(body, live_tags):
        check_cell_count(int(lengths.max(initial=0)))  # so that the sum cannot overflow
        population += int(lengths.sum())
        check_cell_count(population)
    cells = np.empty((population, 2), dtype=np.int64)
    filled = 0
    for xs, ys, lengths in kept or _live_runs(body, live_tags):
        ends = np.cumsum(lengths)
        part = cells[filled : filled + lengths.sum()]
        part[:, 0] = np.repeat(xs - (ends - lengths), lengths) + np.arange(len(part))
        part[:, 1] = np.repeat(ys, lengths)
        filled += len(part)
    return cells


def _live_runs(body: bytes, live_tags: bytes) -> Iterator[tuple[Integers, Integers, Integers]]:
    """The x, y and length of the live runs in each slice of the body."""
    is_live = np.isin(np.arange(256), list(live_tags))
    body = body.rstrip(b"0123456789")  # a count with no tag after it counts nothing
    start = x = y = 0
    while last_tag := _TAG.search(body, max(start, min(start + _SLICE, len(body) - 1))):
        tags, counts = _tokens(np.frombuffer(body, np.uint8, last_tag.end() - start, start))
        ends_row = tags == ord("$")
        row_ends = np.flatnonzero(ends_row)
        across = x + np.cumsum(np.where(ends_row, 0, counts))
        row_lengths = np.diff(row_ends, prepend=0, append=len(tags))
        rights = across - np.repeat(np.append(0, across[row_ends]), row_lengths)
        ys = np.repeat(y + np.append(0, np.cumsum(counts[row_ends])), row_lengths)
        check_extent(int(max(rights.max(), ys.max())))  # a sum that overflows passes the limit on its way
        live = np.flatnonzero(is_live[tags])
        yield rights[live] - counts[live], ys[live], counts[live]
        start, x, y = last_tag.end(), int(rights[-1]), int(ys[-1])


def _tokens(characters: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], Integers]:
    digits = characters - np.uint8(ord("0"))
    tag_places = np.flatnonzero(digits > 9)
    digit_counts = np.diff(tag_places, prepend=-1) - 1
    check_extent(10 ** min(int(digit_counts.max()) - 1, len(_POWERS_OF_TEN)))
    counts = np.zeros(len(tag_places), dtype=np.uint64)
    for power in range(digit_counts.max()):
        having = np.flatnonzero(digit_counts > power)
        counts[having] += digits[tag_places[having] - 1 - power] * np.uint64(10**power)
    check_extent(int(counts.max()))
    return characters[tag_places], np.maximum(counts, 1).astype(np.int64)  # Golly reads a count of 0 as 1


def encode_runs(cells: Cells) -> list[str]:
    """The lines of runs, closed by `!`, for sorted cells measured from their corner."""
    xs, ys = cells.T
    starts_run = np.ones(len(cells) + 1, dtype=np.bool_)
    starts_run[1:-1] = (xs[1:] != xs[:-1] + 1) | (ys[1:] != ys[:-1])
    edges = np.flatnonzero(starts_run)
    parts = []
    for first in range(0, len(edges) - 1, _SLICE):
        bounds = edges[first : first + _SLICE + 1]
        starts = bounds[:-1]
        before = np.take(cells, starts - 1, axis=0)
        if not first:
            before[0] = -1, 0
        rows = ys[starts] - before[:, 1]
        gaps = xs[starts] - np.where(rows, 0, before[:, 0] + 1)
        parts.append(_spell(np.column_stack((rows, gaps, np.diff(bounds)))))
    return re.findall(rf".{{0,{_LONGEST_LINE - 1}}}\D", "".join(parts) + "!")


def _spell(runs: Integers) -> str:
    """The text of (rows ended, dead cells, live cells) triples."""
    present = np.flatnonzero(runs)
    counts = runs.ravel()[present]
    digit_counts = np.where(counts == 1, 0, np.searchsorted(_POWERS_OF_TEN, counts, side="right"))
    tag_places = np.cumsum(digit_counts + 1) - 1
    characters = np.empty(tag_places[-1] + 1, dtype=np.uint8)
    characters[tag_places] = np.frombuffer(b"$bo", np.uint8)[present % 3]
    for power in range(digit_counts.max()):
        having = np.flatnonzero(digit_counts > power)
        characters[tag_places[having] - 1 - power] = counts[having] // 10**power % 10 + ord("0")
    return characters.tobytes().decode()
