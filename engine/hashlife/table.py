"""The memory of one plane: it starts small, grows to a cap, and from then on makes room by collecting garbage."""

from functools import cached_property
from typing import Literal, cast

import numpy as np
from numpy.typing import NDArray

from engine.compiling import inlined, kernel
from engine.hashlife.byte_leaves import gather_planes
from engine.hashlife.records import (
    BIT_LEAF,
    BYTE_LEAF,
    BYTE_LEVEL,
    NODE,
    QUESTION,
    RESULT,
    UNKNOWN,
    WORDS,
    Arrays,
    add_rows,
    index_records,
)
from engine.planes import plane_count
from engine.quadtree import LEAF_LEVEL, LEAF_SIDE, MAX_LEVEL, Ids, Leaves, Quadtree, renumbered

_BYTES_BESIDE_WORDS = 21  # for each record: 1 of kind, 8 of population, and up to three slots of 4
FIRST_CAPACITY = 2**10
_MOST_RECORDS = 2**29  # a slot has 31 bits for an id, and there are more slots than ids
_LEAVES_AT_ONCE = 4096  # spread out to a byte a cell
_FULLEST = 0.75  # after a collection. Fuller than this, the work would be mostly collecting.


class TableFull(Exception):
    """There is no room under the cap."""


class Table:
    """Its leaves hold two states. Fewer growths save time, and smaller ones memory."""

    leaf_level, _words, _quadrupled_below = LEAF_LEVEL, WORDS, 2**20

    def __init__(self, max_bytes: int) -> None:
        self._record_bytes = 4 * self._words + _BYTES_BESIDE_WORDS
        self.most_records = min(max(max_bytes // self._record_bytes, FIRST_CAPACITY), _MOST_RECORDS)
        self._used = np.ones(1, np.int64)
        self._path = np.zeros(MAX_LEVEL + 1, np.uint32)
        self._allocate(FIRST_CAPACITY)

    def _allocate(self, capacity: int) -> None:
        self.records = np.zeros((capacity, self._words), np.uint32)
        self._kinds = np.zeros(capacity, np.uint8)
        self._slots = np.zeros(1 << (capacity * 3 // 2 - 1).bit_length(), np.uint32)
        self.arrays: Arrays = (self.records, self._kinds, self._slots, self._used)

    @cached_property
    def counts(self) -> NDArray[np.float64]:
        """Populations, worked out on demand; 0 until then."""
        return np.zeros(len(self.records))

    @property
    def room(self) -> int:
        return len(self.records) - self._used.item()

    @property
    def bytes_used(self) -> int:
        return len(self.records) * self._record_bytes

    @property
    def leaves(self) -> Leaves:
        """The 16x16 squares by id, as a Quadtree holds them."""
        return self.records.view(np.uint16)

    def leaves_for(self, ids: Ids) -> tuple[Leaves, Ids]:
        """An array that holds those squares, and where each is in it."""
        return self.leaves, ids

    def quadtree(self, root: int, level: int) -> Quadtree:
        """A view, good until the table next changes, to read through `bounds`, `blocks`, `array` or `pruned`."""
        return Quadtree(self.leaves, [self.records[:, :RESULT]] * (level - LEAF_LEVEL), root)

    def count(self, root: int) -> float:
        """The population, which is exact below 2^53. That of every square within is then in `counts`."""
        return _count(self.records, self._kinds, self.counts, self._path, root)

    def add_leaves(self, leaves: Leaves) -> Ids:
        """The ids of these leaves of a Quadtree. No other id changes."""
        return self._add(BIT_LEAF, leaves)

    def add_nodes(self, quarters: Ids) -> Ids:
        return self._add(NODE, quarters)

    def _add(self, kind: int, rows: NDArray[np.unsignedinteger]) -> Ids:
        words, ids, done = np.array(rows, order="C").view(np.uint32), np.empty(len(rows), np.uint32), 0
        while (done := done + add_rows(self.arrays, kind, words[done:], ids[done:])) < len(rows):
            self._grow()
        return ids

    def add_quadtree(self, nodes: Quadtree) -> int:
        ids = self.add_leaves(nodes.leaves)
        for layer in nodes.layers:
            ids = self.add_nodes(ids[layer])
        return int(ids[nodes.root])

    def fill_from(self, other: "Table", root: int) -> int:
        """Copy a square of another table into this empty one, without its results, and return its id here."""
        new_ids, old_ids = np.zeros((2, other._used.item() + 1), np.uint32)
        count = _reach(other.arrays, root, old_ids, new_ids)
        self.reserve(count - 1)
        _copy(other.arrays, self.arrays, old_ids[:count], new_ids)
        index_records(self.arrays)
        return min(root, 1)

    def reserve(self, records: int) -> None:
        """Grow until there is room for that many more. No id changes."""
        while self.room < records:
            self._grow()

    def make_room(self, records: int, held: Ids) -> None:
        """Reserve room, at the cap by a collection, which keeps the ids in `held` alive and updates them."""
        try:
            self.reserve(records)
        except TableFull:
            self.collect(held, keep_results=True)
            if self.room < max(len(self.records) // 2, records):
                self.collect(held, keep_results=False)
            if self.room < max(len(self.records) * (1 - _FULLEST), records):
                raise

    def collect(self, held: Ids, *, keep_results: bool) -> None:
        # The slots and the populations are made afresh, so until then they serve as the collector's own memory.
        new_ids = self.counts.view(np.uint32)
        new_ids[:] = 0
        _mark(self.arrays, held.ravel(), keep_results, new_ids)
        _compact(self.arrays, new_ids)
        held[...] = new_ids[held]
        self.counts[:], self._slots[:] = 0, 0
        index_records(self.arrays)

    def _grow(self) -> None:
        capacity, used = len(self.records), self._used.item()
        if capacity == self.most_records:
            raise TableFull
        capacity *= 4 if capacity < self._quadrupled_below else 2
        records, kinds = self.records[:used], self._kinds[:used]
        vars(self).pop("counts", None)
        del self._slots, self.arrays  # first, so that their memory can serve again
        # The old and the new are both in memory for a moment, so the last growth starts from no more than half.
        self._allocate(self.most_records if capacity * 2 > self.most_records else capacity)
        self.records[:used], self._kinds[:used] = records, kinds
        del records, kinds
        index_records(self.arrays)


class ByteTable(Table):
    """Its leaves hold any state, and are smaller than a Quadtree's, so those are put together when asked for."""

    leaf_level, _words, _quadrupled_below = BYTE_LEVEL, RESULT + 1, 2**16

    def __init__(self, max_bytes: int, states: int) -> None:
        super().__init__(max_bytes)
        self._planes = plane_count(states)

    @property
    def leaves(self) -> Leaves:
        return cast(Leaves, _GatheredLeaves(self.records, self._planes))

    def leaves_for(self, ids: Ids) -> tuple[Leaves, Ids]:
        kept, places = renumbered(ids, np.empty(len(self.records), np.uint32))
        return self.leaves.take(kept, axis=0), places

    def add_leaves(self, leaves: Leaves) -> Ids:
        ids = np.empty(len(leaves), np.uint32)
        for start in range(0, len(leaves), _LEAVES_AT_ONCE):
            part = slice(start, start + _LEAVES_AT_ONCE)
            rows = Quadtree(leaves, (), 0).leaf_states(part).view(np.uint32).reshape(-1, 2, 2, 4, 2, 2)
            small = self._add(BYTE_LEAF, rows.transpose(0, 1, 4, 2, 5, 3).reshape(-1, 4))
            ids[part] = self.add_nodes(self.add_nodes(small.reshape(-1, 4)).reshape(-1, 4))
        return ids


class _GatheredLeaves:
    """As much of an array as a Quadtree needs, to be a view of the table."""

    def __init__(self, records: Ids, planes: int) -> None:
        self._records, self._lines = records, planes * LEAF_SIDE

    def __len__(self) -> int:
        return len(self._records)

    def take(self, ids: Ids, axis: Literal[0] = 0) -> Leaves:
        leaves = np.zeros((ids.size, self._lines), np.uint16)
        gather_planes(self._records, ids.astype(np.uint32).ravel(), leaves)
        return leaves.reshape(*ids.shape, self._lines)


@inlined
def _links(kind: int) -> int:
    """How many of a record's first words are ids."""
    return 1 if kind == QUESTION else 4 if kind == NODE else 0


@kernel
def _mark(table: Arrays, held: Ids, keep_results: bool, marks: Ids) -> None:
    records, kinds, pending, used = table
    marks[0] = 1
    # First what is held; then, if results are kept, each question about a node that stays.
    for start in range(-len(held), used[0] if keep_results else 0):
        if start >= 0 and (kinds[start] != QUESTION or not marks[records[start, 0]]):
            continue
        first = held[start] if start < 0 else start
        waiting = 0 if marks[first] else 1
        marks[first], pending[0] = 1, first
        while waiting:
            waiting -= 1
            record = pending[waiting]
            links = _links(kinds[record])
            for word in range(links + (1 if links and keep_results else 0)):
                linked = records[record, word if word < links else RESULT]
                if linked != UNKNOWN and not marks[linked]:
                    marks[linked], pending[waiting] = 1, linked
                    waiting += 1


@kernel
def _compact(table: Arrays, marks: Ids) -> None:
    """Close the gaps between the marked records, and turn each mark into the record's new id."""
    records, kinds, _, used = table
    kept = 0
    for record in range(used[0]):
        if marks[record]:
            marks[record], kinds[kept] = kept, kinds[record]
            for word in range(records.shape[1]):
                records[kept, word] = records[record, word]
            kept += 1
    for record in range(kept):
        links = _links(kinds[record])
        for word in range(links):
            records[record, word] = marks[records[record, word]]
        result = records[record, RESULT]
        if links and result and result != UNKNOWN:
            records[record, RESULT] = marks[result] or UNKNOWN
    used[0] = kept


@kernel
def _reach(table: Arrays, root: int, old_ids: Ids, new_ids: Ids) -> int:
    """Number the records that the root reaches, breadth first, and return how many there are with record 0."""
    records, kinds, _, _ = table
    old_ids[1], new_ids[root] = root, min(root, 1)
    done, count = 1, 1 + min(root, 1)
    while done < count:
        record, done = old_ids[done], done + 1
        for word in range(_links(kinds[record])):
            quarter = records[record, word]
            if quarter and not new_ids[quarter]:
                old_ids[count], new_ids[quarter] = quarter, count
                count += 1
    return count


@kernel
def _copy(source: Arrays, target: Arrays, old_ids: Ids, new_ids: Ids) -> None:
    old_records, old_kinds, _, _ = source
    records, kinds, _, used = target
    for record in range(1, len(old_ids)):
        old = old_ids[record]
        kinds[record] = old_kinds[old]
        for word in range(records.shape[1]):
            records[record, word] = old_records[old, word]
        if kinds[record] == NODE:
            for word in range(RESULT):
                records[record, word] = new_ids[records[record, word]]
            records[record, RESULT] = UNKNOWN
    used[0] = len(old_ids)


@kernel
def _count(records: Ids, kinds: NDArray[np.uint8], counts: NDArray[np.float64], path: Ids, root: int) -> float:
    path[0], depth = root, 0 if root and not counts[root] else -1
    while depth >= 0:
        record, total = path[depth], 0.0
        if kinds[record] == BIT_LEAF:
            cells = 0
            for word in range(WORDS):
                bits = np.int64(records[record, word])
                while bits:  # LLVM makes one instruction of this loop
                    bits &= bits - 1
                    cells += 1
            total = float(cells)
        elif kinds[record] == BYTE_LEAF:
            for cell in range(16):
                total += records[record, cell >> 2] >> 8 * (cell & 3) & 255 != 0
        else:
            for word in range(RESULT):
                quarter = records[record, word]
                if quarter and not counts[quarter]:
                    path[depth + 1], total = quarter, 0.0
                    break
                total += counts[quarter]
        counts[record] = total
        depth += -1 if total else 1
    return float(counts[root])
