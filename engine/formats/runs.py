"""The runs of an RLE file, such as `bo$2bo$3o`, to cells and back, a slice of array operations at a time."""

import re
from collections.abc import Iterable, Iterator
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.bodies import MOST_LISTED, Body, CellList, body_of, is_dense
from engine.formats.options import Options
from engine.geometry import Box
from engine.limits import check_cell_count, check_extent
from engine.planes import States

Integers = NDArray[np.int64]
Characters = NDArray[np.uint8]

_SLICE = 1 << 16  # keeps the temporary arrays in the cache, and their memory apart from the size of the file
_LONGEST_KEPT = 1 << 22  # longer runs are parsed twice, since their arrays would take 25 times their size
_POWERS_OF_TEN = 10 ** np.arange(19, dtype=np.int64)
_LONGEST_LINE = 70
_LETTERS = ascii_uppercase[:24]


def state_tags(prefixes: str) -> list[str]:
    """A dot, the 24 letters, and then those again behind each prefix."""
    return [".", *(prefix + letter for prefix in ["", *prefixes] for letter in _LETTERS)][:256]


class Alphabet:
    """The tags of states, in order."""

    def __init__(self, tags: list[str], also_read: dict[str, int] | None = None) -> None:
        self.tags = tags
        self.has_states = len(tags) > 2
        prefixes = sorted({tag[0] for tag in tags if len(tag) > 1})
        self.first_prefix = ord(prefixes[0]) if prefixes else None  # every other character of the runs is below it
        self.tag_end = f"[^0-9{''.join(prefixes)}]"
        self.states = np.zeros(256, np.uint8)  # by the letter
        for tag, state in ({tag: state for state, tag in enumerate(tags) if len(tag) == 1} | (also_read or {})).items():
            self.states[ord(tag)] = state
        spelled = "".join(tag.rjust(2, "\0") for tag in [*tags, "$"])
        self.prefixes, self.letters = np.frombuffer(spelled.encode(), np.uint8).reshape(-1, 2).T  # by state, then "$"


TWO_STATES = Alphabet(["b", "o"], also_read=dict.fromkeys("OxyzACE", 1))
MANY_STATES = Alphabet(state_tags("pqrstuvwxy"), also_read={"o": 1})


class Runs(NamedTuple):
    """Of cells that are not in state 0."""

    xs: Integers
    ys: Integers
    lengths: Integers
    states: States


def decode_runs(text: bytes, alphabet: Alphabet, options: Options) -> tuple[Body, Box]:
    """The cells of runs that hold no spaces, and their box. They are counted before memory is set aside for them."""
    kept = list(_parse(text, alphabet)) if len(text) <= _LONGEST_KEPT else None
    population = width = height = 0
    for xs, ys, lengths, _ in kept or _parse(text, alphabet):
        check_cell_count(int(lengths.max(initial=0)))  # so that the sum cannot overflow
        population += int(lengths.sum())
        check_cell_count(population)
        options.check_population(population)
        width, height = int((xs + lengths).max(initial=width)), int(ys[-1:].max(initial=height - 1)) + 1
    slices = kept or _parse(text, alphabet)
    if population > MOST_LISTED and is_dense(width * height, population):
        return body_of(_as_array(slices, width, height))
    return _as_list(slices, population, has_states=alphabet.has_states)


def _as_list(slices: Iterable[Runs], population: int, *, has_states: bool) -> tuple[Body, Box]:
    cells, states = np.empty((population, 2), dtype=np.int64), np.empty(population, np.uint8) if has_states else None
    filled = 0
    for xs, ys, lengths, run_states in slices:
        ends = np.cumsum(lengths)
        part = cells[filled : filled + lengths.sum()]
        part[:, 0] = np.repeat(xs - (ends - lengths), lengths) + np.arange(len(part))
        part[:, 1] = np.repeat(ys, lengths)
        if states is not None:
            states[filled : filled + len(part)] = np.repeat(run_states, lengths)
        filled += len(part)
    return CellList(cells, states), Box.around(cells)


def _as_array(slices: Iterable[Runs], width: int, height: int) -> States:
    steps = np.zeros(width * height + 1, np.uint8)  # from each cell to the next, modulo 256
    for xs, ys, lengths, states in slices:
        steps[ys * width + xs] += states
        steps[ys * width + xs + lengths] -= states
    return np.cumsum(steps, out=steps)[:-1].reshape(height, width)


