"""Machine code that takes tiles four generations on, under one rule.

A tile is 32 rows of 32 bits, which is two registers of AVX-512. Its own cells are the 24 x 24 in the middle. The margin
is empty in memory, and is filled from the neighbours for a step; each generation then spoils one ring of it.
"""

from collections.abc import Sequence
from functools import lru_cache, partial, reduce
from itertools import product
from typing import Any

from llvmlite import ir
from numba import types

from engine.analysis.kernels import MARGIN, ROW_FACTORS, SIDE
from engine.compiling import intrinsic
from engine.grid.gates import Gate, gates_for
from engine.grid.jit import Code, Logic, compile_step
from engine.grid.vectors import COMPILED_ROWS
from engine.rule.neighbourhoods import CENTRE

STRIDE = MARGIN  # generations in a step
ROWS = SIDE + 2 * MARGIN
AROUND = 9  # a tile's links go to the 3 x 3 tiles around it, by rows, with itself in the middle
TRAIL, MARK, PLANES = 2, 3, 4  # planes 0 and 1 take turns to hold the cells; the trail gathers all that have lived
MOMENT_BITS = 14  # enough for the sum of the rows of a tile's cells

_INT, _WORD = ir.IntType(32), ir.IntType(64)
_TILE = ir.VectorType(_INT, ROWS)
_STEP = ir.FunctionType(_INT, [_TILE.as_pointer(), _INT.as_pointer(), _INT.as_pointer(), _INT, _INT])
_ODD, _MAJORITY = 0b10010110, 0b11101000  # as tables of gates
_EDGES = [((1 << width) - 1) << start for start, width in ((STRIDE, STRIDE), (STRIDE, SIDE), (SIDE, STRIDE))]
"""The rows or columns that the neighbour before a tile, the tile itself and the neighbour after it depend on."""
_OWN = _TILE([_EDGES[1] * (_EDGES[1] >> row & 1) for row in range(ROWS)])


@lru_cache(maxsize=8)
def code_for(table: bytes, *, portable: bool = False, records: bool = False) -> Code:
    """With `records`, a step also writes the `_Builder.record` of each of its generations in the tile's MARK plane."""
    return compile_step(partial(_module, table, records), portable=portable)


