"""A 32x32 square of cells as one LLVM vector, a row in each lane, that kernels can treat as if it were a number.

Numba has no vector type, and loops over so few rows go through memory. This way a square stays in registers (four,
with AVX2) for all of its generations, on whatever vector instructions the machine has.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from engine.compiling import intrinsic, vector_type

Square = Any  # inside a kernel

SIDE = 32
_LANE = ir.IntType(32)
_VECTOR = ir.VectorType(_LANE, SIDE)
_LEAF = ir.VectorType(ir.IntType(16), 16)
# Rows are dealt round the four registers like cards, so moving them up or down mostly just renames registers.
_ROW_IN_LANE = [row for first in range(4) for row in range(first, SIDE, 4)]
_LANE_OF_ROW = [_ROW_IN_LANE.index(row) for row in range(SIDE)]
_SQUARE = vector_type("Square", _VECTOR)


def _shuffle(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_LANE, len(lanes)), lanes))


def _row_address(context: Any, builder: Any, signature: Any, values: Any, row: int, vector: Any) -> Any:
    """Where a row starts in the first argument, a 2-D array; argument number `row` says which."""
    array = context.make_array(signature.args[0])(context, builder, values[0])
    index = context.cast(builder, values[row], signature.args[row], types.intp)
    return builder.gep(builder.bitcast(array.data, vector.as_pointer()), [index])


def _neighbour(move: Callable[[Any, Any], Any]) -> Any:
    return intrinsic(lambda _, square: (_SQUARE(square), lambda _, builder, __, values: move(builder, *values)))


# For each cell, its neighbour on that side. Along the edge that it comes from, the answer means nothing.
west = _neighbour(lambda builder, rows: builder.shl(rows, _VECTOR(1)))
east = _neighbour(lambda builder, rows: builder.lshr(rows, _VECTOR(1)))
north = _neighbour(lambda builder, rows: _shuffle(builder, rows, rows, [_LANE_OF_ROW[y - 1] for y in _ROW_IN_LANE]))
south = _neighbour(lambda builder, rows: _shuffle(builder, rows, rows, [_LANE_OF_ROW[y - 31] for y in _ROW_IN_LANE]))


@intrinsic
def filled(_: Any, row: Any) -> Any:
    """The square whose every row is the low 32 bits of a number."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rows = builder.insert_element(_VECTOR(None), context.cast(builder, values[0], row, types.uint32), _LANE(0))
        return _shuffle(builder, rows, rows, [0] * SIDE)

    return _SQUARE(row), generate


@intrinsic
def from_leaves(_: Any, records: Any, nw: Any, ne: Any, sw: Any, se: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        addresses = [_row_address(context, builder, signature, values, row, _LEAF) for row in range(1, 5)]
        leaves = [builder.load(address, align=4) for address in addresses]
        side_by_side = [half + y for y in range(16) for half in (0, 16)]
        halves = [_shuffle(builder, left, right, side_by_side) for left, right in (leaves[:2], leaves[2:])]
        upper, lower = (builder.bitcast(half, ir.VectorType(_LANE, 16)) for half in halves)
        return _shuffle(builder, upper, lower, _ROW_IN_LANE)

    return _SQUARE(records, nw, ne, sw, se), generate


@intrinsic
def store_centre(_: Any, records: Any, row: Any, square: Any) -> Any:
    """Write the middle 16x16 cells as a leaf."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        rows = _shuffle(builder, builder.lshr(values[2], _VECTOR(8)), _VECTOR(None), _LANE_OF_ROW[8:24])
        builder.store(builder.trunc(rows, _LEAF), _row_address(context, builder, signature, values, 1, _LEAF), align=4)

    return types.void(records, row, square), generate


@intrinsic
def load(_: Any, scratch: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row_address(context, builder, signature, values, 1, _VECTOR), align=4)

    return _SQUARE(scratch, row), generate


@intrinsic
def store(_: Any, scratch: Any, row: Any, square: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _row_address(context, builder, signature, values, 1, _VECTOR), align=4)

    return types.void(scratch, row, square), generate
