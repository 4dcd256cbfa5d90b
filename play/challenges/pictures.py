"""The small picture of a board, on a challenge's card and on the wall: a view, and the cells in it as RLE."""

from dataclasses import replace
from functools import reduce
from typing import Any

from engine import Box, Pattern, write_pattern
from engine.geometry import as_cells
from play.challenges import limits
from play.challenges.terms import Terms

MARGIN = 2
OPEN_SPACE = Box(0, 0, 16, 12)  # where there is nothing to frame


def view_of(terms: Terms, *more: Box) -> Box:
    """Around all that matters or, if that is too much, around the place to draw."""
    area = terms.area.box if terms.area else None
    boxes = [box for box in (area, *more, terms.pattern.box, terms.goal.target) if box and box.area]
    if not terms.area:
        boxes.append(OPEN_SPACE if not boxes else boxes[0].grown(4 * MARGIN))
    first, whole, side = boxes[0], reduce(Box.union, boxes).grown(MARGIN), limits.MAX_VIEW_SIDE
    x = max(whole.x, min(first.x + (first.width - side) // 2, whole.right - side))
    y = max(whole.y, min(first.y + (first.height - side) // 2, whole.bottom - side))
    return Box(x, y, min(whole.width, side), min(whole.height, side))


def widened(view: Box) -> Box:
    """To the shape of a card, in which cells would otherwise seem to vanish short of the edge."""
    width, height = max(view.width, view.height * 4 // 3), max(view.height, view.width * 3 // 4)
    return Box(view.x - (width - view.width) // 2, view.y - (height - view.height) // 2, width, height)


def picture_of(pattern: Pattern, view: Box) -> dict[str, Any]:
    cells = pattern.cells() + as_cells((pattern.x, pattern.y))
    seen = view.contains(cells)
    part = Pattern.from_cells(cells[seen], pattern.rule, states=pattern.states()[seen])
    runs = write_pattern(replace(part, x=0, y=0)).partition("\n")[2].partition("!")[0]  # with no header and no table
    return {"view": view._asdict(), "x": part.x, "y": part.y, "rle": f"{runs}!"}
