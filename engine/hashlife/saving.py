"""A plane as bytes: b"P", a version, and then, compressed, a line of JSON, the leaves, and each layer of nodes."""

import json
import zlib

import numpy as np

from engine.errors import LifeError
from engine.quadtree import LEAF_LEVEL, LEAF_SIDE, MAX_LEVEL, Quadtree
from engine.rule import Rule

_MAGIC = b"P\x01"


def pack(rule: Rule, generation: int, nodes: Quadtree) -> bytes:
    """The tree is pruned, and centred on 0,0."""
    facts = json.dumps([str(rule), generation, len(nodes.leaves), [len(layer) for layer in nodes.layers]])
    arrays = [nodes.leaves.astype("<u2").tobytes(), np.concatenate(nodes.layers).astype("<u4").tobytes()]
    return _MAGIC + zlib.compress(b"".join([facts.encode(), b"\n", *arrays]), 1)


def unpack(data: bytes) -> tuple[Rule, int, Quadtree]:
    if not data.startswith(_MAGIC):
        raise LifeError("This board was not saved by this version of Lifeserver.", code="unreadable_board")
    try:
        facts, _, arrays = zlib.decompress(data[len(_MAGIC) :]).partition(b"\n")
        rule, generation, leaf_count, sizes = json.loads(facts)
        leaves = np.frombuffer(arrays, "<u2", leaf_count * LEAF_SIDE).reshape(-1, LEAF_SIDE)
        rows = np.frombuffer(arrays, "<u4", offset=leaves.nbytes).reshape(sum(sizes), 4)
        layers = np.split(rows, np.cumsum(sizes[:-1], dtype=np.int64))
        links_are_good = all(layer.max() < len(below) for layer, below in zip(layers, [leaves, *layers], strict=False))
        if links_are_good and LEAF_LEVEL + len(layers) <= MAX_LEVEL:
            return Rule.parse(rule), int(generation), Quadtree(leaves, layers, len(layers[-1]) - 1)
    except (zlib.error, ValueError, TypeError):
        pass
    raise LifeError("This saved board is damaged.", code="unreadable_board")
