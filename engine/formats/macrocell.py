"""Golly's macrocell format: a quadtree, one node a line, in which a square that recurs is written once."""

import re
from array import array
from dataclasses import replace

import numpy as np

from engine.errors import LifeError, PatternTooLarge, UnsupportedRule
from engine.formats.metadata import Metadata, description_lines, rule_field
from engine.formats.source import BLANK, error_at, place
from engine.geometry import Box, as_cells
from engine.pattern import Pattern
from engine.quadtree import LEAF_LEVEL, MAX_LEVEL, Quadtree, distinct, level_around
from engine.tree import Tree

MAX_LINES = 2_000_000  # more than a real file holds within the limit on bytes

_TILE_LEVEL = 3  # the file's leaves, here called tiles, are 8x8: four make one of ours
_CENTRE_Y = 1  # Golly puts the middle of the root at 0,1
_LONGEST_LINE = 2400  # characters of up to four bytes: Golly cannot read a line of 10,000 bytes
_NUMBER = r"([0-9]{1,18}+)"
_LINE = re.compile(
    rf"^{BLANK}*+(?:{f'{BLANK}++'.join([_NUMBER] * 5)}{BLANK}*+$|(?:#|\[M2\]).*+|([.*$]++){BLANK}*+$|(.++))",
    re.MULTILINE,
)
_MARKED = re.compile(r"\S?(?!\S)|R[BbSs]?[0-9/]|G[0-9]")  # as against text that follows the # at once
_TILE = re.compile(r"(?:[.*]{0,8}+\$){0,7}+[.*]{0,8}+\$*+")
_ROWS = [f"{bits:08b}"[::-1].replace("0", ".").replace("1", "*").rstrip(".") for bits in range(256)]
_ROW_BITS = {row.ljust(width, "."): bits for bits, row in enumerate(_ROWS) for width in range(9)}


def read_macrocell(text: str) -> Pattern:
    if text.count("\n") > MAX_LINES:
        raise PatternTooLarge(f"This macrocell file has more than {MAX_LINES:,} lines.")
    metadata = _read_comments(text)
    nodes, half = _Reader(text).read()
    tree = Tree(nodes.pruned().merged())
    x, y = (tree.box.x - half, tree.box.y - half + _CENTRE_Y) if tree.population else (0, 0)
    return replace(metadata.pattern(as_cells(())), body=tree, x=x, y=y)


def _read_comments(text: str) -> Metadata:
    metadata = Metadata(text)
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

    def __init__(self, text: str) -> None:
        self.text = text
        self.tiles = bytearray(8)
        self.layers: list[array[int]] = []  # from LEAF_LEVEL up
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
        if level <= _TILE_LEVEL:
            self.layers, root = [array("I", [0, 0, 0, 0, root, 0, 0, 0])], 1
        quarters, *layers = (np.array(layer, np.uint32).reshape(-1, 4) for layer in self.layers)
        tiles = np.frombuffer(self.tiles, np.uint8).reshape(-1, 8)
        leaves = tiles[quarters].reshape(-1, 2, 2, 8).swapaxes(2, 3).reshape(-1, 32).view(np.uint16)
        return Quadtree(leaves, layers[: max(level - LEAF_LEVEL, 0)], root), 2**level // 2

    def _add_tile(self, line: re.Match[str]) -> None:
        tile = _TILE.match(self.text, line.start(6))
        if tile and tile.end() < line.end(6):
            raise error_at(self.text, tile.end(), "A square of cells in a macrocell file has 8 rows of 8 at most.")
        self.levels.append(_TILE_LEVEL)
        self.rows.append(len(self.tiles) // 8)
        self.tiles += bytes(map(_ROW_BITS.__getitem__, line[6].split("$", 8)[:8])).ljust(8, b"\0")

    def _add_node(self, line: re.Match[str]) -> None:
        level, *children = map(int, line.group(1, 2, 3, 4, 5))
        if not LEAF_LEVEL <= level <= MAX_LEVEL:
            raise self._bad_level(level, line.start(1))
        while len(self.layers) <= level - LEAF_LEVEL:
            self.layers.append(array("I", [0, 0, 0, 0]))
        layer = self.layers[level - LEAF_LEVEL]
        for group, child in enumerate(children, 2):
            if child >= len(self.levels):
                raise error_at(self.text, line.start(group), f"Node {child} is used before it is defined.")
            if child and self.levels[child] != level - 1:
                detail = f"Node {child} has level {self.levels[child]}, so it is no quarter of a node of level {level}."
                raise error_at(self.text, line.start(group), detail)
            layer.append(self.rows[child])
        self.levels.append(level)
        self.rows.append(len(layer) // 4 - 1)

    def _bad_level(self, level: int, position: int) -> LifeError:
        line, column = place(self.text, position)
        if level == 1:
            detail = "This macrocell file is written for more than two states. Save it under a two-state rule."
            return UnsupportedRule(detail, line=line, column=column)
        if level > MAX_LEVEL:
            detail = f"This node is 2^{level} cells across; the limit is 2^{MAX_LEVEL}."
            return PatternTooLarge(detail, line=line, column=column)
        return error_at(self.text, position, f"A node's level is {LEAF_LEVEL} or more, not {level}.")


def write_macrocell(pattern: Pattern) -> str:
    lines = ["[M2] (Lifeserver)", f"#R {rule_field(pattern)}"]
    lines += [f"#G {pattern.generation}"] * bool(pattern.generation)
    for line in description_lines(pattern, name="#N", author="#O", comment="#C"):
        first, *more = (line[start : start + _LONGEST_LINE] for start in range(0, len(line), _LONGEST_LINE))
        lines += [first, *(f"#C {piece}" for piece in more)]
    if pattern.population:
        tree = pattern.body if isinstance(pattern.body, Tree) else Tree.from_cells(pattern.cells())
        box = Box(pattern.x, pattern.y - _CENTRE_Y, pattern.width, pattern.height)
        level = level_around(box)
        half = 2**level // 2
        lines += _node_lines(tree.square(-half - box.x, -half - box.y, level))
    return "\n".join([*lines, ""])


def _node_lines(nodes: Quadtree) -> list[str]:
    tiles, quarters = distinct(nodes.leaves.view(np.uint8).reshape(-1, 2, 8, 2).swapaxes(2, 3).reshape(-1, 8))
    lines = ["$".join([_ROWS[bits] for bits in tile]).rstrip("$") + "$" for tile in tiles[1:].tolist()]
    lines_before = 0  # the layer below
    for level, layer in enumerate([quarters.reshape(-1, 4), *nodes.layers], LEAF_LEVEL):
        numbers = np.where(layer, layer + lines_before, 0)[1:].tolist()
        lines_before = len(lines)
        lines += [f"{level} {nw} {ne} {sw} {se}" for nw, ne, sw, se in numbers]
    return lines
