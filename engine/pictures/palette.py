"""A rule's colours in a theme, each in a few shades, within the 256 that a GIF can have."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from engine import Rule

GROUND, LINE, TRAIL, CELL = (10, 15, 20), (21, 30, 39), (20, 66, 72), (94, 230, 184)
PAPER, PAPER_LINE, PAPER_TRAIL, INK = (255, 255, 255), (190, 195, 200), (214, 226, 238), (20, 24, 28)
SHADES = 7  # of a colour, up from the ground: enough to smooth an edge, few enough to compress well
LINE_INDEX, TRAIL_INDEX = 1, 1  # shade s of the trail is at its index + s
GAMMA, LUMINANCES = 2.2, (0.2126, 0.7152, 0.0722)
PALE, PALEST = 0.35, 0.44  # on paper, luminances from the first up to white's are squeezed to end at the second

Colours = NDArray[np.float64]


class Palette(NamedTuple):
    colours: bytes
    indices: NDArray[np.uint8]  # by state and shade

    def hex(self, index: int) -> str:
        return f"#{self.colours[3 * index : 3 * index + 3].hex()}"

    @property
    def text(self) -> str:
        """The colour of captions."""
        return "#14181c" if sum(self.colours[:3]) > 3 * 128 else "#d5dde5"


@lru_cache(maxsize=8)
def palette_for(rule: Rule, theme: str, is_plain: bool = True) -> Palette:
    """The more colours there are, the fewer shades each has. Any that still find no room take the nearest."""
    (ground, line, trail), colours = (on_paper if theme == "light" else on_screen)(rule)
    if is_plain and theme == "dark":  # a card's lines are too faint to count cells by
        line = ground + (line - ground) * 3

    def shades(colour: Colours, count: int) -> list[Colours]:
        return [ground + (colour - ground) * shade / count for shade in range(1, count + 1)]

    entries = [ground, line, *(shades(trail, SHADES) if rule.states == 2 else [])]  # no other rule leaves a trail
    first, room = len(entries), 256 - len(entries)
    kept = np.array(list(dict.fromkeys(map(tuple, colours)))[:room])
    count = min(SHADES, room // len(kept))
    entries += [shade for colour in kept for shade in shades(colour, count)]
    nearest = ((colours[:, None] - kept) ** 2).sum(axis=2).argmin(axis=1)
    steps = np.maximum(np.rint(np.arange(SHADES + 1) * count / SHADES) - 1, 0)
    indices = first + count * np.append(0, nearest)[:, None] + steps
    return Palette(np.rint(entries).astype(np.uint8).tobytes(), indices.astype(np.uint8))


def own_colours(rule: Rule, ground: tuple[int, ...], cell: tuple[int, ...]) -> Colours:
    """By state. The theme's stand in for those that the rule leaves open."""
    usual = [ground, *[cell] * (rule.states - 1)]
    return np.array([ImageColor.getrgb(own) if own else usual[state] for state, own in enumerate(rule.colours)], float)


def on_screen(rule: Rule) -> tuple[Colours, Colours]:
    """The ground, the lines and the trail; and the states from 1 on. A table may bring a ground of its own."""
    colours = own_colours(rule, GROUND, CELL)
    if not rule.colours[0]:
        return np.array([GROUND, LINE, TRAIL], float), colours[1:]
    ground = colours[0]
    return np.array([ground, ground + np.where(ground < 128, 14, -14), (3 * ground + colours[1]) / 4]), colours[1:]


def on_paper(rule: Rule) -> tuple[Colours, Colours]:
    """The same on white. Every state keeps its hue, and none is left too pale to see."""
    colours = own_colours(rule, PAPER, INK)
    if colours[0].mean() < 128:  # they were chosen for a dark ground, so light and dark change places
        colours += 255 - colours.max(axis=1, keepdims=True) - colours.min(axis=1, keepdims=True)
    luminance = np.maximum((colours / 255) ** GAMMA @ LUMINANCES, PALE)
    dimming = np.interp(luminance, (PALE, 1), (PALE, PALEST)) / luminance
    return np.array([PAPER, PAPER_LINE, PAPER_TRAIL], float), (colours * dimming[:, None] ** (1 / GAMMA))[1:]
