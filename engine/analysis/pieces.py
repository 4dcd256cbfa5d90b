"""Cutting a pattern, as it stands, into pieces: the smallest things in it that are separate from all the rest.

Cells that share a neighbour are one cluster. A cluster is one piece, except that whatever in it would go on repeating
untouched, as each block of a bi-block does, is a piece of its own. So a piece depends on nothing but its cluster, and
an object is cut in the same way wherever it stands clear. All pieces are handled at once, in arrays.

Keys and shapes are stored, so a change to either, or to the cutting, needs a migration that outdates all patterns.
"""

import hashlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.analysis import kernels
from engine.analysis.fingerprints import symmetries
from engine.analysis.identity import unmarked
from engine.analysis.kernels import ROW, Keys
from engine.analysis.stepper import MAX_POPULATION, MAX_SIDE, is_sparse, table_of, to_cells, to_keys
from engine.errors import PatternTooLarge
from engine.geometry import ORIENTATIONS, Cells, orient
from engine.pattern import Pattern
from engine.planes import States
from engine.rule import Rule

PIECE = np.dtype(
    [
        ("key", "<i8"),  # stands for its rule and its cells in any orientation
        ("shape", "<i8"),  # stands for its rule and its cells as they lie
        ("x", "<i4"),
        ("y", "<i4"),
        ("width", "<i4"),
        ("height", "<i4"),
        ("population", "<i4"),
    ]
)
Pieces = NDArray[Any]
Labels = NDArray[np.int64]
"""For each cell, the number of its group. The numbers have no gaps."""

ANY_NEIGHBOUR = (np.arange(512) > 0).astype(np.uint8)
_SPAN = 4  # generations, in which still lifes, most oscillators and gliders come back


class Cut(NamedTuple):
    """Cells, and the pieces that they make."""

    cells: Cells
    labels: Labels
    rule: Rule
    turned: Pieces  # a row of them for each orientation about 0,0 that the rule ignores

    @property
    def pieces(self) -> Pieces:
        """As they lie."""
        return np.asarray(self.turned[0])

    def cells_of(self, key: int) -> Keys:
        """Those of the first piece that has the key."""
        return to_keys(self.cells[self.labels == np.argmax(self.pieces["key"] == key)])


def cut_up(pattern: Pattern) -> Cut:
    """Measured from the pattern's corner."""
    return cut_cells(*live_cells(pattern))


def cut_cells(cells: Cells, states: States, rule: Rule) -> Cut:
    """The cells are in order of y and then x."""
    labels = _labels(cells, rule)
    return Cut(cells, labels, rule, _turned(cells, states, labels, rule))


def live_cells(pattern: Pattern) -> tuple[Cells, States, Rule]:
    """Without the marks that cannot affect them."""
    if pattern.population > MAX_POPULATION or max(pattern.width, pattern.height) > MAX_SIDE:
        raise PatternTooLarge(f"Parts are looked for in up to {MAX_POPULATION:,} cells, at most 2^30 across.")
    plain = unmarked(pattern)
    return plain.cells() + np.array((0, 0) if plain is pattern else (plain.x, plain.y)), plain.states(), plain.rule


def _labels(cells: Cells, rule: Rule) -> Labels:
    keys = to_keys(cells)
    clusters = _run(keys, ANY_NEIGHBOUR, 1)[0]
    if not len(keys) or not is_sparse(rule):
        return clusters
    # Groups are united in reading order, which can affect the outcome. So each cluster runs in one orientation, however
    # it lies, and in a band of rows of its own.
    views = [orient(cells, turn) for turn in ORIENTATIONS]
    turns = np.argmin([_sums(view, 1, clusters, clusters.max() + 1) for view in views], axis=0)
    upright = np.choose(turns[clusters, None], views)
    tops, bottoms = _extremes(upright[:, 1], clusters)
    keys = to_keys(upright) + (np.cumsum(bottoms - tops + 2 * _SPAN + 3) - bottoms)[clusters] * ROW
    order = np.argsort(keys)
    groups, generations = _run(keys[order], table_of(rule), _SPAN)
    first, *later = (_sums(to_cells(now), 1, labels, groups.max() + 1) for now, labels in generations)
    repeats = (first == np.array(later)).any(axis=0)
    labels = np.empty_like(clusters)
    labels[order] = np.where(repeats[groups], -1 - groups, clusters[order])
    return np.unique(labels, return_inverse=True)[1]


def _turned(cells: Cells, states: States, labels: Labels, rule: Rule) -> Pieces:
    count = labels.max(initial=-1) + 1
    turns = list(symmetries(rule))
    pieces = np.zeros((len(turns), count), PIECE)
    for row, turn in zip(pieces, turns, strict=True):
        turned = orient(cells, turn)
        (row["x"], right), (row["y"], bottom) = (_extremes(axis, labels) for axis in turned.T)
        row["width"], row["height"] = right - row["x"] + 1, bottom - row["y"] + 1
        row["shape"] = _sums(turned, states, labels, count)
    pieces["shape"] ^= int.from_bytes(hashlib.sha256(rule.key.encode()).digest()[:8], "little", signed=True)
    pieces["key"], pieces["population"] = pieces["shape"].min(axis=0), np.bincount(labels)
    return pieces


def _run(keys: Keys, table: kernels.Table, generations: int) -> tuple[Labels, list[tuple[Keys, Labels]]]:
    """The groups that do not affect one another in that time, and every generation with the groups of its cells."""
    parents = np.arange(len(keys))
    history = [(keys, parents.copy())]
    for _ in range(generations):
        keys, groups = history[-1]
        history.append(kernels.step_groups(keys, groups, parents, table))
    while ((grandparents := parents[parents]) != parents).any():
        parents = grandparents
    labels = np.unique(parents, return_inverse=True)[1]
    return labels, [(keys, labels[groups]) for keys, groups in history]


def _extremes(values: NDArray[np.int64], labels: Labels) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    count = labels.max(initial=-1) + 1
    least, greatest = np.full(count, 1 << 62), np.full(count, -1 << 62)
    np.minimum.at(least, labels, values)
    np.maximum.at(greatest, labels, values)
    return least, greatest


def _sums(cells: Cells, states: States | int, labels: Labels, count: int) -> NDArray[np.int64]:
    """A 64-bit hash of each group, wherever it lies."""
    keys = to_keys(cells)
    mixed: NDArray[Any] = (keys - _extremes(keys, labels)[0][labels]) * 0x2545F4914F6CDD1D + states
    for factor in (0x5851F42D4C957F2D, 0x14057B7EF767814F, 0x5851F42D4C957F2D):
        mixed = (mixed ^ mixed >> 31 & 0x1FFFFFFFF) * factor
    sums = np.zeros(count, np.int64)
    np.add.at(sums, labels, mixed ^ mixed >> 32 & 0xFFFFFFFF)
    return sums