def _parse(text: bytes, alphabet: Alphabet) -> Iterator[Runs]:
    text, tag_end = text.rstrip(b"0123456789"), re.compile(alphabet.tag_end.encode())  # a last count counts nothing
    start = x = y = 0
    while last_tag := tag_end.search(text, max(start, min(start + _SLICE, len(text) - 1))):
        ends_row, states, counts = _tokens(np.frombuffer(text, np.uint8, last_tag.end() - start, start), alphabet)
        row_ends = np.flatnonzero(ends_row)
        across = x + np.cumsum(np.where(ends_row, 0, counts))
        row_lengths = np.diff(row_ends, prepend=0, append=len(states))
        rights = across - np.repeat(np.append(0, across[row_ends]), row_lengths)
        ys = np.repeat(y + np.append(0, np.cumsum(counts[row_ends])), row_lengths)
        check_extent(int(max(rights.max(), ys.max())))  # a sum that overflows passes the limit on its way
        live = np.flatnonzero(states != 0)
        yield Runs(rights[live] - counts[live], ys[live], counts[live], states[live])
        start, x, y = last_tag.end(), int(rights[-1]), int(ys[-1])


def _tokens(characters: Characters, alphabet: Alphabet) -> tuple[NDArray[np.bool_], States, Integers]:
    """For each token: whether it ends a row, its state, and its count."""
    states = alphabet.states.take(characters)
    if alphabet.first_prefix and (are_prefixes := characters >= alphabet.first_prefix).any():
        states[1:] += (
            (characters[:-1] - np.uint8(alphabet.first_prefix - 1)) * are_prefixes[:-1] * np.uint8(len(_LETTERS))
        )
        characters, states = characters[~are_prefixes], states[~are_prefixes]
    digits = characters - np.uint8(ord("0"))
    tag_places = np.flatnonzero(digits > 9)
    digit_counts = np.diff(tag_places, prepend=-1) - 1
    check_extent(10 ** min(int(digit_counts.max()) - 1, len(_POWERS_OF_TEN)))
    counts = np.zeros(len(tag_places), dtype=np.uint64)
    for power in range(digit_counts.max()):
        having = np.flatnonzero(digit_counts > power)
        counts[having] += digits[tag_places[having] - 1 - power] * np.uint64(10**power)
    check_extent(int(counts.max()))
    ends_row = characters[tag_places] == ord("$")
    return ends_row, states[tag_places], np.maximum(counts, 1).astype(np.int64)  # Golly reads a count of 0 as 1


def encode_runs(body: Body, alphabet: Alphabet) -> list[str]:
    """The lines of runs, closed by `!`."""
    cells, states = body.cells(), body.states()
    xs, ys = cells.T
    starts_run = np.ones(len(cells) + 1, dtype=np.bool_)
    starts_run[1:-1] = (xs[1:] != xs[:-1] + 1) | (ys[1:] != ys[:-1]) | (states[1:] != states[:-1])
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
        tags = np.column_stack(np.broadcast_arrays(np.int16(-1), 0, states[starts]))
        parts.append(_spell(np.column_stack((rows, gaps, np.diff(bounds))).ravel(), tags.ravel(), alphabet))
    return re.findall(rf".{{0,{_LONGEST_LINE - 1}}}{alphabet.tag_end}", "".join(parts) + "!")


def _spell(counts: Integers, tags: Integers, alphabet: Alphabet) -> str:
    """The text of tokens, whose tags are states, or -1 for the end of a row. Those with a count of 0 are left out."""
    present = np.flatnonzero(counts)
    counts, prefixes, letters = counts[present], alphabet.prefixes[tags[present]], alphabet.letters[tags[present]]
    digit_counts = np.where(counts == 1, 0, np.searchsorted(_POWERS_OF_TEN, counts, side="right"))
    letter_places = np.cumsum(digit_counts + (prefixes > 0) + 1) - 1
    tag_places = letter_places - (prefixes > 0)
    characters = np.empty(letter_places[-1] + 1, dtype=np.uint8)
    characters[tag_places] = prefixes
    characters[letter_places] = letters
    for power in range(digit_counts.max()):
        having = np.flatnonzero(digit_counts > power)
        characters[tag_places[having] - 1 - power] = counts[having] // 10**power % 10 + ord("0")
    return characters.tobytes().decode()
