"""HashLife's recursion, on a stack of its own so that it can stop at any point, for the clock or for a collection.

The result of a node comes from thirteen results one level down. Nine overlapping squares are run for the first half
of the time; the four squares that those results make up are run for the second half. For a step that is shorter than
the node could do, the nine only give their middles, and the four do all of the step.

A step is a number of generations up to what a node of four leaves can do, and then one more for each doubling.
The kernel takes either `circuits` or a `tree`, and is compiled apart for each, when it is first used.
"""

import numpy as np
from numpy.typing import NDArray

from engine.compiling import Word, inlined, kernel
from engine.hashlife.byte_leaves import Tree, middle_of_bytes, run_bytes
from engine.hashlife.leaves import Circuits, middle_of_bits, run_bits
from engine.hashlife.records import BYTE_LEVEL, NE, NW, RESULT, SE, SW, UNKNOWN, Arrays, expect, fetch, join, question
from engine.quadtree import LEAF_LEVEL, Ids

LOWEST_ROOT = LEAF_LEVEL + 1
LEAF_GENERATIONS = 8
# The stack has a frame for each level: the nine and the four, each replaced by its result in turn; the node itself;
# and the record that is to hold its result. `turns` says how far each frame has come.
NINE, THIRTEEN = 9, 13
NODE, MEMO, FRAME = 13, 14, 16
RECORDS_PER_TURN = 32  # no turn of the main loop makes more
_MOST_CACHED = 2**16  # records; in a table no larger, fetching ahead only costs time


def step_for(generations: int, leaf_level: int) -> int:
    """The generations are a power of two, or no more than half the side of a leaf."""
    most = 2**leaf_level // 2
    return generations if generations <= most else most + generations.bit_length() - leaf_level


@inlined
def _is_whole_step(step: int, level: int, leaf_level: int) -> bool:
    return step >= (1 << leaf_level - 1) + level - leaf_level - 1


@inlined
def _grandchild(records: Ids, node: Word, row: int, column: int) -> Word:
    return records[records[node, row & 2 | column >> 1 & 1], (row & 1) << 1 | column & 1]


@inlined
def _grandchildren(records: Ids, node: Word, row: int, column: int) -> tuple[Word, Word, Word, Word]:
    """The two by two that start there."""
    nw, ne = _grandchild(records, node, row, column), _grandchild(records, node, row, column + 1)
    return nw, ne, _grandchild(records, node, row + 1, column), _grandchild(records, node, row + 1, column + 1)


@inlined
def _middle(table: Arrays, level: int, leaf_level: int, nw: Word, ne: Word, sw: Word, se: Word) -> Word:
    """The square of that level in the middle of four others."""
    records = table[0]
    if level > leaf_level:
        return join(table, records[nw, SE], records[ne, SW], records[sw, NE], records[se, NW])
    if leaf_level == BYTE_LEVEL:
        return middle_of_bytes(table, nw, ne, sw, se)
    return middle_of_bits(table, nw, ne, sw, se)


@inlined
def _split(table: Arrays, stack: Ids, level: int) -> None:
    """Fill in the nine squares. It is written out so that each grandchild is read, and each hash worked out, once."""
    records, node = table[0], stack[level, NODE]
    north, south = _grandchildren(records, node, 0, 1), _grandchildren(records, node, 2, 1)
    west, east = _grandchildren(records, node, 1, 0), _grandchildren(records, node, 1, 2)
    middle = _grandchildren(records, node, 1, 1)
    if len(records) > _MOST_CACHED:
        expect(table, north[NW], north[NE], north[SW], north[SE])
        expect(table, west[NW], west[NE], west[SW], west[SE])
        expect(table, middle[NW], middle[NE], middle[SW], middle[SE])
        expect(table, east[NW], east[NE], east[SW], east[SE])
        expect(table, south[NW], south[NE], south[SW], south[SE])
    stack[level, 0], stack[level, 2] = records[node, NW], records[node, NE]
    stack[level, 6], stack[level, 8] = records[node, SW], records[node, SE]
    stack[level, 1] = join(table, north[NW], north[NE], north[SW], north[SE])
    stack[level, 3] = join(table, west[NW], west[NE], west[SW], west[SE])
    stack[level, 4] = join(table, middle[NW], middle[NE], middle[SW], middle[SE])
    stack[level, 5] = join(table, east[NW], east[NE], east[SW], east[SE])
    stack[level, 7] = join(table, south[NW], south[NE], south[SW], south[SE])


