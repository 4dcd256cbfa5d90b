"""Pictures of chosen generations, all seen from one place."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from engine import Box, Pattern, Universe
from engine.evolution import stages
from engine.geometry import Cells
from engine.pictures.animation import BOARD_MARGIN, Animation, Behaviour, still_board
from engine.pictures.camera import Camera
from engine.pictures.layout import Sheet, strip
from engine.pictures.options import Options

MOST_OUTLINED = 100_000  # more hexagons than this are framed by their bounding box
MARGIN_PARTS = 30  # a margin is one part in so many of the pattern, and at least a cell


def universes(pattern: Pattern, options: Options) -> Iterator[Universe]:
    """One board, at each of the generations that are shown in turn."""
    offsets = options.offsets
    if len(offsets) == 1:
        yield still_board(pattern)
        return
    # Reporting progress cuts a long run into slices, between which it can be interrupted.
    for universe in stages(pattern, offsets[-1], offsets[1], progress=lambda share: None):
        yield universe
    if rest := offsets[-1] % offsets[1]:
        universe.advance(rest)
        yield universe


def centred(pattern: Pattern) -> Pattern:
    """On a torus, where any place is as good as another, the pattern as far from the seams as it can be."""
    if not (pattern.grid and pattern.grid.wraps):
        return pattern
    whole = pattern.joined()
    return replace(whole, x=-(whole.width // 2), y=-(whole.height // 2))


def sheet_for(pattern: Pattern, options: Options, behaviour: Behaviour) -> Sheet:
    """With a frame that holds every generation that is shown."""
    width = options.most_width
    lens = Camera.for_rule(pattern.rule, width)
    board = pattern.grid.extent if pattern.grid and options.shows_board else None
    if not options.is_cropped:
        if options.until is None:
            return Sheet.single(Animation(pattern, behaviour, width).camera)
        if board:
            return Sheet.single(lens.framing(board, margin=BOARD_MARGIN))
        return Sheet.single(lens.framing(union([each.bounds() for each in universes(pattern, options)])))

    if board:
        outline, margin = lens.outline(board), options.margin or 0
    else:
        outline = union([outline_of(each, lens) for each in universes(pattern, options)])
        margin = max(1, max(outline[2:]) // MARGIN_PARTS) if options.margin is None else options.margin
    outline = lens.with_margin(outline, margin)
    if options.kind != "gif":
        lens = lens._replace(height=width * 3 // 2)  # a page's shape
    if options.is_strip:
        return strip(lens, outline, [pattern.generation + offset for offset in options.offsets], options)
    return Sheet.single(lens.cropped(outline, options.cell), has_borders=bool(board) and not lens.is_hexagonal)


def outline_of(universe: Universe, lens: Camera) -> Box | None:
    box = universe.bounds()
    cells: Cells | None = None
    if box and lens.is_hexagonal and universe.population <= MOST_OUTLINED and max(box[2:]) < 2**60:
        cells = universe.extract().cells()
    return box and lens.outline(box, cells)


def union(boxes: list[Box | None]) -> Box:
    """Where there are no cells at all, the place of one."""
    return reduce(Box.union, [box for box in boxes if box] or [Box(0, 0, 1, 1)])
