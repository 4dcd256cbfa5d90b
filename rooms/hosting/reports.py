"""What a host tells the web processes about its room."""

from collections.abc import Iterable
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image, ImageColor, ImageOps

from engine import Box, Universe
from engine.storage import pack_pattern
from rooms import limits
from rooms.machine.boards import default_view, whole_pattern
from rooms.machine.drawing import region
from rooms.machine.owners import scores
from rooms.machine.room import RoomMachine
from rooms.messages import BoardCopy, GetPattern, PatternCopy, Summary

THUMBNAIL_SIDE = 256
BACKGROUND, FOREGROUND = "#0b0f14", "#5ff0b0"
_BRIGHTNESS = [density and min(255, 120 + 2 * density) for density in range(256)]
_PALETTE = ImageOps.colorize(Image.linear_gradient("L").resize((1, 256)), BACKGROUND, FOREGROUND).tobytes()


def summary(board: Universe, *, seq: int = 1, running: bool = False, viewers: int = 0, play: str = "") -> Summary:
    population, space = min(board.population, limits.MAX_GENERATION), board.space
    shape = str(board.rule.uncoloured), space.topology, space.width, space.height
    return Summary(seq, board.generation, population, running, *shape, viewers, play, board.rule.has_colours)


def figures(room: RoomMachine) -> dict[str, Any]:
    board = room.board
    return {
        "generation": board.generation,
        "population": board.population,
        "running": room.running,
        "version": room.version,
    }


def pattern_copy(board: Universe, question: GetPattern, room_figures: dict[str, Any], people: list[int]) -> PatternCopy:
    if question.all_states:
        room_figures = {**room_figures, "scores": scores(people, board)}
    else:
        board = board.uncoloured()
    if question.box:
        pattern = region(board, question.box, wrap=question.wrap)
    else:
        pattern = whole_pattern(board) if question.names_grid else board.extract()
    packed = pack_pattern(pattern)
    sent, torus = packed if len(packed) <= limits.MAX_TRANSFER_BYTES else None, board.space.wraps and board.space.extent
    return PatternCopy(sent, pattern.box, pattern.population, room_figures, torus or None)


def board_copy(board: Universe, people: Iterable[int] = ()) -> BoardCopy:
    return BoardCopy(limits.transferable(board.to_bytes()), summary(board), thumbnail(board), list(people))


def thumbnail(board: Universe) -> bytes:
    """A square PNG around the live cells."""
    box = board.bounds() or default_view(board.space)
    side = max(32, box.width * 9 // 8, box.height * 9 // 8)
    shift = ((side - 1) // THUMBNAIL_SIDE).bit_length()
    pixels = (side >> shift) + 1
    x, y = (((start + length // 2) >> shift) - pixels // 2 for start, length in (box[0::2], box[1::2]))
    square = Box(x << shift, y << shift, pixels << shift, pixels << shift)
    picture = (_by_colour if board.rule.has_colours else _by_density)(board, square, shift)
    picture = picture.resize((pixels * max(1, THUMBNAIL_SIDE // pixels),) * 2, Image.Resampling.NEAREST)
    file = BytesIO()
    picture.save(file, "PNG", compress_level=1)
    return file.getvalue()


def _by_density(board: Universe, square: Box, shift: int) -> Image.Image:
    picture = Image.fromarray(board.picture(square, shift)).point(_BRIGHTNESS)
    picture.putpalette(_PALETTE)
    return picture


def _by_colour(board: Universe, square: Box, shift: int) -> Image.Image:
    """A pixel has the colour of one of its live cells."""
    states = board.states(square)
    for _ in range(shift):
        states = np.where(states[::2], states[::2], states[1::2])
        states = np.where(states[:, ::2], states[:, ::2], states[:, 1::2])
    picture = Image.fromarray(states)
    picture.putpalette(b"".join(bytes(ImageColor.getrgb(colour or BACKGROUND)) for colour in board.rule.colours))
    return picture
