"""What a host tells the REST API about its room."""

from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from itertools import islice
from typing import Any

from PIL import Image, ImageOps

from common.errors import Refusal
from engine import Box, Grid, Universe, write_pattern
from engine.errors import PatternTooLarge
from rooms import limits
from rooms.limits import transferable
from rooms.machine.boards import DEFAULT_VIEW, Shape, whole
from rooms.machine.room import Room
from rooms.messages import Summary

MOST_MARKS = 500
THUMBNAIL_SIDE = 256
BACKGROUND, FOREGROUND = "#0b0f14", "#5ff0b0"


def summary(board: Universe, *, seq: int = 1, running: bool = False, viewers: int = 0) -> Summary:
    rule, topology, width, height = Shape.of(board)
    population = min(board.population, limits.MAX_GENERATION)
    return Summary(seq, board.generation, population, running, str(rule), topology, width, height, viewers)


def figures(room: Room) -> dict[str, Any]:
    board = room.board
    return {
        "generation": board.generation,
        "population": board.population,
        "running": room.running,
        "version": room.version,
    }


def board_as_json(room: Room, box: Box | None) -> dict[str, Any]:
    pattern, rle = room.board.extract(box), None
    with suppress(Refusal, PatternTooLarge):
        rle = transferable(write_pattern(replace(pattern, x=0, y=0, generation=0), "rle"))
    return {**figures(room), "x": pattern.x, "y": pattern.y, "rle": rle}


def board_as_file(board: Universe, box: Box | None, file_format: Any) -> str:
    """The whole of a finite board names its grid, so that it runs the same elsewhere."""
    pattern = board.extract(box)
    if isinstance(board, Grid) and box is None:
        grid = board.space
        pattern = replace(pattern, grid=grid, x=pattern.x + grid.box.x, y=pattern.y + grid.box.y)
    return transferable(write_pattern(pattern, file_format))


def timeline(room: Room) -> dict[str, Any]:
    """The changes on the line of history, oldest first. A gesture within one generation is one mark."""
    marks: list[dict[str, Any]] = []
    until, previous = None, None
    for entry, ran_to in islice(room.history.line(room.now), limits.HISTORY_ENTRIES):
        until = ran_to if until is None else until
        if not entry.changes_board and entry is not room.history.first:
            continue
        gesture = (entry.author, entry.gesture or entry.seq, entry.generation)
        if gesture != previous:
            mark = {"seq": entry.seq, "generation": entry.generation, "until": until}
            marks.append({**mark, "action": entry.action, "by": entry.author})
        until, previous = None, gesture
        if len(marks) == MOST_MARKS:
            break
    return {"now": room.now._asdict(), "marks": marks[::-1]}


def thumbnail(board: Universe) -> bytes:
    """A square PNG around the live cells."""
    box = board.bounds() or (whole(board) if isinstance(board, Grid) else DEFAULT_VIEW)
    side = max(32, box.width * 9 // 8, box.height * 9 // 8)
    shift = ((side - 1) // THUMBNAIL_SIDE).bit_length()
    pixels = (side >> shift) + 1
    x, y = (((start + length // 2) >> shift) - pixels // 2 for start, length in (box[0::2], box[1::2]))
    density = board.picture(Box(x << shift, y << shift, pixels << shift, pixels << shift), shift)
    picture = Image.fromarray(density).point(lambda value: value and min(255, 120 + 2 * value))
    picture = picture.resize((pixels * max(1, THUMBNAIL_SIDE // pixels),) * 2, Image.Resampling.NEAREST)
    picture.putpalette(ImageOps.colorize(Image.linear_gradient("L").resize((1, 256)), BACKGROUND, FOREGROUND).tobytes())
    file = BytesIO()
    picture.save(file, "PNG", compress_level=1)
    return file.getvalue()
