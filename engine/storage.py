"""Universes and patterns as compact bytes, which load without parsing any text."""

from collections.abc import Callable

import numpy as np

from engine import packing
from engine.bodies import Body, CellList, Tree
from engine.grid import Grid, growing
from engine.hashlife import InfinitePlane, plane
from engine.pattern import Pattern
from engine.quadtree import Quadtree
from engine.rule import Rule
from engine.space import Space
from engine.universe import Universe

_READERS: dict[bytes, Callable[[bytes], Universe]] = {
    plane.KIND: InfinitePlane.from_bytes,
    growing.KIND: growing.GrowingBoard.from_bytes,
}
_PATTERN = b"B"
_PLAIN_FIELDS = ("x", "y", "generation", "name", "author")


def universe_from_bytes(data: bytes) -> Universe:
    """Rebuild what `to_bytes()` saved."""
    return _READERS.get(data[:1], Grid.from_bytes)(data)


def pack_pattern(pattern: Pattern) -> bytes:
    facts = {name: getattr(pattern, name) for name in (*_PLAIN_FIELDS, "comments", "notices")}
    facts.update(rule=pattern.rule.text, grid=pattern.grid and str(pattern.grid)[1:])
    if isinstance(body := pattern.body, Tree):
        facts["tree"] = [body.nodes.counts, body.nodes.planes.shape[1]]
        return packing.pack(_PATTERN, facts, body.nodes.to_bytes())
    steps = np.diff(body.cells(), axis=0, prepend=0)  # they compress much better than the cells
    return packing.pack(_PATTERN, facts, steps.astype("<i8").tobytes() + body.states().tobytes())


def unpack_pattern(data: bytes) -> Pattern:
    with packing.unpacked(_PATTERN, data) as (facts, arrays):
        body: Body
        if "tree" in facts:
            body = Tree(Quadtree.from_bytes(arrays, *facts["tree"]))
        else:
            steps = np.frombuffer(arrays, "<i8", len(arrays) // 17 * 2).reshape(-1, 2)
            body = CellList(steps.cumsum(axis=0), np.frombuffer(arrays, np.uint8, offset=steps.nbytes))
        return Pattern(
            body,
            Rule.parse(facts["rule"]),
            grid=(grid := facts["grid"]) and Space.parse(grid),
            comments=tuple(facts["comments"]),
            notices=tuple(facts["notices"]),
            **{name: facts[name] for name in _PLAIN_FIELDS},
        )
