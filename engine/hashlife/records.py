"""The kernels that keep every distinct square exactly once, so that a number, its id, stands for all of its cells.

A record is a few 32-bit words, and `kinds` says what it is:

    bit leaf     16 rows of 16 cells, under a rule of two states
    byte leaf    4 rows of 4 cells, under a rule of more
    node         its quarters nw, ne, sw, se; then its RESULT: its middle, a quarter of its side later
    question     a node and a shorter step than that; then the RESULT of that step

Record 0 is the empty square of every level. `slots` is an open-addressed hash index. A slot holds an id, and in the
bits to spare some of the hash, so that a search seldom has to fetch the wrong record.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from engine.compiling import Word, inlined, intrinsic, kernel
from engine.quadtree import Ids

Arrays = tuple[Ids, NDArray[np.uint8], Ids, NDArray[np.int64]]  # records, kinds, slots, [how many records are used]

NW, NE, SW, SE, RESULT = range(5)
QUESTION, NODE, BIT_LEAF, BYTE_LEAF = range(4)
WORDS = 8  # of a bit leaf; the others need five
BYTE_LEVEL = 2  # of a byte leaf
UNKNOWN = 2**32 - 1  # as a result; no id

_LEAF_MARK = 2**31  # in a slot
_AHEAD = 16  # records, whose slots are on their way into the cache
_FACTORS = np.array([pow(0x9E3779B97F4A7C15, 7 * word + 3, 2**64) for word in range(WORDS + 1)], np.uint64)


@inlined
def _mixed(total: Word) -> int:
    return int(np.int64((total ^ total >> np.uint64(32)) * _FACTORS[WORDS] >> np.uint64(33)))


@inlined
def _node_hash(nw: Word, ne: Word, sw: Word, se: Word) -> int:
    upper = np.uint64(nw) * _FACTORS[NW] + np.uint64(ne) * _FACTORS[NE]
    return _mixed(upper + np.uint64(sw) * _FACTORS[SW] + np.uint64(se) * _FACTORS[SE])


@inlined
def _leaf_hash(records: Ids, leaf: Word) -> int:
    total = np.uint64(0)
    for word in range(WORDS):
        total += records[leaf, word] * _FACTORS[word]
    return _mixed(total) | _LEAF_MARK


@intrinsic
def _prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Start to bring the item at that offset of a contiguous array into the cache."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.gep(context.make_array(array)(context, builder, values[0]).data, [values[1]])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        to_read, to_keep, as_data = map(cgutils.int32_t, (0, 3, 1))
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        builder.call(function, [builder.bitcast(address, cgutils.voidptr_t), to_read, to_keep, as_data])

    return types.void(array, types.int64), generate


@inlined
def fetch(records: Ids, record: Word) -> None:
    """Start to bring a node into the cache. It may lie across two lines."""
    _prefetch(records, record * records.shape[1])
    _prefetch(records, record * records.shape[1] + RESULT)


@inlined
def expect(table: Arrays, nw: Word, ne: Word, sw: Word, se: Word) -> None:
    """Start to fetch the node that `join` is likely to find. Several such waits for memory can then overlap."""
    records, _, slots, _ = table
    mask = len(slots) - 1
    fetch(records, slots[np.uint32(_node_hash(nw, ne, sw, se) & mask)] & mask)


@inlined
def _keep(table: Arrays, kind: Word, nw: Word, ne: Word, sw: Word, se: Word) -> Word:
    """The id of the record with these four words. The caller sees to it that there is room for one more record."""
    if nw | ne | sw | se == 0:
        return np.uint32(0)
    records, kinds, slots, used = table
    mask = len(slots) - 1
    code = _node_hash(nw, ne, sw, se) | _LEAF_MARK * (kind == BYTE_LEAF)
    slot = code & mask
    while slots[np.uint32(slot)]:
        entry = slots[np.uint32(slot)]
        if entry ^ code <= mask:
            node = np.uint32(entry & mask)
            upper = records[node, NW] ^ nw | records[node, NE] ^ ne
            if upper | records[node, SW] ^ sw | records[node, SE] ^ se == 0:
                return node
        slot = slot + 1 & mask
    node = np.uint32(used[0])
    records[node, NW], records[node, NE], records[node, SW], records[node, SE] = nw, ne, sw, se
    records[node, RESULT] = UNKNOWN
    kinds[node], slots[np.uint32(slot)], used[0] = kind, code & ~mask | node, node + 1
    return node


@inlined
def join(table: Arrays, nw: Word, ne: Word, sw: Word, se: Word) -> Word:
    return _keep(table, np.int64(NODE), nw, ne, sw, se)


@inlined
def byte_leaf(table: Arrays, first: Word, second: Word, third: Word, fourth: Word) -> Word:
    return _keep(table, np.int64(BYTE_LEAF), first, second, third, fourth)


@inlined
def question(table: Arrays, node: Word, step: int) -> Word:
    return _keep(table, np.int64(QUESTION), node, np.uint32(step), np.uint32(UNKNOWN), np.uint32(UNKNOWN))


@inlined
def keep_leaf(table: Arrays) -> Word:
    """The id of the bit leaf whose cells the caller has written into the first unused record."""
    records, kinds, slots, used = table
    draft, cells = np.uint32(used[0]), 0
    for word in range(WORDS):
        cells |= records[draft, word]
    if not cells:
        return np.uint32(0)
    mask = len(slots) - 1
    code = _leaf_hash(records, draft)
    slot = code & mask
    while slots[np.uint32(slot)]:
        entry = slots[np.uint32(slot)]
        if entry ^ code <= mask:
            leaf, difference = np.uint32(entry & mask), 0
            for word in range(WORDS):
                difference |= records[leaf, word] ^ records[draft, word]
            if not difference:
                return leaf
        slot = slot + 1 & mask
    kinds[draft], slots[np.uint32(slot)], used[0] = BIT_LEAF, code & ~mask | draft, draft + 1
    return draft


@kernel
def add_rows(table: Arrays, kind: int, rows: Ids, ids: Ids) -> int:
    """Find or make the ids of leaves or nodes until the table is full. Return how many were done."""
    records, _, _, used = table
    for row in range(len(rows)):
        if used[0] == len(records):
            return row
        if kind == BIT_LEAF:
            for word in range(WORDS):
                records[used[0], word] = rows[row, word]
            ids[row] = keep_leaf(table)
        else:
            ids[row] = _keep(table, kind, rows[row, NW], rows[row, NE], rows[row, SW], rows[row, SE])
    return len(rows)


@inlined
def _hash_of(table: Arrays, record: Word) -> int:
    records, kinds, _, _ = table
    if kinds[record] == BIT_LEAF:
        return _leaf_hash(records, record)
    code = _node_hash(records[record, NW], records[record, NE], records[record, SW], records[record, SE])
    return int(code | _LEAF_MARK * (kinds[record] == BYTE_LEAF))


@kernel
def index_records(table: Arrays) -> None:
    """Fill empty slots from the records."""
    _, _, slots, used = table
    mask = len(slots) - 1
    for record in range(1, used[0]):
        _prefetch(slots, _hash_of(table, np.uint32(min(record + _AHEAD, used[0] - 1))) & mask)
        code = _hash_of(table, np.uint32(record))
        slot = code & mask
        while slots[np.uint32(slot)]:
            slot = slot + 1 & mask
        slots[np.uint32(slot)] = code & ~mask | record
