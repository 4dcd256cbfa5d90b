"""Where the pictures of a strip and their captions lie. A single picture is a sheet of one panel."""

import math
from typing import NamedTuple

from engine import Box, LifeError
from engine.pictures.camera import Camera
from engine.pictures.options import Options

MOST_COLUMNS = 8  # unless more are asked for
MOST_ASPECT = 9  # a strip that is so many times wider than high is too small to read across a page
CLEAR_SCALE = 4  # pixels to a cell; rather than go below it, a strip takes more rows, until it is square
MOST_HEIGHT = 8192
LEAST_PANEL = 24  # pixels across
LEAST_TEXT, MOST_TEXT = 12, 32  # pixels
LETTER_WIDTH = 0.62  # of the size of the text, with room for any sans-serif font


class Panel(NamedTuple):
    x: int
    y: int
    caption: str = ""


class Sheet(NamedTuple):
    width: int
    height: int
    camera: Camera  # all panels share it, and so have one frame and one scale
    panels: tuple[Panel, ...] = (Panel(0, 0),)
    text_size: int = 0
    has_borders: bool = False

    @classmethod
    def single(cls, camera: Camera, *, has_borders: bool = False) -> "Sheet":
        return cls(camera.width, camera.height, camera, has_borders=has_borders)

    def caption_place(self, panel: Panel) -> tuple[int, int]:
        """The middle of its baseline."""
        return panel.x + self.camera.width // 2, panel.y + self.camera.height + self.text_size * 5 // 4


def strip(lens: Camera, outline: Box, generations: list[int], options: Options) -> Sheet:
    """A panel for each generation, in rows, within the width of the lens."""
    columns = min(len(generations), options.columns or columns_for(len(generations), lens.cropped(outline)))
    rows = -(-len(generations) // columns)
    most_gap = min(MOST_TEXT, lens.width // (8 * columns))
    across = (lens.width - most_gap) // columns - most_gap
    if across < LEAST_PANEL:
        raise LifeError(f"{columns} pictures do not fit across {lens.width} pixels. Give more width or fewer columns.")
    down = min(lens.height, MOST_HEIGHT // rows - 3 * MOST_TEXT)
    camera = lens._replace(width=across, height=down).cropped(outline, options.cell)

    size = min(MOST_TEXT, max(LEAST_TEXT, max(camera.width, camera.height) // 10))
    captions = [f"Generation {generation:,}" for generation in generations]
    if (fitting := int(camera.width / LETTER_WIDTH / len(captions[-1]))) >= LEAST_TEXT:
        size = min(size, fitting)
    else:
        captions = [f"{generation:,}" for generation in generations]
    size = max(1, min(size, int(across / LETTER_WIDTH / len(captions[-1]))))
    slot, gap = max(camera.width, int(len(captions[-1]) * LETTER_WIDTH * size)), min(most_gap, size)
    pitch_x, pitch_y = slot + gap, camera.height + size * 3 // 2 + gap
    panels = tuple(
        Panel(gap + index % columns * pitch_x + (slot - camera.width) // 2, gap + index // columns * pitch_y, caption)
        for index, caption in enumerate(captions)
    )
    return Sheet(gap + columns * pitch_x, gap + rows * pitch_y, camera, panels, size, has_borders=True)


def columns_for(count: int, panel: Camera) -> int:
    """Those of the fewest rows, evenly filled, that are not too long. `panel` is one that has a row to itself."""
    most = min(MOST_COLUMNS, max(math.isqrt(count - 1) + 1, panel.scale // CLEAR_SCALE))
    most = max(1, min(most, MOST_ASPECT * panel.height // panel.width))
    return math.ceil(count / math.ceil(count / most))
