"""Golly's macrocell format: a quadtree, one node a line, in which a square that recurs is written once."""

import re
from array import array

import numpy as np

from engine.bodies import Tree
from engine.errors import LifeError, PatternTooLarge
from engine.formats.metadata import Metadata, description_lines, rule_field
from engine.formats.options import Options
from engine.formats.rule_files import table_lines
from engine.formats.source import BLANK, error_at, place
from engine.geometry import Box
from engine.pattern import Pattern
from engine.planes import States, plane_count, to_planes
from engine.quadtree import LEAF_LEVEL, LEAF_SIDE, MAX_LEVEL, Ids, Leaves, Quadtree, distinct, level_around
from engine.rule import Rule

MAX_LINES = 2_000_000  # more than a real file holds within the limit on bytes

# A two-state file's leaves, here called tiles, are 8x8: four make one of ours. With more states they are nodes of
# level 1, which hold four states.
_TILE_LEVEL = 3
_CENTRE_Y = 1  # Golly puts the middle of the root at 0,1
_LONGEST_LINE = 9_900  # bytes; in this format Golly cannot read a line of 10,000
_NUMBER = r"([0-9]{1,18}+)"
_LINE = re.compile(
    rf"^{BLANK}*+(?:{f'{BLANK}++'.join([_NUMBER] * 5)}{BLANK}*+$|(?:#|\[M2\]).*+|([.*$]++){BLANK}*+$|(.++))",
    re.MULTILINE,
)
_MARKED = re.compile(r"\S?(?!\S)|R[BbSs]?[0-9/]|G[0-9]")  # as against text that follows the # at once
_TILE = re.compile(r"(?>[.*]{0,8}+\$){0,7}+[.*]{0,8}+\$*+")
_ROWS = [f"{bits:08b}"[::-1].replace("0", ".").replace("1", "*").rstrip(".") for bits in range(256)]
_ROW_BITS = {row.ljust(width, "."): bits for bits, row in enumerate(_ROWS) for width in range(9)}


def read_macrocell(text: str, options: Options) -> Pattern:
    if text.count("\n") > MAX_LINES:
        raise PatternTooLarge(f"This macrocell file has more than {MAX_LINES:,} lines.")
    metadata = _read_comments(text, options)
    nodes, half = _Reader(metadata).read()
    # Without their marks some nodes are empty, and only merging shows which.
    tree = Tree(nodes.merged().pruned() if metadata.is_history else nodes.pruned().merged())
    return metadata.placed(tree, tree.box.moved(-half, _CENTRE_Y - half) if tree.population else tree.box)


def _read_comments(text: str, options: Options) -> Metadata:
    metadata = Metadata(text, options)
    for position, line in metadata.comment_lines("#"):
        mark, rest = (line[:1], line[1:]) if _MARKED.match(line) else ("", line)
        if mark == "R":
            metadata.set_rule(rest, position)
        elif mark == "G":
            metadata.add_fields(f"Gen={rest}", position)
        elif mark in ("N", "O"):
            metadata.add_credit("Name" if mark == "N" else "Author", rest)
        else:
            metadata.add_comment(rest if mark in ("C", "c", "D") else line)
    return metadata


