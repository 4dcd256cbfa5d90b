"""From cells to SVG, in plain paths that any drawing program can edit. It holds no text but the captions."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from engine import Universe
from engine.errors import PatternTooLarge
from engine.pictures.camera import GAPS_FROM, ROW_HEIGHT, line_width
from engine.pictures.canvas import MOST_COLOURED, SHADE_OF_DENSITY, Shot, Style
from engine.pictures.layout import Sheet
from engine.pictures.palette import LINE_INDEX, SHADES

MOST_BYTES = 2 * 2**20
EXACT_FROM = Fraction(1, 2)  # pixels to a cell; smaller ones would be too faint, and are gathered as in a PNG
SHORTEST_SHAPE = len("m1 0h1v1h-1z")
# From a hexagon's top corner: all the way round, and the three sides that it does not leave to its neighbours.
HEXAGON, HALF_HEXAGON = "l.5 .2887v.5773l-.5 .2887-.5-.2887v-.5773z", "m-.5 .866v-.5773l.5-.2887 .5 .2887"


def svg(sheet: Sheet, universes: Iterable[Universe], style: Style) -> bytes:
    camera, palette = sheet.camera, style.palette
    size = f'width="{camera.width}" height="{camera.height}"'
    is_exact = camera.scale >= EXACT_FROM and camera.view(0).area <= MOST_COLOURED
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{sheet.width}" height="{sheet.height}" viewBox="0 0 {sheet.width} {sheet.height}">',
        f'<rect width="{sheet.width}" height="{sheet.height}" fill="{palette.hex(0)}"/>',
    ]
    for panel, universe in zip(sheet.panels, universes, strict=True):
        shot = Shot.take(universe, camera, shift=0 if is_exact else None)
        parts += [f'<svg x="{panel.x}" y="{panel.y}" {size}>', *drawing(shot, style)]
        if sheet.has_borders:  # half of the stroke is clipped
            parts.append(f'<rect {size} fill="none" stroke="{palette.hex(LINE_INDEX)}" stroke-width="2"/>')
        parts.append("</svg>")
        if panel.caption:
            x, y = sheet.caption_place(panel)
            font = f'font-family="sans-serif" font-size="{sheet.text_size}" text-anchor="middle"'
            parts.append(f'<text x="{x}" y="{y}" {font} fill="{palette.text}">{panel.caption}</text>')
        check_size(sum(map(len, parts)))
    return "\n".join([*parts, "</svg>\n"]).encode()


def check_size(count: int) -> None:
    if count > MOST_BYTES:
        raise PatternTooLarge(
            f"An SVG of so many cells would be over {MOST_BYTES >> 20} MB. Ask for a PNG, or draw fewer cells."
        )


def drawing(shot: Shot, style: Style) -> Iterator[str]:
    """A path for each colour, and then the lines, which take the ground's colour to part the cells of no grid."""
    camera, palette = shot.camera, style.palette
    has_gaps = camera.scale >= GAPS_FROM
    has_hexagons = camera.is_hexagonal and has_gaps
    shades = SHADE_OF_DENSITY[shot.squares] if shot.shift else SHADES
    colours = palette.indices[1 if shot.states is None else shot.states, shades] * (shot.squares > 0)
    yield f'<g transform="matrix({placing(shot, has_hexagons)})">'
    for index, path in (hexagons if has_hexagons else runs)(colours):
        yield f'<path fill="{palette.hex(index)}" d="{path}"/>'
    if has_gaps:
        colour = palette.hex(style.line_index(camera))
        yield f'<g fill="none" stroke="{colour}" stroke-width="{line_width(camera.scale) / float(camera.scale):.4g}">'
        yield from honeycomb(*colours.shape) if has_hexagons else lattice(*colours.shape)
        yield "</g>"
    yield "</g>"


def placing(shot: Shot, has_hexagons: bool) -> str:
    """From the shot's squares to pixels. Hexagons too small to make out are drawn as slanted squares."""
    camera, box, size = shot.camera, shot.box, shot.camera.scale * 2**shot.shift
    if camera.is_hexagonal:
        right, below = (box.x - camera.x) * camera.scale, (box.y - camera.y) * camera.scale
        x, y = Fraction(camera.width, 2) + right - below / 2, Fraction(camera.height, 2) + below * ROW_HEIGHT
    else:  # a line straddles the edge of its cell here, where in a PNG it lies within
        (left, _), (top, _), inset = *camera.axes(), Fraction(line_width(camera.scale), 2)
        x, y = (box.x - left) * camera.scale + inset, (box.y - top) * camera.scale + inset
    slant, height = (-size / 2, size * ROW_HEIGHT) if camera.is_hexagonal and not has_hexagons else (0, size)
    return " ".join(f"{float(number):.7g}" for number in (size, 0, slant, height, x, y))


def runs(colours: NDArray[np.uint8]) -> Iterator[tuple[int, str]]:
    """For each colour, a rectangle for each run of it along a row, placed from the one before."""
    padded = np.pad(colours, ((0, 0), (1, 1)))
    changes = padded[:, 1:] != padded[:, :-1]
    check_size(int(np.count_nonzero(changes)) // 2 * SHORTEST_SHAPE)
    ys, xs = np.nonzero(changes)
    indices, lengths = padded[ys, xs + 1], np.diff(xs, append=0)
    for index in np.unique(indices[indices > 0]).tolist():
        own = indices == index
        moves = np.column_stack((np.diff(xs[own], prepend=0), np.diff(ys[own], prepend=0), lengths[own]))
        yield index, "".join(f"m{dx} {dy}h{length}v1h-{length}z" for dx, dy, length in moves.tolist())


def top_corner(column: int, row: int) -> str:
    return f"{column - row / 2 + 0.25:g} {(row - 1 / 6) * float(ROW_HEIGHT):.3f}"


def hexagons(colours: NDArray[np.uint8]) -> Iterator[tuple[int, str]]:
    check_size(int(np.count_nonzero(colours)) * len(HEXAGON))
    for index in np.unique(colours[colours > 0]).tolist():
        yield index, "".join(f"M{top_corner(x, y)}{HEXAGON}" for y, x in np.argwhere(colours == index).tolist())


def lattice(rows: int, columns: int) -> Iterator[str]:
    lines = [*(f"M{x} 0v{rows}" for x in range(columns)), *(f"M0 {y}h{columns}" for y in range(rows))]
    yield f'<path d="{"".join(lines)}"/>'


def honeycomb(rows: int, columns: int) -> Iterator[str]:
    """One row is drawn, and the others are copies of it."""
    name = f"row-of-{columns}"
    yield f'<path id="{name}" d="{"".join(f"M{top_corner(x, 0)}{HALF_HEXAGON}" for x in range(columns))}"/>'
    for row in range(1, rows):
        yield f'<use xlink:href="#{name}" x="{-row / 2:g}" y="{row * float(ROW_HEIGHT):.3f}"/>'
