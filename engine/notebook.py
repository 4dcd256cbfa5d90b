"""A pattern as a notebook's output: a picture, and over it the site's own player, which needs no server here.

A notebook that is not trusted loses its frames, so the picture shows.
"""

import base64
import html
import json
import posixpath
import re
import zlib
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any

from engine.errors import LifeError, PatternTooLarge
from engine.evolution import definition_on
from engine.formats import write_pattern
from engine.pattern import Pattern
from engine.pictures import render
from engine.space import Space

WIDTH, HEIGHT = 480, 360
MOST_CELLS, LONGEST_SIDE = 100_000, 2048  # that are played
MOST_PACKED_BYTES = 150_000  # the player and its pattern

_TOO_LARGE = "It is too large to play here. A room can run it."
_ENTRY = "notebook/player.js"
_SIGNALS = "vendor/signals-core/signals-core.module.js"  # all that the player takes from Preact
_IMPORT = re.compile(r'(?<=from ")[.@][^"]+(?=";)')
_COMMENTS = re.compile(r"^ *(?:/\*.*?\*/|//[^\n]*)?", re.MULTILINE | re.DOTALL)  # and indents


def picture(pattern: Pattern) -> bytes:
    return render(pattern, theme="light", frame="board" if pattern.grid else "pattern", cell=16, width=WIDTH)


def image(png: bytes, description: str) -> str:
    return f'<img src="data:image/png;base64,{base64.b64encode(png).decode()}" alt="{html.escape(description)}">'


def as_html(pattern: Pattern) -> str:
    """Its size is bounded, however large the pattern is."""
    still = image(picture(pattern), pattern.name[:200] or "A pattern")
    try:
        page = html.escape(_player_page(pattern), quote=False).replace("'", "&#39;")
    except LifeError as error:
        return f"{still}<p>{html.escape(str(error))}</p>"
    cover = f"grid-area:1/1;width:100%;height:100%;min-height:{HEIGHT}px;border:1px solid #ccc;box-sizing:border-box"
    player = f"""<iframe title="Player" sandbox="allow-scripts" style="{cover}" srcdoc='{page}'></iframe>"""
    return f'<div style="display:grid;max-width:{WIDTH}px"><div style="grid-area:1/1">{still}</div>{player}</div>'


def _player_page(pattern: Pattern) -> str:
    space = pattern.grid or Space()
    sides = (pattern.width, pattern.height, space.width or 0, space.height or 0)
    if pattern.population > MOST_CELLS or max(sides) > LONGEST_SIDE:
        raise PatternTooLarge(_TOO_LARGE)
    contents = {"modules": _modules(), "setup": _setup(pattern, space), "generation": str(pattern.generation)}
    if len(packed := zlib.compress(json.dumps(contents).encode())) > MOST_PACKED_BYTES:
        raise PatternTooLarge(_TOO_LARGE)
    tokens = "".join(re.findall(r'\[data-theme="light"] {.*?}', _read("static/css/tokens.css"), re.DOTALL))
    page = Template(_read("templates/notebook.html"))
    return page.substitute(tokens=tokens, entry=_ENTRY, packed=base64.b64encode(packed).decode())


def _setup(pattern: Pattern, space: Space) -> dict[str, Any]:
    """What life/engine/sandbox.js starts from."""
    rule = definition_on(pattern.rule, space)
    if rule.get("kernel", "none") == "none":
        raise LifeError("Its rule cannot be played here. A room can run it.")
    # Where there is no edge, all that can matter to a rule is whether a place, or a generation, is odd.
    x = pattern.x - space.box.x if space.width else pattern.x % 2
    y = pattern.y - space.box.y if space.height else pattern.y % 2
    rle = write_pattern(Pattern(pattern.body, pattern.rule), "rle").partition("!")[0]
    return {"rle": rle, "rule": rule, "space": space.as_json(), "at": [x, y], "generation": pattern.generation % 2}


@cache
def _modules() -> dict[str, str]:
    """The player's sources by path. They import each other by those paths, which the page then maps."""
    sources: dict[str, str] = {}

    def add(path: str) -> str:
        if path not in sources:
            sources[path] = ""
            sources[path] = _IMPORT.sub(
                lambda named: add(_resolved(named[0], path)), _COMMENTS.sub("", _read(f"static/{path}"))
            )
        return path

    add(_ENTRY)
    return sources


def _resolved(specifier: str, importer: str) -> str:
    if specifier.startswith("@preact/signals"):
        return _SIGNALS
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), specifier))


def _read(path: str) -> str:
    return files("frontend").joinpath(path).read_text("utf-8")
