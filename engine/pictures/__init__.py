"""Pictures of patterns, as PNG, GIF and SVG. docs/figures.md describes them.

`import engine` leaves this out, since it loads Pillow.
"""

from collections.abc import Callable
from fractions import Fraction
from io import BytesIO
from typing import Any

from PIL import Image

from engine import Box, Pattern, Universe, evolve
from engine.pictures.animation import UNKNOWN, Animation, Behaviour, behaviour_of
from engine.pictures.camera import Camera
from engine.pictures.canvas import Shot, Style, paint, paint_sheet
from engine.pictures.figure import Run, centred, sheet_for
from engine.pictures.options import Options
from engine.pictures.svg import svg

__all__ = ["render"]

LAST_FRAME_MILLISECONDS = 900  # a pause, so that an animation which starts over is not taken for a cycle
THUMBNAIL_WIDTH, THUMBNAIL_MARGIN, EMPTY_VIEW = 320, Fraction(9, 8), Box(0, 0, 24, 24)


def render(
    pattern: Pattern,
    kind: str = "png",
    *,
    behaviour: Behaviour | None = None,
    progress: Callable[[float], None] | None = None,
    **options: Any,
) -> bytes:
    """A picture as the bytes of a file: "png", "svg" or "gif".

    The options are `theme`, `frame`, `grid_lines`, `width`, `cell`, `margin`, `generation` and, for a strip or a GIF of
    a range, `until`, `step` and `columns`. `progress` is told the share of the generations that have been run.

    A `behaviour` that is known saves a GIF its analysis, and frames a plain still picture as that GIF begins.
    """
    asked, report = Options(kind, **options), progress or (lambda share: None)
    lead = asked.generation / asked.until if asked.until else 1  # the share that comes before the range
    # Reporting progress also cuts a long run into slices, between which it can be interrupted.
    pattern = evolve(pattern, asked.generation, progress=lambda share: report(share * lead))
    style = Style.of(pattern.rule, asked)
    if asked.generation:
        behaviour = None  # it was that of the start
    if not asked.shows_board:
        pattern = centred(pattern)
    if kind == "gif" and asked.until is None:
        behaviour = behaviour or behaviour_of(pattern)
        animation = Animation(pattern, behaviour, asked.most_width, shows_board=asked.shows_board)
        return gif([paint(shot, style, before) for shot, before in animation.frames()], loops=animation.loops)
    boards = Run(pattern, asked.offsets, lambda share: report(lead + share * (1 - lead)))
    sheet = sheet_for(boards, asked, behaviour or UNKNOWN)
    if kind == "svg":
        return svg(sheet, boards, style)
    pictures = (paint(Shot.take(board, sheet.camera), style, has_border=sheet.has_borders) for board in boards)
    if kind == "gif":
        return gif(list(pictures), loops=False)
    return png(paint_sheet(sheet, pictures, style) if asked.is_strip else next(pictures))


def thumbnail(board: Universe) -> bytes:
    """A small PNG of a board's live cells, in the look of a pattern's card. It is quick, since a room waits for it."""
    camera = Camera.for_rule(board.rule, THUMBNAIL_WIDTH).framing(board.bounds() or EMPTY_VIEW, margin=THUMBNAIL_MARGIN)
    return png(paint(Shot.take(board, camera), Style.of(board.rule, Options())), is_hurried=True)


def png(image: Image.Image, *, is_hurried: bool = False) -> bytes:
    file = BytesIO()
    if is_hurried:
        image.save(file, "PNG", compress_level=1)
    else:
        image.save(file, "PNG", optimize=image.mode == "P")  # on a strip's full colours it takes seconds
    return file.getvalue()


def gif(frames: list[Image.Image], *, loops: bool) -> bytes:
    first, *rest = frames
    pace = max(50, min(300, round(900 / len(frames), -1)))
    durations = [pace] * len(rest) + [pace if loops else LAST_FRAME_MILLISECONDS]
    file = BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False)
    return file.getvalue()
