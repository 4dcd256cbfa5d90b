"""Planning the drawing commands. Each reads the board, and gives the patch that would carry it out, or refuses."""

from dataclasses import replace

import numpy as np
from msgspec import UNSET

from common.errors import Refusal
from engine import Box, Pattern, Universe
from engine.bodies import MOST_LISTED, CellList
from engine.geometry import as_cells, turn_by_sixths
from engine.limits import MAX_GRID_SIDE
from engine.rule.marked import History
from engine.universe import Blend
from rooms import limits
from rooms.commands import Erase, Move, Paint, Randomize, Stamp
from rooms.machine.boards import default_view
from rooms.machine.colouring import check_states
from rooms.machine.patches import CellPatch, Patch, patch_between, under


def paint(board: Universe, command: Paint) -> Patch:
    cells = board.space.onto(as_cells(command.cells))
    if command.mark is UNSET:
        return CellPatch.setting(board, cells, command.new_state)
    if not isinstance(board.rule, History):
        raise Refusal("invalid", "Cells can be marked only under a History rule.")
    return CellPatch.setting(board, cells, board.rule.marked(board.get_states(cells), command.mark))


def stamp(board: Universe, command: Stamp, pattern: Pattern) -> Patch:
    pattern = replace(_turned(board, pattern, command), x=command.x, y=command.y)
    board.space.check_fit(pattern.box)
    check_states(pattern, board.rule)
    if command.mode == "copy":
        return patch_between(_part(board, _pieces(board, pattern.box, wrap=True)), _layer(board, pattern))
    if pattern.population <= limits.MAX_PATCH_CELLS and max(pattern.width, pattern.height) <= limits.MAX_COORDINATE:
        cells, states = board.space.onto(pattern.cells() + as_cells((pattern.x, pattern.y))), pattern.states()
        board.rule.check_state(pattern.body.top_state)
        return CellPatch.setting(board, cells, states * ~board.get_cells(cells) if command.mode == "xor" else states)
    new = _layer(board, pattern)
    old = under(board, new)
    if command.mode == "xor":
        new.blend(old, Blend.OUTSIDE)
    return patch_between(old, new)


def erase(board: Universe, command: Erase) -> Patch:
    pieces = _pieces(board, command.box.box, wrap=command.wrap)
    if not command.outside:
        return patch_between(_part(board, pieces), board.blank())
    old = board.copy()
    for piece, _ in pieces:
        old.erase(piece)
    return patch_between(old, board.blank())


def move(board: Universe, command: Move) -> Patch:
    box = command.box.box
    carried = region(board, box, wrap=command.wrap)
    place = carried.box.moved(-box.x, -box.y).oriented_within(box.width, box.height, command.orientation)
    if command.sixths:  # a box that is turned so is no box, so it is the cells' own that takes its corner
        place = place._replace(x=0, y=0)
    x, y = box.x + command.dx + place.x, box.y + command.dy + place.y
    new = _layer(board, replace(_turned(board, carried, command), x=x, y=y))
    old = _part(board, _pieces(board, box, wrap=command.wrap))
    old.blend(under(board, new), Blend.UNDER)
    return patch_between(old, new)


def randomize(board: Universe, command: Randomize, rng: np.random.Generator) -> Patch:
    assert command.box
    pieces = _pieces(board, command.box.box, wrap=command.wrap)
    if not pieces:
        raise Refusal("invalid", "That box lies outside the board.")
    if any(max(piece.width, piece.height) > MAX_GRID_SIDE for piece, _ in pieces):
        raise Refusal("pattern_too_large", f"A random fill may be up to {MAX_GRID_SIDE:,} cells on a side.")
    new = board.blank()
    for piece, _ in pieces:
        new.randomize(command.density, rng, piece)
    return patch_between(_part(board, pieces), new)


def random_board(board: Universe, density: float, rng: np.random.Generator) -> Universe:
    """A new board for a `randomize` with no box."""
    result = board.blank()
    result.randomize(density, rng, default_view(board.space))
    result.generation = board.generation
    return result


def region(board: Universe, box: Box, *, wrap: bool) -> Pattern:
    """The cells in a box. Those that it reaches by wrapping lie where the box has them, beyond the board's edge."""
    pieces = _pieces(board, box, wrap=wrap)
    if all(piece == in_box.moved(box.x, box.y) for piece, in_box in pieces):
        return board.extract(box)
    unwrapped = board.blank()
    for piece, in_box in pieces:
        part = board.extract(piece)
        unwrapped.paste(part, part.x - piece.x + in_box.x, part.y - piece.y + in_box.y)
    pattern = unwrapped.extract()
    return replace(pattern, x=pattern.x + box.x, y=pattern.y + box.y, generation=board.generation)


def _turned(board: Universe, pattern: Pattern, command: Stamp | Move) -> Pattern:
    if not command.sixths:
        return pattern.oriented(command.orientation)
    if board.rule.neighbourhood != "hexagonal":
        raise Refusal("invalid", "Only hexagons turn by sixths, and this room's rule is not hexagonal.")
    if pattern.population > MOST_LISTED:
        raise Refusal("pattern_too_large", f"Up to {MOST_LISTED:,} cells can be turned by sixths.")
    body = pattern.body.oriented(command.orientation)
    return replace(pattern, body=CellList(turn_by_sixths(body.cells(), command.sixths), body.states()))


def _pieces(board: Universe, box: Box, *, wrap: bool) -> list[tuple[Box, Box]]:
    """As `Space.pieces`. Without `wrap`, a box means the part of it that lies on the board."""
    if wrap:
        return board.space.pieces(box)
    return [(piece, piece.moved(-box.x, -box.y))] if (piece := board.space.clipped(box)) else []


def _part(board: Universe, pieces: list[tuple[Box, Box]]) -> Universe:
    """A board with only the cells in those pieces."""
    part, *others = [board.copy(piece) for piece, _ in pieces] or [board.blank()]
    for other in others:
        part.blend(other, Blend.UNDER)
    return part


def _layer(board: Universe, pattern: Pattern) -> Universe:
    """A board with only this pattern, at its own place."""
    layer = board.blank()
    layer.paste(pattern, pattern.x, pattern.y, max_nodes=limits.MAX_EDIT_NODES)
    return layer