class _Reader:
    """Sorts a file's nodes, which are numbered in one sequence, into a layer for each level."""

    def __init__(self, metadata: Metadata) -> None:
        self.text, self.metadata, self.states = metadata.text, metadata, metadata.states
        self.tiles = bytearray(8)
        self.layers: list[array[int]] = []  # from level 1 up
        self.levels, self.rows = array("I", [0]), array("I", [0])  # by a node's number: its layer, and its row there

    def read(self) -> tuple[Quadtree, int]:
        """The last node's tree, and half the side of that node."""
        for line in _LINE.finditer(self.text):
            if line[1]:
                self._add_node(line)
            elif line[6]:
                self._add_tile(line)
            elif line[7]:
                detail = "A macrocell line is a square such as .*$..*$***$ or five numbers such as 4 0 1 2 0."
                raise error_at(self.text, line.start(7), detail)
        level, root = self.levels[-1], self.rows[-1]
        for above in range(level + 1, LEAF_LEVEL + 1):  # a small root goes in the corner of a leaf
            self._layer(above).extend((root, 0, 0, 0))
            root = len(self._layer(above)) // 4 - 1
        layers = [np.array(layer, np.uint32).reshape(-1, 4) for layer in self.layers]
        return Quadtree(self._leaves(layers[:LEAF_LEVEL]), layers[LEAF_LEVEL:level], root), 2**level // 2

    def _leaves(self, layers: list[Ids]) -> Leaves:
        """The nodes of the last of these layers, which start at level 1."""
        tiles = np.frombuffer(self.tiles, np.uint8).reshape(-1, 1, 8)
        if len(tiles) == 1:
            states = np.arange(self.states, dtype=np.uint8).reshape(-1, 1, 1)
            if self.metadata.is_history:
                states %= 2  # the odd states are alive
            for layer in layers[:_TILE_LEVEL]:
                states = _joined(states[layer])
            planes = np.stack(list(to_planes(states, plane_count(int(states.max()) + 1))), axis=1)
            tiles = np.packbits(planes, axis=-1, bitorder="little")[..., 0]
        quarters = tiles[layers[-1]].reshape(len(layers[-1]), 2, 2, -1, 8)
        return quarters.transpose(0, 3, 1, 4, 2).reshape(len(quarters), -1).view(np.uint16)

    def _layer(self, level: int) -> "array[int]":
        while len(self.layers) < level:
            self.layers.append(array("I", [0, 0, 0, 0]))
        return self.layers[level - 1]

    def _add_tile(self, line: re.Match[str]) -> None:
        if self.layers and len(self.layers[0]) > 4:
            raise error_at(self.text, line.start(6), "A file with nodes of level 1 cannot have squares of cells too.")
        tile = _TILE.match(self.text, line.start(6))
        if tile and tile.end() < line.end(6):
            raise error_at(self.text, tile.end(), "A square of cells in a macrocell file has 8 rows of 8 at most.")
        self.levels.append(_TILE_LEVEL)
        self.rows.append(len(self.tiles) // 8)
        self.tiles += bytes(map(_ROW_BITS.__getitem__, line[6].split("$", 8)[:8])).ljust(8, b"\0")

    def _add_node(self, line: re.Match[str]) -> None:
        level, *children = map(int, line.group(1, 2, 3, 4, 5))
        if not (LEAF_LEVEL if len(self.tiles) > 8 else 1) <= level <= MAX_LEVEL:
            raise self._bad_level(level, line.start(1))
        layer = self._layer(level)
        for group, child in enumerate(children, 2):
            if level == 1:
                if child >= self.states:
                    raise self.metadata.lacks_state(child, line.start(group))
                layer.append(child)
                continue
            if child >= len(self.levels):
                raise error_at(self.text, line.start(group), f"Node {child} is used before it is defined.")
            if child and self.levels[child] != level - 1:
                detail = f"Node {child} has level {self.levels[child]}, so it is no quarter of a node of level {level}."
                raise error_at(self.text, line.start(group), detail)
            layer.append(self.rows[child])
        self.levels.append(level)
        self.rows.append(len(layer) // 4 - 1)

    def _bad_level(self, level: int, position: int) -> LifeError:
        if level > MAX_LEVEL:
            line, column = place(self.text, position)
            detail = f"This node is 2^{level} cells across; the limit is 2^{MAX_LEVEL}."
            return PatternTooLarge(detail, line=line, column=column)
        least = LEAF_LEVEL if len(self.tiles) > 8 else 1
        return error_at(self.text, position, f"A node's level is {least} or more, not {level}.")


def _joined(quarters: States) -> States:
    """Squares from their four quarters each."""
    count, _, side, _ = quarters.shape
    return quarters.reshape(count, 2, 2, side, side).swapaxes(2, 3).reshape(count, 2 * side, 2 * side)


def write_macrocell(pattern: Pattern) -> str:
    lines = ["[M2] (Lifeserver)", f"#R {rule_field(pattern)}"]
    lines += [f"#G {pattern.generation}"] * bool(pattern.generation)
    lines += description_lines(pattern, name="#N", author="#O", comment="#C", longest=_LONGEST_LINE)
    if pattern.population:
        box = Box(pattern.x, pattern.y - _CENTRE_Y, pattern.width, pattern.height)
        level = level_around(box)
        half = 2**level // 2
        nodes = pattern.body.tree().square(-half - box.x, -half - box.y, level)
        lines += _node_lines(nodes, pattern.rule)
    return "\n".join([*lines, *table_lines(pattern.rule), ""])


def _node_lines(nodes: Quadtree, rule: Rule) -> list[str]:
    if rule.states > 2:
        first_level, layers = 1, _layers_within(nodes.leaf_states())
        lines = []
    else:
        tiles, quarters = distinct(nodes.leaves.view(np.uint8).reshape(-1, 2, 8, 2).swapaxes(2, 3).reshape(-1, 8))
        first_level, layers = LEAF_LEVEL, [quarters.reshape(-1, 4)]
        lines = ["$".join([_ROWS[bits] for bits in tile]).rstrip("$") + "$" for tile in tiles[1:].tolist()]
    lines_before = 0  # the layer below
    for level, layer in enumerate([*layers, *nodes.layers], first_level):
        numbers = np.where(layer, layer + lines_before, 0)[1:].tolist()
        lines_before = len(lines)
        lines += [f"{level} {nw} {ne} {sw} {se}" for nw, ne, sw, se in numbers]
    return lines


def _layers_within(leaves: States) -> list[Ids]:
    """The nodes of level 1 and up that make these leaves, which are the last layer."""
    ids, layers = leaves.astype(np.uint32), []
    for side in (LEAF_SIDE >> level for level in range(1, LEAF_LEVEL)):
        layer, ids = distinct(ids.reshape(-1, side, 2, side, 2).swapaxes(2, 3).reshape(-1, 4))
        layers.append(layer)
    return [*layers, ids.reshape(-1, 4)]
