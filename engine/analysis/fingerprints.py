"""A short name for a pattern's rule and cells, the same wherever they lie and however the rule lets them be turned.

Fingerprints are stored and compared across releases, so the way they are worked out must never change.
"""

import hashlib
from collections.abc import Sequence
from math import inf

import numpy as np
from numpy.typing import NDArray

from engine.analysis.objects import Cycle
from engine.analysis.stepper import to_cells
from engine.bodies import Body, Tree
from engine.geometry import MIRROR_LEFT_RIGHT, MIRROR_TOP_BOTTOM, ORIENTATIONS, SWAP_AXES, orient_rows
from engine.limits import MAX_COORDINATE
from engine.pattern import Pattern
from engine.quadtree import LEAF_SIDE
from engine.rule import Rule
from engine.rule.generations import Generations
from engine.rule.two_state import TwoState
from engine.universe import Universe

_MOST_CELLS_LISTED = 500_000
_PRIME = 2**31 - 1
_BASES = ((1_103_515_245, 742_938_285), (950_706_376, 1_226_874_159), (1_343_714_438, 630_360_016))


def fingerprint(pattern: Pattern) -> str:
    """32 hexadecimal digits."""
    turns = symmetries(pattern.rule)
    if pattern.population <= _MOST_CELLS_LISTED and max(pattern.width, pattern.height) <= MAX_COORDINATE:
        views = (_listing(pattern.body.oriented(orientation)) for orientation in turns)
    else:
        tree = pattern.body.tree()
        views = (str([_polynomial(tree, *bases, turn) for bases in _BASES]).encode() for turn in turns)
    return min(hashlib.sha256(f"{pattern.rule.key}\n".encode() + view).hexdigest()[:32] for view in views)


def symmetries(rule: Rule) -> Sequence[int]:
    """The orientations in which a pattern is known to do the same."""
    if rule.is_isotropic:
        return ORIENTATIONS
    if not isinstance(rule, TwoState | Generations):
        return [0]
    table, cells = np.frombuffer(rule.table, np.uint8).reshape([2] * 9), np.arange(9).reshape(3, 3)
    return [turn for turn in ORIENTATIONS if np.array_equal(table, table.transpose(orient_rows(cells, turn).ravel()))]


def _listing(body: Body) -> bytes:
    return body.cells().astype("<i8").tobytes() + (body.states().tobytes() if body.top_state > 1 else b"")


def _polynomial(tree: Tree, a: int, b: int, orientation: int) -> int:
    """The sum of state * a^x * b^y over the turned cells, modulo a prime. A node's follows from its children's."""
    a, b = (b, a) if orientation & SWAP_AXES else (a, b)
    a, x = (pow(a, -1, _PRIME), tree.box.right - 1) if orientation & MIRROR_LEFT_RIGHT else (a, tree.box.x)
    b, y = (pow(b, -1, _PRIME), tree.box.bottom - 1) if orientation & MIRROR_TOP_BOTTOM else (b, tree.box.y)

    def weight(x: int, y: int) -> int:
        return pow(a, x, _PRIME) * pow(b, y, _PRIME) % _PRIME

    def weighed(sums: NDArray[np.int64], places: list[tuple[int, int]]) -> NDArray[np.int64]:
        return np.asarray((sums * [weight(*place) for place in places] % _PRIME).sum(axis=1) % _PRIME)

    by_row = np.zeros(1, dtype=np.int64)
    for column in range(LEAF_SIDE):
        by_row = np.append(by_row, (by_row + weight(column, 0)) % _PRIME)
    occupied, *digits = tree.nodes.planes.swapaxes(0, 1)
    rows = sum((by_row[plane] << digit for digit, plane in enumerate(digits)), by_row[occupied]) % _PRIME
    sums = weighed(rows, [(0, row) for row in range(LEAF_SIDE)])
    for level, layer in enumerate(tree.nodes.layers):
        half = LEAF_SIDE << level
        sums = weighed(sums[layer], [(0, 0), (half, 0), (0, half), (half, half)])
    return int(sums[tree.nodes.root]) * weight(-x, -y) % _PRIME


def cycle_fingerprint(cycle: Cycle, populations: NDArray[np.int64]) -> str:
    """The same for every phase too: the least fingerprint among the phases that have the fewest cells."""
    keys, fingerprints = cycle.keys, []
    for wait in np.diff(np.flatnonzero(populations == populations.min()), prepend=0).tolist():
        keys, _ = cycle.stepper.run(keys, wait)
        fingerprints.append(fingerprint(Pattern.from_cells(to_cells(keys), cycle.stepper.rule)))
    return min(fingerprints)


def period_fingerprint(board: Universe, period: int) -> str:
    """The same for a board under any rule, which is run for its period.

    A circuit has as many cells in every phase, so the phases are also ranked by how their states are spread out.
    """
    board.advance(-board.generation % board.beat)
    least = (inf, 0)
    phases: list[Pattern] = []
    for _ in range(0, period, board.beat):
        if board.population <= least[0]:
            phase = board.extract()
            if (rank := (phase.population, _spread(phase))) < least:
                least, phases = rank, []
            phases += [phase] * (rank == least)
        board.advance(board.beat)
    return min(map(fingerprint, phases))


def _spread(pattern: Pattern) -> int:
    """A sum that no turn changes: of each state times a power of its distance from the middle, wrapped at 64 bits."""
    offsets = 2 * pattern.cells() - np.array((pattern.width - 1, pattern.height - 1))
    return int((((offsets**2).sum(axis=1) + 1) ** 3 * pattern.states()).sum())
