"""Quadtrees in plain arrays, worked on a whole level at a time, so that the cost goes by distinct nodes, not cells."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import PatternTooLarge
from engine.geometry import Box, Cells, orient_rows
from engine.planes import States, from_planes, plane_count, to_planes

LEAF_LEVEL = 4  # a node of level k is a square of side 2^k
LEAF_SIDE = 2**LEAF_LEVEL
MAX_LEVEL = 1024
# A tree that is moved off its grid has a few times as many nodes, but a hostile one could have a million times.
_SPARE_NODES, _NODES_PER_NODE, MAX_NODES = 2**19, 16, 2**22

Ids = NDArray[np.uint32]
Leaves = NDArray[np.uint16]


class Quadtree(NamedTuple):
    """A square of cells. In every array, row 0 is the empty square.

    A row of `leaves` is 16 rows of cells, with column i in bit i, for each of the planes of engine.planes in turn.
    A row of `layers[0]` names four leaves (north-west, north-east, south-west, south-east), a row of `layers[1]` four
    rows of `layers[0]`, and so on up to `root`.
    """

    leaves: Leaves
    layers: Sequence[Ids]
    root: int

    @classmethod
    def from_cells(cls, cells: Cells, states: States) -> "Quadtree":
        """The tree of distinct cells that have no negative coordinate."""
        if not len(cells):
            return EMPTY
        places, owners = distinct(cells >> LEAF_LEVEL)
        count = plane_count(int(states.max()) + 1)
        leaves = np.zeros((len(places) + 1, count * LEAF_SIDE), np.uint16)
        xs, ys = (cells & LEAF_SIDE - 1).T
        for plane, bits in enumerate(to_planes(states, count)):
            np.bitwise_or.at(leaves, (owners + 1, plane * LEAF_SIDE + ys), (bits << xs).astype(np.uint16))
        layers = []
        while places.any():
            xs, ys = (places & 1).T
            places, owners = distinct(places >> 1)
            layers.append(np.zeros((len(places) + 1, 4), np.uint32))
            layers[-1][owners + 1, 2 * ys + xs] = np.arange(1, len(owners) + 1)
        return cls(leaves, layers, 1).merged()

    @classmethod
    def from_array(cls, states: States) -> "Quadtree":
        """The tree of rows of states, which lie in its north-west corner."""
        count = plane_count(int(states.max(initial=0)) + 1)
        rows, columns = (-(-side // LEAF_SIDE) for side in states.shape)
        leaves = np.zeros((rows * columns + 1, count, LEAF_SIDE), np.uint16)
        for plane, bits in enumerate(to_planes(states, count)):
            packed = np.zeros((rows * LEAF_SIDE, 2 * columns), np.uint8)
            packed[: len(bits), : -(-bits.shape[1] // 8)] = np.packbits(bits, axis=1, bitorder="little")
            leaves[1:, plane] = (
                packed.view(np.uint16).reshape(rows, LEAF_SIDE, -1).swapaxes(1, 2).reshape(-1, LEAF_SIDE)
            )
        merged, ids = distinct(leaves.reshape(len(leaves), -1))
        ids, layers = ids[1:].reshape(rows, columns), []
        while ids.size > 1:
            rows, columns = (-(-side // 2) for side in ids.shape)
            quarters = np.pad(ids, [(0, side % 2) for side in ids.shape]).reshape(rows, 2, columns, 2).swapaxes(1, 2)
            layer, ids = distinct(np.pad(quarters.reshape(-1, 4), ((1, 0), (0, 0))))
            ids = ids[1:].reshape(rows, columns)
            layers.append(layer)
        return cls(merged, layers, int(ids.item()))

    @property
    def level(self) -> int:
        return LEAF_LEVEL + len(self.layers)

    @property
    def size(self) -> int:
        """The number of nodes."""
        return len(self.leaves) + sum(map(len, self.layers))

    @property
    def planes(self) -> Leaves:
        """The leaves by id, plane and row."""
        return by_plane(self.leaves)

    def leaf_states(self, ids: Ids | slice = slice(None)) -> States:
        """Those leaves, each as rows of states."""
        return from_planes(unpacked(plane[ids]) for plane in self.planes.swapaxes(0, 1))

    def pruned(self) -> "Quadtree":
        """A copy without the nodes that the root does not reach."""
        ids, layers = np.array([0, self.root], np.uint32), []
        scratch = np.empty(max(self.counts), np.uint32)
        for layer in reversed(self.layers):
            # A row is fetched several times faster as one item than as four.
            ids, children = renumbered(layer.view("V16")[ids, 0].view(np.uint32), scratch)
            layers.append(children.reshape(-1, 4))
        return Quadtree(self.leaves.take(ids, axis=0), layers[::-1], min(self.root, 1))

    def merged(self) -> "Quadtree":
        """A copy with equal nodes made one, and sorted: equal pruned trees then have equal arrays."""
        leaves, ids = distinct(self.leaves)
        layers = []
        for layer in self.layers:
            merged, ids = distinct(ids[layer])
            layers.append(merged)
        return Quadtree(leaves, layers, int(ids[self.root]))

    def population(self) -> int:
        counts = np.bitwise_count(self.planes[:, 0]).sum(axis=1, dtype=np.int64)
        for layer in self.layers:
            if counts.dtype != object and counts.max() >= 2**61:
                counts = counts.astype(object)
            counts = counts[layer].sum(axis=1)
        return int(counts[self.root])

    def bounds(self) -> Box:
        """The live cells' bounding box, from the square's corner."""
        if not self.root:
            return Box(0, 0, 0, 0)
        left, right, top, bottom = (self._edge(axis, side) for axis in (0, 1) for side in (0, 1))
        return Box(left, top, right - left + 1, bottom - top + 1)

    def _edge(self, axis: int, side: int) -> int:
        """The least (side 0) or greatest (side 1) live x (axis 0) or y (axis 1)."""
        halves = (slice(0, 4, 2), slice(1, 4, 2)) if axis == 0 else (slice(0, 2), slice(2, 4))
        ids, position = np.array([self.root]), 0
        for layer in reversed(self.layers):
            children = layer[ids]
            half = side if np.count_nonzero(children[:, halves[side]]) else 1 - side
            ids, position = children[:, halves[half]].ravel(), 2 * position + half
            if len(ids) > 64:
                ids = np.unique(ids)
        lines = np.flatnonzero(
            unpacked(np.bitwise_or.reduce(self.leaves.take(ids, axis=0)[:, :LEAF_SIDE])).any(axis=axis)
        )
        return int(lines[-side]) + int(position * LEAF_SIDE)

    def cells(self, x: int, y: int) -> tuple[Cells, States]:
        """The cells and their states, in no order, measured from x, y. The sums wrap at 64 bits, so they must fit."""
        ids, places = np.array([self.root]), np.zeros((1, 2), np.uint64)
        steps = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], np.uint64)
        for layer in reversed(self.layers):
            children = layer[ids]
            parents, quarters = np.nonzero(children)
            ids, places = children[parents, quarters], 2 * places[parents] + steps[quarters]
        corners = (places * LEAF_SIDE - np.array((x % 2**64, y % 2**64), np.uint64)).view(np.int64)

        # List each distinct leaf's cells once, then repeat that list wherever the leaf occurs.
        owners, rows = np.nonzero(self.planes[:, 0])
        states = from_planes(unpacked(plane[owners, rows]) for plane in self.planes.swapaxes(0, 1))
        lines, columns = np.nonzero(states)
        listed = np.column_stack((columns, rows[lines])).astype(np.uint8)
        sizes = np.bincount(owners[lines], minlength=len(self.leaves))
        counts = sizes[ids]
        cells = np.repeat(corners, counts, axis=0)
        chosen = np.repeat(sizes.cumsum()[ids] - counts.cumsum(), counts) + np.arange(len(cells))
        cells += listed[chosen]
        return cells, states[lines, columns][chosen]

    def array(self, box: Box) -> States:
        """The box's rows of states."""
        x, y = box.x % LEAF_SIDE, box.y % LEAF_SIDE
        rows, columns = -(-(y + box.height) // LEAF_SIDE), -(-(x + box.width) // LEAF_SIDE)
        ids = self.blocks(Box(box.x >> LEAF_LEVEL, box.y >> LEAF_LEVEL, columns, rows), LEAF_LEVEL)
        planes = by_plane(self.leaves.take(ids, axis=0)).transpose(2, 0, 3, 1)
        bands = (plane.reshape(-1, columns) for plane in planes)
        states = from_planes(unpacked(band[y : y + box.height]) for band in bands)
        return states.reshape(box.height, -1)[:, x : x + box.width]

    def oriented(self, orientation: int) -> "Quadtree":
        """The square turned or mirrored in place."""
        leaves = np.packbits(orient_rows(unpacked(self.planes), orientation), axis=-1, bitorder="little")
        order = orient_rows(np.arange(4).reshape(2, 2), orientation).ravel()
        layers = [layer.take(order, axis=1) for layer in self.layers]
        return Quadtree(np.ascontiguousarray(leaves).view(np.uint16).reshape(self.leaves.shape), layers, self.root)

    def blocks(self, box: Box, level: int) -> Ids:
        """The nodes of that level, as they lie in a box that is measured in such nodes and may overhang the square."""
        found = np.zeros((box.height, box.width), np.uint32)
        depth = self.level - level
        inside = box.intersection(Box(0, 0, 1 << depth, 1 << depth))
        if inside is None:
            return found
        ids, x, y = np.array([[self.root]], np.uint32), 0, 0
        for below in reversed(range(depth)):
            pairs = self.layers[level - LEAF_LEVEL + below].view(np.uint64)  # the upper two quarters, and the lower
            ids = np.hstack((pairs[:, 0][ids], pairs[:, 1][ids])).view(np.uint32).reshape(2 * len(ids), -1)
            left, top = (inside.x >> below) - 2 * x, (inside.y >> below) - 2 * y
            right, bottom = (inside.right - 1 >> below) - 2 * x, (inside.bottom - 1 >> below) - 2 * y
            ids, x, y = ids[top : bottom + 1, left : right + 1], inside.x >> below, inside.y >> below
        found[y - box.y : inside.bottom - box.y, x - box.x : inside.right - box.x] = ids
        return found

    def grown(self, level: int) -> "Quadtree":
        """The same cells in the north-west corner of a square of at least that level."""
        if level <= self.level:
            return self
        roots = [self.root] + [min(self.root, 1)] * (level - self.level)
        layers = [np.array([(0, 0, 0, 0), (root, 0, 0, 0)], np.uint32) for root in roots[:-1]]
        return Quadtree(self.leaves, [*self.layers, *layers], roots[-1])

    def square(self, x: int, y: int, level: int, max_nodes: int = MAX_NODES) -> "Quadtree":
        """The square of that level with its corner at any x, y.

        Each new node straddles two by two old ones, at an offset that is the same throughout its level. So those four
        name it, and the work is done once for each distinct four.
        """
        source = self.grown(level)
        fours = np.zeros((2, 2, 2), np.uint32)
        fours[1] = source.blocks(Box(x >> level, y >> level, 2, 2), level)
        layers, made = [], 0
        limit = min(_SPARE_NODES + _NODES_PER_NODE * self.size, max_nodes)
        for below in reversed(range(LEAF_LEVEL, level)):
            sixteens = source.layers[below - LEAF_LEVEL][fours].reshape(-1, 2, 2, 2, 2).swapaxes(2, 3).reshape(-1, 4, 4)
            left, top = x >> below & 1, y >> below & 1
            parts = np.stack([sixteens[:, i : i + 2, j : j + 2] for i in (top, top + 1) for j in (left, left + 1)], 1)
            # Where the new nodes line up with the old, the neighbours add nothing but needless distinctions.
            parts[..., 1] *= bool(x % (1 << below))
            parts[..., 1, :] *= bool(y % (1 << below))
            fours, children = distinct(parts.reshape(-1, 4))
            fours = fours.reshape(-1, 2, 2)
            layers.append(children.reshape(-1, 4))
            if (made := made + len(fours)) > limit:
                raise PatternTooLarge(f"At this position the pattern needs more than {limit:,} quadtree nodes.")
        west, east = (source.planes[fours[..., half]].swapaxes(1, 2) for half in (0, 1))
        rows = (west >> x % LEAF_SIDE | east << LEAF_SIDE - x % LEAF_SIDE).reshape(len(fours), -1, 2 * LEAF_SIDE)
        leaves = rows[..., y % LEAF_SIDE :][..., :LEAF_SIDE].reshape(len(fours), -1)
        return Quadtree(leaves, layers[::-1], 1).merged()

    def to_bytes(self) -> bytes:
        """The arrays of a pruned tree, whose lengths are its `counts`."""
        return b"".join(
            [self.leaves.astype("<u2").tobytes(), *(layer.astype("<u4").tobytes() for layer in self.layers)]
        )

    @property
    def counts(self) -> list[int]:
        return [len(self.leaves), *map(len, self.layers)]

    @classmethod
    def from_bytes(cls, data: bytes, counts: list[int], planes: int = 1) -> "Quadtree":
        """Raises ValueError if they are no tree."""
        leaves = np.frombuffer(data, "<u2", counts[0] * planes * LEAF_SIDE).reshape(counts[0], -1)
        rows = np.frombuffer(data, "<u4", offset=leaves.nbytes).reshape(sum(counts[1:]), 4)
        layers = np.split(rows, np.cumsum(counts[1:], dtype=np.int64))[:-1]
        if len(layers) > MAX_LEVEL - LEAF_LEVEL or any(map(np.greater_equal, map(np.max, layers), counts)):
            raise ValueError("A node names one that is not there.")
        return cls(leaves, layers, counts[-1] - 1)


EMPTY = Quadtree(np.zeros((1, LEAF_SIDE), np.uint16), (), 0)


def level_around(box: Box) -> int:
    """The level of the smallest square centred on 0,0 that holds the box and is more than a leaf."""
    level = max(-box.x - 1, -box.y - 1, box.right - 1, box.bottom - 1, LEAF_SIDE - 1).bit_length() + 1
    check_level(level)
    return level


def check_level(level: int) -> None:
    if level > MAX_LEVEL:
        raise PatternTooLarge(f"This pattern would leave the plane, which is 2^{MAX_LEVEL} cells across.")


def distinct(rows: NDArray[Any]) -> tuple[NDArray[Any], Ids]:
    """np.unique(rows, axis=0, return_inverse=True), but faster, in an order that puts a row of zeros first."""
    keys = np.ascontiguousarray(rows).view(np.uint64).T
    order = np.lexsort(keys)
    is_new = np.zeros(len(rows), np.bool_)
    is_new[:1] = True
    for key in keys.take(order, axis=1):
        is_new[1:] |= key[1:] != key[:-1]
    inverse = np.empty(len(rows), np.uint32)
    inverse[order] = is_new.cumsum() - 1
    return rows[order[is_new]], inverse


def renumbered(ids: Ids, scratch: Ids) -> tuple[Ids, Ids]:
    """0 and the other distinct ids, and each id's place among them. `scratch` is longer than any id.

    It needs no sorting and no clearing: each id leaves its place in the scratch, and the one that stays is kept.
    """
    every = np.concatenate([np.zeros(1, np.intp), ids.ravel()])
    places = np.arange(len(every), dtype=np.uint32)
    scratch[every] = places
    scratch[0] = 0
    kept = every.compress(scratch.take(every) == places)
    scratch[kept] = places[: len(kept)]
    return kept.astype(np.uint32), scratch.take(every[1:]).reshape(ids.shape)


def by_plane(leaves: Leaves) -> Leaves:
    """With the last axis split into planes and rows."""
    return leaves.reshape(*leaves.shape[:-1], leaves.shape[-1] // LEAF_SIDE, LEAF_SIDE)


def unpacked(rows: Leaves) -> NDArray[np.uint8]:
    """Rows of cells with a byte for each cell, along a new last axis."""
    return np.unpackbits(np.ascontiguousarray(rows).view(np.uint8), bitorder="little").reshape(*rows.shape, LEAF_SIDE)
