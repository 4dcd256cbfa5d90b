"""Finding an object, in any orientation or phase, where it stands as something separate in other patterns.

A form is one phase in one orientation, as pieces. A copy is where all the pieces of a form lie as they do in it.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.analysis.identity import Identity, identify
from engine.analysis.objects import Cycle
from engine.analysis.pieces import PIECE, Cut, Pieces, cut_cells, cut_up, live_cells
from engine.analysis.stepper import Stepper, is_sparse, to_cells, to_keys, to_pair
from engine.errors import LifeError, PatternTooLarge, UnsupportedRule
from engine.evolution import universe_for
from engine.geometry import Box, Cells
from engine.pattern import Pattern
from engine.planes import States

FORM = np.dtype([*PIECE.descr, ("form", "<i4")])
Forms = NDArray[Any]
"""The pieces of all forms, in order of form, which counts from 0. Each is measured from the corner of its form."""

PLACE = np.dtype([("shape", "<i8"), ("x", "<i4"), ("y", "<i4")])
Places = NDArray[Any]
"""All that a search needs of the pieces of a pattern."""

MAX_CELLS, MAX_SIDE = 20_000, 100_000  # of what is looked for
MAX_PHASES, MAX_CELLS_IN_PHASES = 1024, 300_000

_SOURCES = ("gun", "puffer")
_SECONDS = 2  # for finding the period of what is looked for
_LONGEST_PRODUCT_PERIOD = 12
_MARGIN = 8  # cells beyond a copy that may belong to a cluster of it
_STEPS = np.array([0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x14057B7EF767814F])  # of a code, by x, y and pattern


def forms_of(part: Pattern, identity: Identity | None = None) -> Forms:
    """What never repeats has only the phase that is given. A gun or a puffer is taken without what it has made."""
    if part.population > MAX_CELLS or max(part.width, part.height) > MAX_SIDE:
        raise PatternTooLarge(f"A part may have up to {MAX_CELLS:,} cells, at most {MAX_SIDE:,} across.")
    cells, states, rule = live_cells(part.joined())
    if not len(cells):
        raise LifeError("There are no live cells to look for.", code="invalid")
    part = Pattern.from_cells(cells, rule, states=states, generation=part.generation)
    with suppress(UnsupportedRule):
        identity = identity or identify(part, seconds=_SECONDS)

    # The phases are cut together, each in a band of rows of its own.
    phases = list(_phases(part, identity.period or 1 if identity else 1))
    pitch = max(Box.around(cells).height for cells, _ in phases) + 3
    cells = np.concatenate([each - each.min(axis=0) + (0, pitch * number) for number, (each, _) in enumerate(phases)])
    cut = cut_cells(cells, np.concatenate([states for _, states in phases]), rule)
    pieces = cut.turned[:, ~_are_products(cut, identity)] if identity and identity.kind in _SOURCES else cut.turned

    forms = np.zeros(pieces.shape, FORM)
    forms[list(PIECE.names or ())] = pieces
    forms["form"] = pieces[0]["y"] // pitch * len(pieces) + np.arange(len(pieces))[:, None]
    forms = forms.ravel()[np.argsort(forms["form"].ravel(), kind="stable")]
    starts = _starts(forms)
    sizes = np.diff(starts, append=len(forms))
    for axis in "xy":
        forms[axis] -= np.repeat(np.minimum.reduceat(forms[axis], starts), sizes)
    # A symmetric object has the same form several times.
    codes = _codes(forms)
    distinct = np.unique(np.add.reduceat(codes * (codes >> 29), starts), return_index=True)[1]
    forms = forms[np.isin(forms["form"], forms["form"][starts[distinct]])]
    forms["form"] = np.unique(forms["form"], return_inverse=True)[1]
    return forms


def _phases(part: Pattern, period: int) -> Iterator[tuple[Cells, States]]:
    count = min(period, MAX_PHASES, MAX_CELLS_IN_PHASES // part.population)
    if count == 1:
        yield part.cells(), part.states()
    elif is_sparse(part.rule):
        for keys in Stepper(part.rule, inf).phases(to_keys(part.cells()), count):
            yield to_cells(keys), np.ones(len(keys), np.uint8)
    else:
        board = universe_for(part)
        for _ in range(count):
            yield (phase := board.extract()).cells(), phase.states()
            board.advance(1)


def _are_products(cut: Cut, source: Identity) -> NDArray[np.bool_]:
    """Which of the pieces are objects that do not keep up with the gun or the puffer."""
    stepper, keys = Stepper(cut.rule, inf), cut.pieces["key"]

    def is_product(key: int) -> bool:
        if not (cycle := Cycle.find(stepper, cut.cells_of(key), _LONGEST_PRODUCT_PERIOD)):
            return False
        moves = sorted((abs(move) * (source.period or 0) for move in to_pair(cycle.drift)), reverse=True)
        return moves != [(source.dx or 0) * cycle.period, (source.dy or 0) * cycle.period]

    return np.isin(keys, np.array(list(filter(is_product, np.unique(keys))), np.int64))


def anchors_of(forms: Forms) -> list[int]:
    """Keys of which any pattern with a copy has one: that of each form's largest piece, the likeliest to be rare."""
    ranked = forms[np.lexsort((forms["key"], -forms["population"], forms["form"]))]
    return sorted(set(ranked["key"][_starts(ranked)].tolist()))


