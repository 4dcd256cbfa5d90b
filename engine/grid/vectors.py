"""Several rows of a strip as one LLVM vector, so that a kernel can keep them in registers through an inner loop.

`load` and `store` take single words too, so one function serves for whole vectors and for the rows that are left over.
"""

from typing import Any

from llvmlite import binding, ir
from numba import types

from engine.compiling import intrinsic, vector_type

ROWS = 16 if binding.get_host_cpu_features().get("avx512f") else 4  # more would not stay in the registers
FEW_ROWS = min(ROWS, 8)  # for code that holds many values at once
COMPILED_ROWS = FEW_ROWS  # a compiled circuit needs the registers for its gates
_WORD = ir.IntType(64)
TILE_FUNCTION = ir.FunctionType(ir.LiteralStructType([_WORD] * 3), [_WORD.as_pointer()] * 2 + [_WORD] * 7)
_THREE_WORDS: Any = types.UniTuple(types.uint64, 3)  # type: ignore[no-untyped-call]
_VECTOR = ir.VectorType(_WORD, ROWS)
_ROWS = vector_type("Rows", _VECTOR)
_FEW_ROWS = vector_type("FewRows", ir.VectorType(_WORD, FEW_ROWS))


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Of the word in the first argument that the second counts to, as a pointer to what the third is."""
    words = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.bitcast(builder.gep(words.data, [values[1]], inbounds=True), values[2].type.as_pointer())


@intrinsic
def no_rows(_: Any) -> Any:
    return _ROWS(), lambda *_: _VECTOR(None)


@intrinsic
def no_few_rows(_: Any) -> Any:
    return _FEW_ROWS(), lambda *_: _FEW_ROWS.vector(None)


@intrinsic
def load(_: Any, words: Any, index: Any, like: Any) -> Any:
    """A vector or a word, whichever `like` is. The index counts through all of the array's axes."""
    return like(words, types.intp, like), lambda *call: call[1].load(_address(*call), align=1)


@intrinsic
def store(_: Any, words: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=1)

    return types.void(words, types.intp, value), generate


@intrinsic
def any_set(_: Any, rows: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        lanes = builder.bitcast(
            builder.icmp_unsigned("!=", values[0], rows.vector(None)), ir.IntType(rows.vector.count)
        )
        return builder.icmp_unsigned("!=", lanes, lanes.type(0))

    return types.boolean(rows), generate


@intrinsic
def call_compiled(_: Any, address: Any, old: Any, new: Any, start: Any, numbers: Any) -> Any:
    """Call a TILE_FUNCTION of jit.py on the rows from `start`. It returns the tile's three words of heat."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        boards = (context.make_array(old)(context, builder, board).data for board in values[1:3])
        arguments = [builder.gep(board, [values[3]]) for board in boards]
        arguments += [builder.extract_value(values[4], index) for index in range(len(numbers))]
        result = builder.call(builder.inttoptr(values[0], TILE_FUNCTION.as_pointer()), arguments)
        return context.make_tuple(builder, signature.return_type, [builder.extract_value(result, i) for i in range(3)])

    return _THREE_WORDS(types.intp, old, new, types.intp, numbers), generate
