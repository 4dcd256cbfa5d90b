"""A number for each of a word's 64 cells, as one LLVM vector. They are as wide as the numbers of a given array."""

from typing import Any

from llvmlite import ir
from numba import types

from engine.compiling import intrinsic, vector_type

_LANES = {bits: vector_type(f"Lanes{bits}", ir.VectorType(ir.IntType(bits), 64)) for bits in (8, 16, 32)}
_FLAGS = ir.VectorType(ir.IntType(1), 64)


def _shuffle(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(ir.IntType(32), 64)(lanes))


@intrinsic
def filled(_: Any, array: Any, number: Any) -> Any:
    """The number's low bits in every lane."""
    kind = _LANES[array.dtype.bitwidth]

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        low = builder.trunc(values[1], kind.vector.element)
        first = builder.insert_element(kind.vector(None), low, ir.IntType(32)(0))
        return _shuffle(builder, first, first, [0] * 64)

    return kind(array, types.int64), generate


@intrinsic
def from_bits(_: Any, array: Any, word: Any) -> Any:
    kind = _LANES[array.dtype.bitwidth]
    return kind(array, types.uint64), lambda _, builder, __, values: builder.zext(
        builder.bitcast(values[1], _FLAGS), kind.vector
    )


@intrinsic
def at_most(_: Any, lanes: Any, limits: Any) -> Any:
    """A word with a bit for each lane, which is taken as unsigned."""
    return types.uint64(lanes, limits), lambda _, builder, __, values: builder.bitcast(
        builder.icmp_unsigned("<=", *values), ir.IntType(64)
    )


def _running_sum(step: int) -> Any:
    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        sums, before = values
        for shift in (shift for shift in (1, 2, 4, 8, 16, 32) if shift >= step):
            sums = builder.add(sums, _shuffle(builder, sums.type(None), sums, list(range(64 - shift, 128 - shift))))
        return builder.add(sums, _shuffle(builder, before, before, [64 - step + lane % step for lane in range(64)]))

    return intrinsic(lambda _, lanes, before: (lanes(lanes, before), generate))


# Each lane plus all that come before it, or every second one of them, carrying on from the sums `before`.
running_sum, alternate_running_sum = _running_sum(1), _running_sum(2)
