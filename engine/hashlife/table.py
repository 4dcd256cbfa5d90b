"""The memory of one plane: it starts small, grows to a cap, and from then on makes room by collecting garbage."""

import numpy as np
from numpy.typing import NDArray

from engine.compiling import inlined, kernel
from engine.hashlife.records import QUESTION_LEVEL, RESULT, UNKNOWN, WORDS, Arrays, add_rows, index_records
from engine.quadtree import LEAF_LEVEL, MAX_LEVEL, Ids, Quadtree

BYTES_PER_RECORD = 54  # 32 of words, 2 of level, 8 of population, and up to three slots of 4
FIRST_CAPACITY = 2**10
_MOST_RECORDS = 2**29  # a slot has 31 bits for an id, and there are more slots than ids
_FULLEST = 0.75  # after a collection. Fuller than this, the work would be mostly collecting.


class TableFull(Exception):
    """There is no room under the cap."""


class Table:
    def __init__(self, max_bytes: int) -> None:
        self.most_records = min(max(max_bytes // BYTES_PER_RECORD, FIRST_CAPACITY), _MOST_RECORDS)
        self._used = np.ones(1, np.int64)
        self._path = np.zeros(MAX_LEVEL + 1, np.uint32)
        self._allocate(FIRST_CAPACITY)

    def _allocate(self, capacity: int) -> None:
        self.records = np.zeros((capacity, WORDS), np.uint32)
        self.counts = np.zeros(capacity)  # populations, worked out on demand; 0 until then
        self._levels = np.zeros(capacity, np.uint16)
        self._slots = np.zeros(1 << (capacity * 3 // 2 - 1).bit_length(), np.uint32)
        self.arrays: Arrays = (self.records, self._levels, self._slots, self._used)

    @property
    def room(self) -> int:
        return len(self.records) - self._used.item()

    def quadtree(self, root: int, level: int) -> Quadtree:
        """A view, good until the table next changes."""
        return Quadtree(self.records.view(np.uint16), [self.records[:, :RESULT]] * (level - LEAF_LEVEL), root)

    def count(self, root: int) -> float:
        """The population, which is exact below 2^53. That of every square within is then in `counts`."""
        return _count(self.records, self._levels, self.counts, self._path, root)

    def add(self, level: int, rows: NDArray[np.uint32] | NDArray[np.uint16]) -> Ids:
        """The ids of these leaves or nodes. No other id changes."""
        words, ids, done = np.array(rows, order="C").view(np.uint32), np.empty(len(rows), np.uint32), 0
        while (done := done + add_rows(self.arrays, level, words[done:], ids[done:])) < len(rows):
            self._grow()
        return ids

    def add_quadtree(self, nodes: Quadtree) -> int:
        ids = self.add(LEAF_LEVEL, nodes.leaves)
        for level, layer in enumerate(nodes.layers, LEAF_LEVEL + 1):
            ids = self.add(level, ids[layer])
        return int(ids[nodes.root])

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
        capacity *= 4 if capacity < 2**20 else 2
        records, levels = self.records[:used], self._levels[:used]
        # The old and the new are both in memory for a moment, so the last growth starts from no more than half.
        self._allocate(self.most_records if capacity * 2 > self.most_records else capacity)
        self.records[:used], self._levels[:used] = records, levels
        del records, levels
        index_records(self.arrays)


@inlined
def _links(level: int) -> int:
    """How many of a record's first words are ids."""
    return 1 if level == QUESTION_LEVEL else 0 if level == LEAF_LEVEL else 4


@kernel
def _mark(table: Arrays, held: Ids, keep_results: bool, marks: Ids) -> None:
    records, levels, pending, used = table
    marks[0] = 1
    # First what is held; then, if results are kept, each question about a node that stays.
    for start in range(-len(held), used[0] if keep_results else 0):
        if start >= 0 and (levels[start] != QUESTION_LEVEL or not marks[records[start, 0]]):
            continue
        first = held[start] if start < 0 else start
        waiting = 0 if marks[first] else 1
        marks[first], pending[0] = 1, first
        while waiting:
            waiting -= 1
            record = pending[waiting]
            links = _links(levels[record])
            for word in range(links + (1 if links and keep_results else 0)):
                linked = records[record, word if word < links else RESULT]
                if linked != UNKNOWN and not marks[linked]:
                    marks[linked], pending[waiting] = 1, linked
                    waiting += 1


@kernel
def _compact(table: Arrays, marks: Ids) -> None:
    """Close the gaps between the marked records, and turn each mark into the record's new id."""
    records, levels, _, used = table
    kept = 0
    for record in range(used[0]):
        if marks[record]:
            marks[record], levels[kept] = kept, levels[record]
            for word in range(WORDS):
                records[kept, word] = records[record, word]
            kept += 1
    for record in range(kept):
        links = _links(levels[record])
        for word in range(links):
            records[record, word] = marks[records[record, word]]
        result = records[record, RESULT]
        if links and result and result != UNKNOWN:
            records[record, RESULT] = marks[result] or UNKNOWN
    used[0] = kept


@kernel
def _count(records: Ids, levels: NDArray[np.uint16], counts: NDArray[np.float64], path: Ids, root: int) -> float:
    path[0], depth = root, 0 if root and not counts[root] else -1
    while depth >= 0:
        record, total = path[depth], 0.0
        if levels[record] == LEAF_LEVEL:
            cells = 0
            for word in range(WORDS):
                bits = np.int64(records[record, word])
                while bits:  # LLVM makes one instruction of this loop
                    bits &= bits - 1
                    cells += 1
            total = float(cells)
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
