"""An apgcode, such as xq4_153, alone or in its address at Catagolue. engine.analysis.apgcode describes the spelling."""

import re

from engine.errors import PatternTooLarge
from engine.formats.metadata import Metadata
from engine.formats.options import Options
from engine.formats.source import end_of, error_at
from engine.geometry import Cells, as_cells
from engine.pattern import Pattern

LONGEST = 2**15  # characters, so that reading one is always quick

_KIND = r"x[spq]\d++|yl\d++|ov|zz|methuselah|megasized|messless"
APGCODE = re.compile(
    r"""[\s"'<(]*+(?:(?:apg)?code\s*+[:=]?\s*+|(?:https?://)?[\w.]++/object/)?"""
    rf"(?P<code>(?P<kind>{_KIND})\\?_(?P<picture>\w*+))(?:/(?P<rule>[\w-]++)/?)?",
    re.IGNORECASE | re.ASCII,
)

_STRIP_HEIGHT = 5
_GAP = re.compile("[wx]|y[0-9a-z]")
_PICTURE = re.compile("(?>[0-9a-xz]++|y[0-9a-z])*+")
_CLOSING = re.compile(r"""[\s"'>).,;!?]*+""")


def read_apgcode(text: str, options: Options) -> Pattern:
    if len(text) > LONGEST:
        raise PatternTooLarge(f"This apgcode has more than {LONGEST:,} characters. Use RLE.")
    match = APGCODE.match(text)
    assert match
    kind, picture, start = match["kind"].lower(), match["picture"].lower(), match.start("picture")
    if not kind.startswith("x"):
        detail = "This apgcode names a kind of object, and holds no cells. Those that start with xs, xp or xq do."
        raise error_at(text, match.start("code"), detail)
    if (end := end_of(_PICTURE, picture)) < len(picture) or not picture:
        detail = "An apgcode of two states is like xq4_153: digits and letters follow its one _, and a y is never last."
        raise error_at(text, start + end, detail)
    if (end := end_of(_CLOSING, text, match.end())) < len(text):
        raise error_at(text, end, "This may or may not be more of the apgcode. Give one code alone, on one line.")

    metadata = Metadata(text, options, name=f"{kind}_{picture}")
    if match["rule"]:
        metadata.set_rule(match["rule"], match.start("rule"))
    pattern = metadata.pattern(_cells(picture))
    if kind.startswith("xs") and kind != f"xs{pattern.population}":
        detail = f"This apgcode is for {kind[2:22]} cells, but it holds {pattern.population}. Is some of it missing?"
        raise error_at(text, start, detail)
    return pattern


def _cells(picture: str) -> Cells:
    spelled_out = _GAP.sub(lambda gap: "0" * {"w": 2, "x": 3}.get(gap[0], 4 + int(gap[0][-1], 36)), picture)
    columns = [
        (x, _STRIP_HEIGHT * strip, int(column, 32))
        for strip, characters in enumerate(spelled_out.split("z"))
        for x, column in enumerate(characters)
        if column != "0"
    ]
    return as_cells([(x, top + y) for x, top, bits in columns for y in range(_STRIP_HEIGHT) if bits >> y & 1])
