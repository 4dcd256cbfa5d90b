"""What may be asked of a picture. The API, the command line and the library all take these names."""

import operator
from collections.abc import Collection
from dataclasses import dataclass
from itertools import count

from engine.errors import LifeError, quoted

MEDIA_TYPES = {"png": "image/png", "gif": "image/gif", "svg": "image/svg+xml"}
THEMES = ("dark", "light")
FRAMES = ("pattern", "board")
MOST_WIDTH = 2048
MOST_PANELS, USUAL_PANELS = 64, 16  # of a strip
MOST_FRAMES = 150
MOST_PIXELS = 80_000_000  # in all frames together

NUMBERS = {
    "width": (64, MOST_WIDTH),
    "cell": (1, 512),
    "margin": (0, 10**18),
    "generation": (0, 10**18),
    "until": (0, 10**18),
    "step": (1, 10**18),
    "columns": (1, MOST_PANELS),
}
"""The least and the most of each."""

HELP = {
    "theme": "Dark by default. Light is black on white, for print.",
    "frame": "Crop to the pattern, or to the whole of its finite grid. Otherwise a single picture is 4:3.",
    "grid_lines": "They are drawn by default, from 6 pixels to a cell.",
    "width": "Pixels; 1,440 by default, and 720 for a GIF. A cropped picture may be narrower.",
    "cell": "The most pixels to a cell. It crops the picture.",
    "margin": "Empty cells round the pattern. It crops the picture.",
    "generation": "Run this many generations first.",
    "until": "The last generation of a range, which makes a strip of a PNG or an SVG.",
    "step": "Generations from one picture of a range to the next. By default a round number that suits the range.",
    "columns": "Pictures in each row of a strip.",
}


@dataclass(frozen=True)
class Options:
    """Making one checks it, which needs no pattern."""

    kind: str = "png"
    theme: str = "dark"
    frame: str | None = None
    grid_lines: bool = True
    width: int | None = None
    cell: int | None = None
    margin: int | None = None
    generation: int = 0
    until: int | None = None
    step: int | None = None
    columns: int | None = None

    def __post_init__(self) -> None:
        check_choice("kind", self.kind, MEDIA_TYPES)
        check_choice("theme", self.theme, THEMES)
        check_choice("frame", self.frame or FRAMES[0], FRAMES)
        for name, (least, most) in NUMBERS.items():
            if (number := getattr(self, name)) is not None:
                if not (hasattr(number, "__index__") and least <= number <= most):
                    raise LifeError(f"A picture's {name} is a whole number from {least:,} to {most:,}.")
                object.__setattr__(self, name, operator.index(number))  # NumPy's integers would overflow
        if fault := self._fault():
            raise LifeError(fault)

    def _fault(self) -> str | None:
        if self.columns and not self.is_strip:
            return "Only a strip has columns. Give until, and ask for a PNG or an SVG."
        if self.until is None:
            if self.kind == "gif" and (self.cell or self.margin is not None):
                return "A GIF takes cell and margin only for a range. Give until too."
            return "A step needs a range. Give until too." if self.step else None
        if self.until < self.generation:
            return f"The range ends at generation {self.until:,}, before it begins at {self.generation:,}."
        most = MOST_PANELS if self.is_strip else self.most_frames
        if self.step and (pictures := self._count(self.step)) > most:
            holder = "a strip" if self.is_strip else "a GIF of this width"
            return f"That is {pictures:,} pictures, and {holder} holds {most}. Take a longer step or a shorter range."
        return None

    @property
    def is_strip(self) -> bool:
        return self.until is not None and self.kind != "gif"

    @property
    def is_cropped(self) -> bool:
        return bool(self.frame or self.cell or self.margin is not None or self.is_strip)

    @property
    def shows_board(self) -> bool:
        """Whether the picture is of the pattern's whole grid, if it has a finite one."""
        return self.frame == "board" or not self.is_cropped

    @property
    def most_width(self) -> int:
        return self.width or (720 if self.kind == "gif" else MOST_WIDTH if self.cell else 1440)

    @property
    def most_frames(self) -> int:
        return most_frames(self.most_width)

    @property
    def offsets(self) -> list[int]:
        """The generations that are shown, counted from the first of them. Both ends of a range are among them."""
        if self.until is None:
            return [0]
        most = USUAL_PANELS if self.is_strip else self.most_frames
        round_steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
        step = self.step or next(step for step in round_steps if self._count(step) <= most)
        span = self.until - self.generation
        return [*range(0, span, step), span]

    def _count(self, step: int) -> int:
        return -((self.generation - (self.until or 0)) // step) + 1


def most_frames(width: int) -> int:
    """Of a GIF, which is at most 3/4 as high as that."""
    return min(MOST_FRAMES, MOST_PIXELS // (width * width * 3 // 4))


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise LifeError(f"A picture's {name} is {' or '.join(choices)}, not {quoted(str(value))}.")
