"""Work on the parts of patterns: what the index keeps of one, what it is made of, and what a search looks for."""

import base64
import json
from collections import Counter
from contextlib import suppress
from functools import cache
from math import inf
from pathlib import Path
from typing import Any

import numpy as np

import engine
from engine.analysis.copies import anchors_of, forms_of, places_of, take_copies
from engine.analysis.names import NAMES
from engine.analysis.objects import Cycle
from engine.analysis.pieces import Cut, Pieces, cut_up
from engine.analysis.stepper import Stepper, is_sparse, to_cells
from engine.errors import PatternTooLarge
from patterns import limits

CLASSICS = Path(__file__).parents[1] / "presets" / "objects.json"

_KINDS_TRIED, _LARGEST_TRIED, _LONGEST_PERIOD = 200, 200, 64  # of the pieces that belong to no classic


def parts_of(pattern: engine.Pattern) -> dict[str, Any]:
    """`pieces` has the places of each key, in base64. Both are empty for a pattern that is too large."""
    with suppress(PatternTooLarge):
        if len((cut := cut_up(pattern)).pieces) <= limits.MAX_PIECES:
            return {"pieces": _by_key(cut.pieces), "made_of": _made_of(cut)}
    return {"pieces": {}, "made_of": []}


def _by_key(pieces: Pieces) -> dict[str, str]:
    pieces = pieces[np.argsort(pieces["key"], kind="stable")]
    keys, starts = np.unique(pieces["key"], return_index=True)
    kinds = zip(keys.tolist(), np.split(places_of(pieces), starts)[1:], strict=True)
    commonest = sorted(kinds, key=lambda kind: -len(kind[1]))[: limits.MAX_KINDS_OF_PIECE]
    return {str(key): base64.b64encode(places.tobytes()).decode() for key, places in commonest}


def classic_object(source: bytes) -> dict[str, Any]:
    """A preset's entry in objects.json. Its anchors spare most patterns the search for it."""
    identity = engine.identify(pattern := engine.read_pattern(source), seconds=inf)
    motion = {name: getattr(identity, name) for name in ("kind", "period", "dx", "dy")}
    return {"rle": source.decode(), "motion": motion, "anchors": anchors_of(forms_of(pattern, identity))}


@cache
def _classics() -> dict[str, Any]:
    return dict(json.loads(CLASSICS.read_bytes()))


def _made_of(cut: Cut) -> list[dict[str, Any]]:
    """Classics by their slugs, and then other objects by their apgcodes. No object is made of itself.

    The largest classics take their pieces first, so that the blocks of a gun do not count as blocks too.
    """
    rest, keys, found = cut.pieces, set(cut.pieces["key"].tolist()), list[dict[str, Any]]()
    likely = [
        (engine.read_pattern(classic["rle"]), engine.Identity(**classic["motion"], summary=""), slug)
        for slug, classic in _classics().items()
        if not keys.isdisjoint(classic["anchors"])
    ]
    for pattern, identity, slug in sorted(likely, key=lambda each: -each[0].population):
        count, left = take_copies(forms_of(pattern, identity), rest)
        if count and (count > 1 or len(left) or found):
            found.append({"slug": slug, "count": count})
            rest = left
    return found + (_other_objects(cut, rest) if len(cut.pieces) > 1 and is_sparse(cut.rule) else [])


def _other_objects(cut: Cut, rest: Pieces) -> list[dict[str, Any]]:
    """Those that are one piece. One that has a name also has its cells, in case the gallery lacks it."""
    stepper, objects = Stepper(cut.rule, inf), dict[str, dict[str, Any]]()
    for key, count in Counter(rest["key"][rest["population"] <= _LARGEST_TRIED].tolist()).most_common(_KINDS_TRIED):
        if (cycle := Cycle.find(stepper, cut.cells_of(key), _LONGEST_PERIOD)) and (code := cycle.apgcode):
            objects.setdefault(code, {"apgcode": code, "count": 0})["count"] += count
            if code in NAMES:
                rle = engine.write_pattern(engine.Pattern.from_cells(to_cells(cycle.keys), cut.rule, x=0, y=0))
                objects[code].update(name=NAMES[code], rle=rle)
    return list(objects.values())
