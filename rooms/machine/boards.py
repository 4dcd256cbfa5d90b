"""Making boards, and carrying cells over to a board of another rule or shape."""

from dataclasses import replace

import numpy as np

from common.errors import Refusal
from engine import Box, InfinitePlane, Pattern, Rule, Universe
from engine.bodies import CellList, body_of
from engine.evolution import new_universe, universe_for
from engine.geometry import Cells
from engine.limits import MAX_GRID_SIDE
from engine.rule import LIFE
from engine.space import Space, Topology, rule_and_space
from rooms import limits
from rooms.machine.colouring import check_states, with_colours

DEFAULT_SIDE = 256


def default_view(space: Space) -> Box:
    """All of a finite board. Along an endless side, the part around 0."""
    x, y = (0 if side else -DEFAULT_SIDE // 2 for side in (space.width, space.height))
    return Box(x, y, space.width or DEFAULT_SIDE, space.height or DEFAULT_SIDE)


def opening_board(
    pattern: Pattern | None,
    *,
    rule: str | None = None,
    topology: Topology | None = None,
    width: int | None = None,
    height: int | None = None,
    colours: bool = False,
) -> Universe:
    """The board of a new room. What is not given follows from the pattern. Its cells are nobody's."""
    if pattern and pattern.rule.has_colours:
        pattern, colours = replace(_converted(pattern.rule.uncoloured, pattern), rule=pattern.rule.uncoloured), True
    if pattern and pattern.grid and not (rule or topology or width or height):
        own_rule = with_colours(pattern.rule, pattern.grid, colours)
        return universe_for(replace(pattern, rule=own_rule, generation=0), any_size=False)
    new_rule, named = rule_and_space(rule or (pattern.rule if pattern else LIFE))
    colours = colours or new_rule.has_colours
    is_finite = colours or not pattern or width or height or InfinitePlane.why_not(new_rule)
    space = changed(named or Space("torus" if is_finite else "infinite"), topology, width, height)
    pattern = pattern or Pattern.from_cells([])
    check_states(pattern, new_rule)
    board = _board_for(pattern, with_colours(new_rule, space, colours), space)
    board.paste(pattern, *_centred(pattern, board.space), max_nodes=limits.MAX_EDIT_NODES)
    return board


def changed(space: Space, topology: Topology | None, width: int | None, height: int | None) -> Space:
    """The space with what is given in place of its own. Another topology starts with its usual seams."""
    if (topology or space.topology) == "infinite":
        if width or height:
            raise Refusal("invalid", "The infinite plane has no width or height.")
        return Space()
    if topology and topology != space.topology:
        space = Space(topology, space.width or None, space.height or None)
    if space.topology == "sphere" and not (width and height):
        width = height = width or height or max(space.width or 0, space.height or 0) or None
    return replace(space, width=width or space.width, height=height or space.height)


def whole_pattern(board: Universe) -> Pattern:
    """All of a board, in one piece. It names the board's grid, so that it runs the same elsewhere."""
    return board.extract(keep_grid=True).joined()


def reshaped(board: Universe, rule: Rule, space: Space) -> Universe:
    """A board with the same cells. They stay where they are if they can, and otherwise go to the middle."""
    pattern = board.extract() if space == board.space else whole_pattern(board)
    x, y = (pattern.x - pattern.grid.box.x, pattern.y - pattern.grid.box.y) if pattern.grid else (pattern.x, pattern.y)
    pattern = _converted(rule, replace(pattern, x=x, y=y))
    result, (x, y) = _board_for(pattern, rule, space), pattern.box[:2]
    if pattern.population and result.space.clipped(pattern.box) != pattern.box:
        x, y = _centred(pattern, result.space)
    result.paste(pattern, x, y, max_nodes=limits.MAX_EDIT_NODES)
    result.generation = board.generation
    return result


def _converted(rule: Rule, pattern: Pattern) -> Pattern:
    """The pattern in the states of another rule. Cells whose state has no counterpart there are left out."""
    old = np.arange(pattern.body.top_state + 1, dtype=np.uint8)
    new = rule.converted(old, pattern.rule)
    if np.array_equal(old, new):
        return pattern
    if pattern.body.is_dense:
        body, place = body_of(new[pattern.body.array()])
    else:
        states = new[pattern.states()]
        cells: Cells = pattern.cells()[states > 0]
        body, place = CellList(cells, states[states > 0]), Box.around(cells)
    return replace(pattern, body=body, x=pattern.x + place.x, y=pattern.y + place.y)


def _centred(pattern: Pattern, space: Space) -> tuple[int, int]:
    return (space.width or 0) // 2 - pattern.width // 2, (space.height or 0) // 2 - pattern.height // 2


def _board_for(pattern: Pattern, rule: Rule, space: Space) -> Universe:
    """An empty board that holds the pattern. A side that was not given grows to leave it some space."""
    if space.topology != "infinite":
        needs = (pattern.width, pattern.height) if space.topology != "sphere" else (max(pattern.box[2:]),) * 2
        width, height = (min(MAX_GRID_SIDE, max(DEFAULT_SIDE, 2 * side)) for side in needs)
        space = replace(
            space,
            width=width if space.width is None else space.width,
            height=height if space.height is None else space.height,
        )
    space.check_fit(Box(0, 0, pattern.width, pattern.height))
    return new_universe(rule, space)
