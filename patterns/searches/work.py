"""What a search's jobs do. Nothing here uses Django."""

import time
from typing import Any

from engine.soups import Soups, search
from jobs.work import Progress


def search_soups(
    source: bytes, progress: Progress, rule: str, symmetry: str, seed: str, start: int, stop: int, seconds: float
) -> dict[str, Any]:
    """The census of those soups, or of as many of the first as there is time for, and how long that took."""
    soups = Soups.parse(rule, symmetry, seed)
    search(soups, range(0))  # which loads or compiles the kernels, whose time says nothing of the rule
    started = time.perf_counter()
    census = search(soups, range(start, stop), seconds=seconds, progress=progress)
    return {"census": census, "seconds": time.perf_counter() - started}
