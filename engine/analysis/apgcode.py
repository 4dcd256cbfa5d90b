"""Catagolue's name for a periodic object, such as xq4_153.

After the prefix comes the picture in strips five cells high: a character for each column, z between strips, and
short forms for empty columns. Of all phases and orientations the shortest spelling wins, and then the alphabet.
"""

import numpy as np
from numpy.typing import NDArray

from engine.analysis.kernels import Keys
from engine.analysis.stepper import Stepper, to_cells
from engine.geometry import ORIENTATIONS, Cells, orient

MAX_CELLS = 1_000_000  # in all phases together
MAX_SIDE = 10_000

_FEW_CELLS = 10_000  # for these, NumPy's calls take the time, so all orientations are measured together
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_GAPS = ["", "0", "w", "x", *(f"y{digit}" for digit in _DIGITS)]
_LONGEST_GAP = len(_GAPS) - 1
_GAP_LENGTHS = np.array([len(gap) for gap in _GAPS])


def apgcode(stepper: Stepper, keys: Keys, period: int, *, moves: bool) -> str | None:
    """None for an object so large that its code would be of no use."""
    phases, total = [], 0
    for phase in stepper.phases(keys, period):
        phases.append(phase)
        if (total := total + len(phase)) > MAX_CELLS:
            return None
    cells, sizes = to_cells(np.concatenate(phases)), np.array([len(phase) for phase in phases])
    if np.ptp(cells, axis=0).max() >= MAX_SIDE:
        return None
    views = (orient(cells, orientation) for orientation in ORIENTATIONS)
    if len(cells) <= _FEW_CELLS:
        spellings = [_shortest_spelling(np.concatenate(list(views)), np.tile(sizes, len(ORIENTATIONS)))]
    else:
        spellings = [_shortest_spelling(view, sizes) for view in views]
    prefix = f"xq{period}" if moves else f"xp{period}" if period > 1 else f"xs{len(keys)}"
    return f"{prefix}_{min(spellings, key=lambda spelling: (len(spelling), spelling))}"


def _shortest_spelling(cells: Cells, sizes: NDArray[np.int64]) -> str:
    """Measure every phase's spelling at once, and write out only the shortest."""
    corners = np.minimum.reduceat(cells, np.cumsum(sizes) - sizes)
    xs, ys = (cells - np.repeat(corners, sizes, axis=0)).T
    places = np.sort(np.repeat(np.arange(len(sizes)), sizes) << 43 | ys // 5 << 23 | xs << 3 | ys % 5)
    firsts = np.flatnonzero(np.diff(places >> 3, prepend=-1))
    columns = np.add.reduceat(1 << (places & 7), firsts)
    phases, strips, xs = places[firsts] >> 43, places[firsts] >> 23 & 0xFFFFF, places[firsts] >> 3 & 0xFFFFF

    starts_phase = np.diff(phases, prepend=-1) > 0
    breaks = np.where(starts_phase, 0, np.diff(strips, prepend=0))
    gaps = np.where(starts_phase | (breaks > 0), xs, np.diff(xs, prepend=0) - 1)
    full_gaps, gaps = np.divmod(gaps, _LONGEST_GAP)
    lengths = np.bincount(phases, weights=breaks + 2 * full_gaps + _GAP_LENGTHS[gaps] + 1)

    by_phase = np.split(np.column_stack((breaks, full_gaps, gaps, columns)), np.flatnonzero(starts_phase)[1:])
    return min(
        "".join("z" * z + _GAPS[-1] * full + _GAPS[gap] + _DIGITS[column] for z, full, gap, column in rows.tolist())
        for rows in (by_phase[phase] for phase in np.flatnonzero(lengths == lengths.min()))
    )