def places_of(pieces: Pieces) -> Places:
    return pieces[list(PLACE.names or ())].astype(PLACE)


def match(forms: Forms, places: Places, owners: NDArray[np.int64] | int = 0) -> NDArray[np.int64]:
    """Rows of owner, x, y, width and height, in reading order. The places may lie in many patterns, their owners."""
    owners = np.broadcast_to(owners, len(places))
    numbers, at, xs, ys = _copies(forms, places, _codes(places) + owners * _STEPS[2])
    widths, heights = _sizes(forms)[:, numbers]
    found = np.column_stack((owners[at], xs, ys, widths, heights))[np.lexsort((heights, widths, xs, ys, owners[at]))]
    return found[np.diff(found, axis=0, prepend=-1).any(axis=1)]


def take_copies(forms: Forms, pieces: Pieces) -> tuple[int, Pieces]:
    """How many copies there are that share no piece, and the pieces that are left."""
    codes, count, taken = _codes(pieces), 0, set[int]()
    numbers, _, xs, ys = _copies(forms, pieces, codes)
    each_form = np.split(_codes(forms), _starts(forms)[1:])
    copies = (each_form[number] + move for number, move in zip(numbers, xs * _STEPS[0] + ys * _STEPS[1], strict=True))
    for copy in sorted(copies, key=len, reverse=True):
        if taken.isdisjoint(copy.tolist()):
            taken.update(copy.tolist())
            count += 1
    return count, pieces[~np.isin(codes, list(taken))]


def _copies(forms: Forms, places: Places, codes: NDArray[np.int64]) -> NDArray[np.int64]:
    """Four rows: the number of each copy's form, the index of one of its places, and the x and y of its corner.

    Each form is tried wherever its rarest piece lies, and then by its other pieces from rare to common.
    """
    by_shape = np.argsort(places["shape"], kind="stable")
    firsts, ends = (np.searchsorted(places["shape"][by_shape], forms["shape"], side) for side in ("left", "right"))
    order = np.lexsort((ends - firsts, forms["form"]))
    forms, starts, sizes = forms[order], _starts(forms), np.bincount(forms["form"])
    firsts, ends = firsts[order][starts], ends[order][starts]
    numbers = np.repeat(np.arange(len(starts)), ends - firsts)
    at = by_shape[np.arange(len(numbers)) + (ends - np.cumsum(ends - firsts))[numbers]]

    wanted, present = _codes(forms), np.sort(codes)
    bits = len(codes).bit_length() + 4
    is_used = np.zeros(1 << bits, np.bool_)  # by a code's first bits, which rules out most before the slower search
    is_used[codes >> 64 - bits] = True
    for rank in range(1, sizes.max()):
        if not len(numbers):
            break
        start = starts[numbers]
        sought = codes[at] - wanted[start] + wanted[start + np.minimum(rank, sizes[numbers] - 1)]
        kept = np.flatnonzero(is_used[sought >> 64 - bits])
        kept = kept[present[np.searchsorted(present, sought[kept]) % len(present)] == sought[kept]]
        numbers, at = numbers[kept], at[kept]
    return np.array([numbers, at, *(places[axis][at] - forms[axis][starts[numbers]] for axis in "xy")])


def _codes(places: Places) -> NDArray[np.int64]:
    """A piece in its place as one number, to which a move only adds. So a form is checked by looking up a few sums."""
    return np.asarray(places["shape"] + places["x"] * _STEPS[0] + places["y"] * _STEPS[1])


def _starts(forms: Forms) -> NDArray[np.intp]:
    return np.flatnonzero(np.diff(forms["form"], prepend=-1))


def _sizes(forms: Forms) -> NDArray[np.int64]:
    """Two rows: the width and the height of each form."""
    ends = (forms["x"] + forms["width"], forms["y"] + forms["height"])
    return np.asarray(np.maximum.reduceat(np.array(ends, np.int64), _starts(forms), axis=1))


def find_copies(part: Pattern, whole: Pattern, torus: Box | None = None) -> NDArray[np.int64]:
    """Rows of x, y, width and height, from the corner of the whole. A copy may hang over the far edges of a torus."""
    forms = forms_of(part)
    if not torus or not whole.population:
        return match(forms, places_of(cut_up(whole).pieces))[:, 1:]
    torus, (cells, states, rule) = torus.moved(-whole.x, -whole.y), live_cells(whole)
    near = torus.grown(int(_sizes(forms).max()) + _MARGIN)
    tiles = [cells + move for move in np.array(list(product((-1, 0, 1), repeat=2))) * (torus.width, torus.height)]
    kept = [near.contains(tile) for tile in tiles]
    cells = np.concatenate([tile[inside] for tile, inside in zip(tiles, kept, strict=True)])
    tiled = Pattern.from_cells(cells, rule, states=np.concatenate([states[inside] for inside in kept]))
    found = match(forms, places_of(cut_up(tiled).pieces))[:, 1:] + np.array((tiled.x, tiled.y, 0, 0))
    return np.asarray(found[torus.contains(found[:, :2])])
