"""A tighter limit on memory, for work that has promised one."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from engine.errors import OutOfMemory


@contextmanager
def within_memory(more_bytes: int) -> Iterator[None]:
    """On Linux, refuse the block if it takes more than that. This limits the whole process, so it is for jobs alone."""
    if sys.platform != "linux":
        yield
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    wanted = psutil.Process().memory_info().data + more_bytes
    resource.setrlimit(resource.RLIMIT_DATA, (wanted if soft == resource.RLIM_INFINITY else min(soft, wanted), hard))
    try:
        yield
    except MemoryError:
        raise OutOfMemory(f"This needs more than the {more_bytes >> 20} MiB of memory that it may use.") from None
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))
