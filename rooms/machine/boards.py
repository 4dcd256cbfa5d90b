"""Making boards, and moving cells between boards of different shapes."""

from typing import NamedTuple

import numpy as np

from common.errors import Refusal
from engine import Box, Grid, InfinitePlane, Pattern, Rule, Universe
from engine.errors import DoesNotFit
from engine.geometry import Cells
from engine.limits import MAX_GRID_SIDE
from engine.space import Topology

DEFAULT_SIDE = 256
DEFAULT_VIEW = Box(-DEFAULT_SIDE // 2, -DEFAULT_SIDE // 2, DEFAULT_SIDE, DEFAULT_SIDE)


class Shape(NamedTuple):
    """All there is to a board but its cells and generation."""

    rule: Rule
    topology: Topology
    width: int | None = None
    height: int | None = None

    @classmethod
    def of(cls, board: Universe) -> "Shape":
        if isinstance(board, Grid):
            return cls(board.rule, board.topology, board.width, board.height)
        return cls(board.rule, board.topology)

    def empty_board(self) -> Universe:
        if self.topology == "infinite":
            return InfinitePlane(self.rule)
        return Grid(self.width or DEFAULT_SIDE, self.height or DEFAULT_SIDE, self.rule, self.topology)


def whole(grid: Grid) -> Box:
    return Box(0, 0, grid.width, grid.height)


def check_fit(board: Universe, box: Box) -> None:
    """Refuse a box that would be cropped, or on a torus would overlap itself."""
    if not isinstance(board, Grid) or not box.width:
        return
    if board.topology == "torus":
        width, height = max(board.width, box.width), max(board.height, box.height)
    else:
        width, height = max(board.width, box.right) - min(0, box.x), max(board.height, box.bottom) - min(0, box.y)
    if (width, height) != (board.width, board.height):
        detail = (
            f"That needs a board of {width:,} x {height:,} cells, and this one is {board.width:,} x {board.height:,}."
        )
        if board.topology != "torus" and min(box.x, box.y) < 0:
            detail = "That lies above or left of 0,0, where the board begins. Move it right or down."
        raise DoesNotFit(detail, width=width, height=height)


def onto(board: Universe, cells: Cells) -> Cells:
    """The cells as the board numbers them: wrapped on a torus, refused beyond a dead edge."""
    if isinstance(board, Grid) and board.topology == "torus":
        wrapped: Cells = cells % np.array((board.width, board.height))
        return wrapped
    check_fit(board, Box.around(cells))
    return cells


def pieces(board: Universe, box: Box) -> list[Box]:
    """The box, cut where it crosses a torus's seams."""
    if not isinstance(board, Grid) or board.topology != "torus":
        return [box]
    x, y = box.x % board.width, box.y % board.height
    copies = (box._replace(x=left, y=top) for left in (x, x - board.width) for top in (y, y - board.height))
    return [piece for copy in copies if (piece := copy.intersection(whole(board)))]


def reshaped(board: Universe, shape: Shape) -> Universe:
    """A board of that shape with the same cells, which move only as far as they must to stay on it."""
    pattern = board.extract()
    result = _room_for(pattern, shape)
    x, y = pattern.x, pattern.y
    if isinstance(result, Grid):
        x, y = max(0, min(x, result.width - pattern.width)), max(0, min(y, result.height - pattern.height))
        if not isinstance(board, Grid) and (x, y) != (pattern.x, pattern.y):
            x, y = _centre(result, pattern)
    result.paste(pattern, x, y)
    result.generation = board.generation
    return result


def centred(pattern: Pattern, shape: Shape) -> Universe:
    board = _room_for(pattern, shape)
    board.paste(pattern, *_centre(board, pattern))
    return board


def _centre(board: Universe, pattern: Pattern) -> tuple[int, int]:
    width, height = (board.width, board.height) if isinstance(board, Grid) else (0, 0)
    return width // 2 - pattern.width // 2, height // 2 - pattern.height // 2


def _room_for(pattern: Pattern, shape: Shape) -> Universe:
    """An empty board that holds the pattern. A side that was not given grows to leave it some space."""
    if shape.topology == "infinite":
        if shape.width or shape.height:
            raise Refusal("invalid", "The infinite plane has no width or height.")
        return shape.empty_board()

    def roomy(side: int) -> int:
        return min(MAX_GRID_SIDE, max(DEFAULT_SIDE, 2 * side))

    shape = shape._replace(width=shape.width or roomy(pattern.width), height=shape.height or roomy(pattern.height))
    board = shape.empty_board()
    check_fit(board, Box(0, 0, pattern.width, pattern.height))
    return board
