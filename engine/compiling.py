"""How the engine's kernels are compiled, and kept on disk for the next start."""

import hashlib
import operator
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import extending, njit, types
from numba.core.caching import FunctionCache, IndexDataCacheFile

Word = Any
"""A machine word inside a kernel."""

_numba: Any = extending  # its annotations do not describe how an intrinsic is called
_OPERATORS = {
    operator.add: "add",
    operator.sub: "sub",
    operator.mul: "mul",
    operator.and_: "and_",
    operator.or_: "or_",
    operator.xor: "xor",
    operator.lshift: "shl",
    operator.rshift: "lshr",
}
_Function = TypeVar("_Function", bound=Callable[..., Any])
# Most kernels allocate nothing, so Numba need not count references to arrays.
_BARE: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True}
_UNWRAPPED: dict[str, Any] = {"no_cfunc_wrapper": True, "no_cpython_wrapper": True}
_INNER = _BARE | _UNWRAPPED


def kernel(function: _Function) -> _Function:
    """Compile for calls from Python, which run without the GIL."""
    return _cached(function, **_BARE)


def allocating_kernel(function: _Function) -> _Function:
    """The same, for a function that makes arrays."""
    return _cached(function)


def inlined(function: _Function) -> _Function:
    """Compile into each kernel that calls it."""
    return cast(_Function, njit(forceinline=True, **_INNER)(function))


def subroutine(function: _Function) -> _Function:
    """Compile for calls from kernels, apart from them, so that it does not crowd their registers."""
    return cast(_Function, njit(**_INNER)(function))


def allocating_subroutine(function: _Function) -> _Function:
    """The same, for a function that makes arrays, lists or dicts."""
    return cast(_Function, njit(**_UNWRAPPED)(function))


def intrinsic(definition: Callable[..., Any]) -> Any:
    """A function for kernels that is written as LLVM instructions."""
    return _numba.intrinsic(definition)


class _Vector(types.Type):
    def __init__(self, name: str, vector: Any) -> None:
        super().__init__(name)
        self.vector = vector


_numba.register_model(_Vector)(lambda manager, kind: _numba.models.PrimitiveModel(manager, kind, kind.vector))


def vector_type(name: str, vector: Any) -> Any:
    """A Numba type for an LLVM vector, with the `_OPERATORS` and ~. A number on their right stands for each lane."""
    kind, lane = _Vector(name, vector), types.Integer.from_bitwidth(vector.element.width, signed=False)

    def define(symbol: Any, instruction: str) -> None:
        def with_number(_: Any, builder: Any, __: Any, values: Any) -> Any:
            first = builder.insert_element(vector(None), values[1], ir.IntType(32)(0))
            lanes = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.count)(None))
            return getattr(builder, instruction)(values[0], lanes)

        _numba.type_callable(symbol)(lambda _: lambda a, b: kind if a == kind and b in (kind, lane) else None)
        _numba.lower_builtin(symbol, kind, kind)(lambda _, builder, __, values: getattr(builder, instruction)(*values))
        _numba.lower_builtin(symbol, kind, lane)(with_number)

    for symbol, instruction in _OPERATORS.items():
        define(symbol, instruction)
    _numba.type_callable(operator.invert)(lambda _: lambda a: kind if a == kind else None)
    _numba.lower_builtin(operator.invert, kind)(lambda _, builder, __, values: builder.not_(*values))
    return kind


def _cached(function: _Function, **options: Any) -> _Function:
    dispatcher = njit(nogil=True, **options)(function)
    dispatcher._cache = _EngineCache(function)
    return cast(_Function, dispatcher)


class _EngineCache(FunctionCache):
    """Numba checks only a kernel's own file, but kernels take in code and constants from others."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        place = (self.cache_path, self._impl.filename_base)
        self._cache_file = IndexDataCacheFile(*place, source_stamp=_engine_digest())  # type: ignore[no-untyped-call]


@cache
def _engine_digest() -> bytes:
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"\0".join(source.read_bytes() for source in sources)).digest()
