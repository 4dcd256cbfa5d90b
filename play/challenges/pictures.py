"""Which part of a challenge's board to look at, and its small picture on a card or on the wall."""

from functools import reduce
from typing import Any

import msgspec
import numpy as np

from engine import Box
from engine.geometry import as_cells
from engine.planes import plane_count, to_planes
from play.challenges.terms import Terms

MARGIN = 2
OPEN_SPACE = Box(0, 0, 16, 12)  # where there is nothing to frame
MOST_SEEN = 160  # cells across, since a small picture has about as many pixels


def view_of(terms: Terms, cells: Box | None = None) -> Box:
    """Around the area, the start and the target or, if that is too much, as near to the area as it can be."""
    cells = cells or terms.pattern.box
    first = terms.area.box if terms.area else cells.grown(4 * MARGIN) if cells.area else OPEN_SPACE
    whole = reduce(Box.union, [box for box in (first, cells, terms.goal.target) if box and box.area]).grown(MARGIN)
    x = max(whole.x, min(first.x + (first.width - MOST_SEEN) // 2, whole.right - MOST_SEEN))
    y = max(whole.y, min(first.y + (first.height - MOST_SEEN) // 2, whole.bottom - MOST_SEEN))
    return Box(x, y, min(whole.width, MOST_SEEN), min(whole.height, MOST_SEEN))


def widened(view: Box) -> Box:
    """To the shape of a card, in which cells would otherwise seem to vanish short of the edge."""
    width, height = max(view.width, view.height * 4 // 3), max(view.height, view.width * 3 // 4)
    return Box(view.x - (width - view.width) // 2, view.y - (height - view.height) // 2, width, height)


def picture(view: Box, planes: bytes) -> dict[str, Any]:
    return {"view": view._asdict(), "planes": msgspec.to_builtins(planes)}


def picture_of_start(terms: Terms) -> dict[str, Any]:
    """With what it takes to draw any of the challenge's pictures. It needs no board, and so no kernel."""
    pattern, view = terms.pattern, widened(view_of(terms))
    cells = pattern.cells() + as_cells((pattern.x - view.x, pattern.y - view.y))
    seen = view._replace(x=0, y=0).contains(cells)
    rows = np.zeros((view.height, view.width + -view.width % 32), np.uint8)
    rows[cells[seen, 1], cells[seen, 0]] = pattern.states()[seen]
    planes = np.packbits(list(to_planes(rows, plane_count(pattern.rule.states))), axis=2, bitorder="little")
    looks = {"colours": pattern.rule.colours, "neighbourhood": pattern.rule.neighbourhood}
    return {**picture(view, planes.tobytes()), **looks}
