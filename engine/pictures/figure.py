"""Pictures of chosen generations, all seen from one place."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce

from engine import Box, Pattern, Universe, universe_from_bytes
from engine.evolution import stages
from engine.geometry import Cells
from engine.pictures.animation import BOARD_MARGIN, Animation, Behaviour, still_board
from engine.pictures.camera import Camera
from engine.pictures.layout import Sheet, strip
from engine.pictures.options import Options

MOST_OUTLINED = 100_000  # more hexagons than this are framed by their bounding box
MARGIN_PARTS = 30  # a margin is one part in so many of the pattern, and at least a cell
KEPT_FROM = 100  # generations to a board; fewer are run again in less time than packing takes
MOST_KEPT_BYTES = 2**26


class Run:
    """A board at each of the generations that are shown. Most are gone through twice: to frame them, and to draw."""

    def __init__(self, pattern: Pattern, offsets: list[int], progress: Callable[[float], None]) -> None:
        self.pattern, self.offsets, self.progress = pattern, offsets, progress
        self.kept: list[bytes] = []

    def preview(self) -> Iterator[Universe]:
        """The same boards. Those that took long to reach are kept for the second time, if all of them fit."""
        kept, room = [], MOST_KEPT_BYTES if self.offsets[-1] >= KEPT_FROM * len(self.offsets) else 0
        for board in self:
            if room > 0:
                kept.append(board.to_bytes())
                room -= len(kept[-1])
            yield board
        self.kept = kept if room > 0 else []
        self.progress = lambda share: None  # or it would go back

    def __iter__(self) -> Iterator[Universe]:
        if self.kept:
            yield from map(universe_from_bytes, self.kept)
        elif len(self.offsets) == 1:
            yield still_board(self.pattern)
        else:
            span, step = self.offsets[-1], self.offsets[1]
            for board in stages(self.pattern, span, step, progress=self.progress):
                yield board
            if rest := span % step:
                board.advance(rest)
                yield board


def centred(pattern: Pattern) -> Pattern:
    """On a torus, where any place is as good as another, the pattern as far from the seams as it can be."""
    if not (pattern.grid and pattern.grid.wraps):
        return pattern
    whole = pattern.joined()
    return replace(whole, x=-(whole.width // 2), y=-(whole.height // 2))


def sheet_for(run: Run, options: Options, behaviour: Behaviour) -> Sheet:
    """With a frame that holds every generation that is shown."""
    pattern, width = run.pattern, options.most_width
    lens = Camera.for_rule(pattern.rule, width)
    board = pattern.grid.extent if pattern.grid and options.shows_board else None
    if not options.is_cropped:
        if options.until is None:
            return Sheet.single(Animation(pattern, behaviour, width).camera)
        if board:
            return Sheet.single(lens.framing(board, margin=BOARD_MARGIN))
        return Sheet.single(lens.framing(union([each.bounds() for each in run.preview()])))

    if board:
        outline, margin = lens.outline(board), options.margin or 0
    else:
        outline = union([outline_of(each, lens) for each in run.preview()])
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
