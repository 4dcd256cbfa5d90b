"""How the engine's kernels are compiled, and kept on disk for the next start."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache, IndexDataCacheFile

Word = Any
"""A machine word inside a kernel."""

_Function = TypeVar("_Function", bound=Callable[..., Any])
# Most kernels allocate nothing, so Numba need not count references to arrays.
_BARE: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True}
_INNER: dict[str, Any] = {**_BARE, "no_cpython_wrapper": True}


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