@intrinsic
def step_tiles(_: Any, address: Any, planes: Any, links: Any, queue: Any, count: Any, plane: Any) -> Any:
    """Step the first `count` tiles of the queue, at least one, out of that plane, and return the gain in population.

    Each entry of the queue is shifted up by AROUND bits, and gets a bit for each link to a tile that it has disturbed.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arrays = zip(signature.args[1:4], values[1:4], _STEP.args, strict=False)
        pointers = [builder.bitcast(context.make_array(of)(context, builder, it).data, to) for of, it, to in arrays]
        return builder.call(builder.inttoptr(values[0], _STEP.as_pointer()), [*pointers, *values[4:]])

    return types.int32(types.intp, planes, links, queue, types.int32, types.int32), generate


def _module(table: bytes, records: bool, logic: Logic) -> Any:
    module = ir.Module()
    function = ir.Function(module, _STEP, "step")
    planes, links, queue, count, plane = function.args
    entry, loop, done = (function.append_basic_block() for _ in range(3))
    builder = _Builder(entry, logic)
    builder.branch(loop)

    builder.position_at_end(loop)
    index, gains = builder.phi(_INT), builder.phi(_TILE)
    tile = builder.load(builder.gep(queue, [index]))
    own_links = builder.gep(links, [builder.mul(tile, _INT(AROUND))])
    around = [builder.load(builder.gep(own_links, [_INT(link)])) for link in range(AROUND)]

    def address(tile: Any, plane: Any) -> Any:
        return builder.gep(planes, [builder.add(builder.mul(tile, _INT(PLANES)), plane)])

    before = builder.load(address(tile, plane), align=4)
    first = builder.gathered([address(each, plane) for each in around])
    cells, trail = _stepped(builder, table, first, address(tile, _INT(MARK)) if records else None)
    cells, trail_address = builder.and_(cells, _OWN), address(tile, _INT(TRAIL))
    builder.store(cells, address(tile, builder.xor(plane, _INT(1))), align=4)
    builder.store(builder.or_(builder.and_(trail, _OWN), builder.load(trail_address, align=4)), trail_address, align=4)
    disturbed = builder.disturbed(builder.xor(cells, before))
    builder.store(builder.or_(builder.shl(tile, _INT(AROUND)), disturbed), builder.gep(queue, [index]))

    next_index = builder.add(index, _INT(1))
    more_gains = builder.add(gains, builder.sub(builder.counts(cells), builder.counts(before)))
    for phi, first, later in ((index, _INT(0), next_index), (gains, _TILE(None), more_gains)):
        phi.add_incoming(first, entry)
        phi.add_incoming(later, builder.block)
    builder.cbranch(builder.icmp_signed("<", next_index, count), loop, done)
    builder.position_at_end(done)
    builder.ret(builder.on_lanes("llvm.vector.reduce.add", _INT, more_gains))
    return module


def _stepped(builder: "_Builder", table: bytes, first: Any, records: Any) -> tuple[Any, Any]:
    """The cells after STRIDE generations, and all that were alive before then."""
    entry, loop, done = builder.block, builder.append_basic_block(), builder.append_basic_block()
    builder.branch(loop)
    builder.position_at_end(loop)
    phis = count, cells, trail = builder.phi(_INT), builder.phi(_TILE), builder.phi(_TILE)
    later = builder.add(count, _INT(1)), _generation(builder, table, cells), builder.or_(trail, cells)
    if records is not None:
        words = builder.gep(builder.bitcast(records, _WORD.as_pointer()), [count])
        for index, word in enumerate(builder.record(later[1])):
            builder.store(word, builder.gep(words, [_INT(index * STRIDE)]), align=4)
    for phi, at_first, then in zip(phis, (_INT(0), first, _TILE(None)), later, strict=True):
        phi.add_incoming(at_first, entry)
        phi.add_incoming(then, loop)
    builder.cbranch(builder.icmp_signed("<", later[0], _INT(STRIDE)), loop, done)
    builder.position_at_end(done)
    return later[1:]


def _generation(builder: "_Builder", table: bytes, cells: Any) -> Any:
    """A totalistic rule adds up each column of three once for all three cells that see it, which halves its work."""
    kinds = [(neighbourhood.bit_count(), neighbourhood & CENTRE) for neighbourhood in range(512)]
    outcomes = dict(zip(kinds, table, strict=True))
    if bytes(outcomes[kind] for kind in kinds) != table:
        return builder.circuit(gates_for(table), [each for row in builder.column(cells) for each in builder.row(row)])
    ones, twos = builder.added(builder.column(cells))
    bits = [*builder.added(builder.row(ones)), *builder.added(builder.row(twos))]  # they weigh 1, 2, 2 and 4
    by_bits = bytes(outcomes.get(((n & 3) + (n >> 1 & 6), n & CENTRE), 0) for n in range(512))
    return builder.circuit(gates_for(by_bits), [*bits, *[cells] * 5])


class _Builder(ir.IRBuilder):  # type: ignore[misc]
    """Operations on whole tiles."""

    def __init__(self, block: Any, logic: Logic) -> None:
        super().__init__(block)
        self._logic = logic

    def gathered(self, around: list[Any]) -> Any:
        """The middle tile of nine, with its margin."""
        west, middle, east = (self._stacked(*around[column::3]) for column in range(3))
        side = _TILE([SIDE] * ROWS)
        return self.or_(middle, self.or_(self.lshr(west, side), self.shl(east, side)))

    def _stacked(self, above: Any, middle: Any, below: Any) -> Any:
        """The middle tile with the nearest rows of the other two."""
        edge = ir.VectorType(_INT, STRIDE)
        cells = self.load(middle, align=4)
        for tile, source, target in ((above, SIDE, 0), (below, STRIDE, ROWS - STRIDE)):
            rows = self.load(self.gep(self.bitcast(tile, edge.as_pointer()), [_INT(source // STRIDE)]), align=4)
            rows = self._picked(rows, edge(None), [min(row, STRIDE) for row in range(ROWS)])
            lanes = [ROWS + row - target if 0 <= row - target < STRIDE else row for row in range(ROWS)]
            cells = self._picked(cells, rows, lanes)
        return cells

    def column(self, cells: Any) -> list[Any]:
        """The cells below, the cells themselves and those above. The rows wrap, which only spoils the margin."""
        below, above = (self._picked(cells, cells, [(row + by) % ROWS for row in range(ROWS)]) for by in (1, -1))
        return [below, cells, above]

    def row(self, cells: Any) -> list[Any]:
        return [self.lshr(cells, _TILE([1] * ROWS)), cells, self.add(cells, cells)]

    def added(self, three: list[Any]) -> tuple[Any, Any]:
        return self._gate(_ODD, three), self._gate(_MAJORITY, three)

    def circuit(self, gates: list[Gate], signals: list[Any]) -> Any:
        for table, inputs in gates:
            signals = [*signals, self._gate(table, [signals[number] for number in inputs])]
        return signals[-1]

    def disturbed(self, changes: Any) -> Any:
        """A bit for each link to a tile that has one of the changes within its margin."""
        bits = []
        for columns in _EDGES:
            rows = self.bitcast(
                self.icmp_unsigned("!=", self.and_(changes, _TILE([columns] * ROWS)), _TILE(None)), _INT
            )
            bits.append([self.zext(self.icmp_unsigned("!=", self.and_(rows, _INT(e)), _INT(0)), _INT) for e in _EDGES])
        return reduce(self.or_, (self.shl(bits[x][y], _INT(3 * y + x)) for y, x in product(range(3), repeat=2)))

    def record(self, cells: Any) -> tuple[Any, Any]:
        """Two words about the tile's own cells: their hash over their count, and their sum of row² over that of row."""
        own, wide = self.and_(cells, _OWN), ir.VectorType(_WORD, ROWS)
        counts, margin = self.counts(own), [0] * MARGIN
        hashes = self.mul(self.zext(own, wide), wide(margin + ROW_FACTORS.tolist() + margin))
        moments = self.mul(counts, _TILE(margin + [row * row << MOMENT_BITS | row for row in range(SIDE)] + margin))
        total = self.module.declare_intrinsic(f"llvm.vector.reduce.add.v{ROWS}i64", fnty=ir.FunctionType(_WORD, [wide]))
        return (
            self.call(total, [self.add(hashes, self.zext(counts, wide))]),
            self.zext(self.on_lanes("llvm.vector.reduce.add", _INT, moments), _WORD),
        )

    def counts(self, cells: Any) -> Any:
        return self.on_lanes("llvm.ctpop", _TILE, cells)

    def on_lanes(self, name: str, result: Any, lanes: Any) -> Any:
        return self.call(
            self.module.declare_intrinsic(f"{name}.v{ROWS}i32", fnty=ir.FunctionType(result, [_TILE])), [lanes]
        )

    def _gate(self, table: int, inputs: list[Any]) -> Any:
        """A register at a time."""
        words = [self.bitcast(cells, ir.VectorType(_WORD, ROWS // 2)) for cells in inputs]
        parts = [
            self._logic(self, table, [self._picked(each, each, range(start, start + COMPILED_ROWS)) for each in words])
            for start in range(0, ROWS // 2, COMPILED_ROWS)
        ]
        while len(parts) > 1:
            parts = [*parts[2:], self._picked(parts[0], parts[1], range(2 * parts[0].type.count))]
        return self.bitcast(parts[0], _TILE)

    def _picked(self, first: Any, second: Any, lanes: Sequence[int]) -> Any:
        return self.shuffle_vector(first, second, ir.VectorType(_INT, len(lanes))(list(lanes)))
