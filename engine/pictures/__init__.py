"""Pictures of patterns, as PNG, GIF and SVG. docs/figures.md describes them.

`import engine` leaves this out, since it loads Pillow.
"""

from collections.abc import Callable
from io import BytesIO
from typing import Any

from PIL import Image

from engine import Pattern, evolve
from engine.pictures.animation import UNKNOWN, Animation, Behaviour, behaviour_of
from engine.pictures.canvas import Shot, Style, paint, paint_sheet
from engine.pictures.figure import centred, sheet_for, universes
from engine.pictures.options import Options
from engine.pictures.svg import svg

__all__ = ["render"]

LAST_FRAME_MILLISECONDS = 900  # a pause, so that an animation which starts over is not taken for a cycle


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
    a range, `until`, `step` and `columns`. `progress` is that of the run to `generation`.

    A `behaviour` that is known saves a GIF its analysis, and frames a plain still picture as that GIF begins.
    """
    asked = Options(kind, **options)
    pattern, style = evolve(pattern, asked.generation, progress=progress), Style.of(pattern.rule, asked)
    if asked.generation:
        behaviour = None  # it was that of the start
    if not asked.shows_board:
        pattern = centred(pattern)
    if kind == "gif" and asked.until is None:
        behaviour = behaviour or behaviour_of(pattern)
        animation = Animation(pattern, behaviour, asked.most_width, shows_board=asked.shows_board)
        return gif([paint(shot, style, before) for shot, before in animation.frames()], loops=animation.loops)
    sheet, boards = sheet_for(pattern, asked, behaviour or UNKNOWN), universes(pattern, asked)
    if kind == "svg":
        return svg(sheet, boards, style)
    pictures = (paint(Shot.take(board, sheet.camera), style, has_border=sheet.has_borders) for board in boards)
    if kind == "gif":
        return gif(list(pictures), loops=False)
    return png(paint_sheet(sheet, pictures, style) if asked.is_strip else next(pictures))


def png(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG", optimize=image.mode == "P")  # on a strip's full colours it takes seconds
    return file.getvalue()


def gif(frames: list[Image.Image], *, loops: bool) -> bytes:
    first, *rest = frames
    pace = max(50, min(300, round(900 / len(frames), -1)))
    durations = [pace] * len(rest) + [pace if loops else LAST_FRAME_MILLISECONDS]
    file = BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False)
    return file.getvalue()
