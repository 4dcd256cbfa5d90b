"""Drawing commands. Each changes the board and returns its patch, or None if it is too large to be one.

Whatever may be refused is checked before the first cell changes.
"""

import numpy as np

from common.errors import Refusal
from engine import Box, Grid, Pattern, Universe
from engine.geometry import Cells, as_cells
from engine.limits import MAX_GRID_SIDE, MIN_GRID_SIDE
from rooms.commands import Erase, Move, Paint, Randomize, Stamp
from rooms.limits import MAX_PATCH_CELLS
from rooms.machine.boards import DEFAULT_VIEW, check_fit, onto, pieces, whole
from rooms.machine.entries import Patch


def paint(board: Universe, command: Paint) -> Patch:
    return Patch.draw(board, onto(board, as_cells(command.cells)), command.alive)


def stamp(board: Universe, command: Stamp, pattern: Pattern) -> Patch | None:
    pattern = pattern.oriented(command.orientation)
    box = Box(command.x, command.y, pattern.width, pattern.height)
    check_fit(board, box)
    if command.mode != "xor":
        return _replace(board, pieces(board, box) if command.mode == "copy" else [], pattern, box.x, box.y)
    cells = onto(board, _cells_at(pattern, box.x, box.y))
    patch = Patch.draw(board, cells, ~board.get_cells(cells))
    return patch if len(cells) <= MAX_PATCH_CELLS else None


def erase(board: Universe, command: Erase) -> Patch | None:
    box = command.box.box
    if not command.outside:
        return _replace(board, [box], Pattern.from_cells([]), 0, 0)
    if board.population > MAX_PATCH_CELLS:
        board.erase(box, outside=True)
        return None
    cells = _live_cells(board.extract())
    return Patch.draw(board, cells[~box.contains(cells)], False)


def move(board: Universe, command: Move) -> Patch | None:
    pattern = board.extract(command.box.box)
    x, y = pattern.x + command.dx, pattern.y + command.dy
    check_fit(board, Box(x, y, pattern.width, pattern.height))
    return _replace(board, [command.box.box], pattern, x, y)


def randomize(board: Universe, command: Randomize, rng: np.random.Generator) -> Patch | None:
    if command.box is None:
        if isinstance(board, Grid):
            board.randomize(command.density, rng)
        else:
            if bounds := board.bounds():
                board.erase(bounds)
            _fill(board, DEFAULT_VIEW, command.density, rng)
        return None
    box = command.box.box.intersection(whole(board)) if isinstance(board, Grid) else command.box.box
    if box is None:
        raise Refusal("invalid", "That box lies outside the board.")
    if max(box.width, box.height) > MAX_GRID_SIDE:
        raise Refusal("pattern_too_large", f"A random fill may be up to {MAX_GRID_SIDE:,} cells on a side.")
    return _fill(board, box, command.density, rng)


def _fill(board: Universe, box: Box, density: float, rng: np.random.Generator) -> Patch | None:
    scratch = Grid(max(box.width, MIN_GRID_SIDE), max(box.height, MIN_GRID_SIDE))
    scratch.randomize(density, rng, box._replace(x=0, y=0))
    soup = scratch.extract()
    return _replace(board, [box], soup, box.x + soup.x, box.y + soup.y)


def _replace(board: Universe, boxes: list[Box], pattern: Pattern, x: int, y: int) -> Patch | None:
    """Empty the boxes, and then add the pattern at x, y."""
    removed = [board.extract(box) for box in boxes]
    if pattern.population + sum(old.population for old in removed) > MAX_PATCH_CELLS:
        for box in boxes:
            board.erase(box)
        board.paste(pattern, x, y)
        return None
    added = onto(board, _cells_at(pattern, x, y))
    cells = np.concatenate([*map(_live_cells, removed), added])
    old = board.get_cells(cells)
    board.set_cells(cells, False)
    board.set_cells(added, True)
    return Patch.of(cells, old, board.get_cells(cells))


def _cells_at(pattern: Pattern, x: int, y: int) -> Cells:
    return pattern.cells() + as_cells((x, y))


def _live_cells(extracted: Pattern) -> Cells:
    return _cells_at(extracted, extracted.x, extracted.y)