@inlined
def _split_to_middles(table: Arrays, stack: Ids, level: int, leaf_level: int) -> None:
    """Fill in the middles of the nine squares."""
    records, node = table[0], stack[level, NODE]
    for row in range(3):
        for column in range(3):
            nw, ne, sw, se = _grandchildren(records, node, row, column)
            stack[level, 3 * row + column] = _middle(table, level - 2, leaf_level, nw, ne, sw, se)


@inlined
def _run_leaves(table: Arrays, node: Word, step: int, circuits: Circuits | None, tree: Tree | None) -> Word:
    # Numba leaves out a branch only if it is for an argument that is None.
    leaf = np.uint32(0)
    if circuits is not None:
        leaf = run_bits(table, node, min(step, LEAF_GENERATIONS), circuits)
    if tree is not None:
        leaf = run_bytes(table, node, min(step, 2), tree)
    return leaf


@kernel
def work(
    table: Arrays,
    stack: Ids,
    turns: NDArray[np.int64],
    level: int,
    top: int,
    step: int,
    circuits: Circuits | None,
    tree: Tree | None,
    effort: int,
) -> int:
    """Go on from the frame of `level` until the frame `top` has its last result, or effort or room runs out.

    Return the level reached.
    """
    records, _, _, used = table
    leaf_level: Word = np.int64(LEAF_LEVEL if tree is None else BYTE_LEVEL)
    for _ in range(effort):
        level = max(level, 0)  # tells LLVM that it need not check for a negative index
        turn = turns[level]
        if used[0] + RECORDS_PER_TURN > len(records) or (level == top and turn == THIRTEEN):
            break
        if turn == 0 and _is_whole_step(step, level, leaf_level):
            _split(table, stack, level)
        elif turn == 0:
            _split_to_middles(table, stack, level, leaf_level)
            turn = NINE
        if turn == NINE:
            if len(records) > _MOST_CACHED:
                for at in (0, 1, 3, 4):
                    expect(table, stack[level, at], stack[level, at + 1], stack[level, at + 3], stack[level, at + 4])
            for quarter in range(4):
                at = quarter + (quarter >> 1)
                nw, ne, sw, se = stack[level, at], stack[level, at + 1], stack[level, at + 3], stack[level, at + 4]
                stack[level, NINE + quarter] = join(table, nw, ne, sw, se)

        end, node, memo = NINE if turn < NINE else THIRTEEN, np.uint32(0), np.uint32(0)
        while turn < end:
            node = stack[level, turn]
            memo = node if not node or _is_whole_step(step, level - 1, leaf_level) else question(table, node, step)
            if records[memo, RESULT] == UNKNOWN:
                if level - 2 > leaf_level:
                    break
                records[memo, RESULT] = _run_leaves(table, node, step, circuits, tree)
            stack[level, turn] = records[memo, RESULT]
            fetch(records, stack[level, turn])  # its quarters are wanted next
            turn += 1
        turns[level] = turn

        if turn < end:
            level -= 1
            for place in range(FRAME):  # a collection must find no stale id here
                stack[level, place] = 0
            stack[level, NODE], stack[level, MEMO], turns[level] = node, memo, 0
        elif turn == THIRTEEN and level < top:
            nw, ne, sw, se = stack[level, 9], stack[level, 10], stack[level, 11], stack[level, 12]
            result = join(table, nw, ne, sw, se)
            records[stack[level, MEMO], RESULT] = result
            level += 1
            stack[level, turns[level]] = result
            turns[level] += 1
    return level


@kernel
def padded(table: Arrays, root: int, level: int, new_level: int) -> int:
    """The root in the middle of a larger square. It takes up to five records a level."""
    records, node, empty = table[0], np.uint32(root), np.uint32(0)
    for _ in range(level, new_level):
        nw = join(table, empty, empty, empty, records[node, NW])
        ne = join(table, empty, empty, records[node, NE], empty)
        sw = join(table, empty, records[node, SW], empty, empty)
        se = join(table, records[node, SE], empty, empty, empty)
        node = join(table, nw, ne, sw, se)
    return int(node)


@kernel
def trimmed(table: Arrays, root: int, level: int) -> tuple[int, int]:
    """The smallest square about the same middle that holds the same cells, and its level. It takes one record."""
    records = table[0]
    nw, ne, sw, se = records[root, NW], records[root, NE], records[root, SW], records[root, SE]
    while level > LOWEST_ROOT:
        outer = 0
        for quarter in range(3):
            outer |= (
                records[nw, quarter] | records[ne, quarter ^ 1] | records[sw, quarter ^ 2] | records[se, quarter ^ 3]
            )
        if outer:
            break
        nw, ne, sw, se, level = records[nw, SE], records[ne, SW], records[sw, NE], records[se, NW], level - 1
    return join(table, nw, ne, sw, se), level
