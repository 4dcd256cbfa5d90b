"""How fast files are read, and how cheaply outsize ones are dealt with. Exits with 1 if a target is missed."""

import gzip
import sys
import time
import tracemalloc
from contextlib import suppress

import numpy as np

from engine import Grid, LifeError, read_pattern, write_pattern

READING_SECONDS = 0.3  # for 2 MB of RLE
OUTSIZE_SECONDS, OUTSIZE_BYTES = 1, 200e6


def soup_file(side: int, format: str, rule: str = "Life", generations: int = 0) -> bytes:
    grid = Grid(side, side, rule)
    grid.randomize(0.5, np.random.default_rng(1))
    grid.advance(generations)
    return write_pattern(grid.extract(), format).encode()


def read_once(data: bytes) -> float:
    start = time.process_time()
    with suppress(LifeError):
        read_pattern(data)
    return time.process_time() - start


def measure(name: str, data: bytes) -> tuple[float, int]:
    seconds = min(read_once(data) for _ in range(3))
    tracemalloc.start()
    read_once(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"{name:34}{len(data) / 1e6:10.2f}{seconds * 1000:10.1f}{peak / 1e6:10.1f}")
    return seconds, peak


def main() -> int:
    print(f"{'':34}{'MB':>10}{'ms':>10}{'peak MB':>10}")
    reading, _ = measure("RLE, 1630x1630 soup", soup_file(1630, "rle"))
    for side, format in ((4096, "rle"), (1414, "cells"), (730, "lif")):
        measure(f"{format}, {side}x{side} soup", soup_file(side, format))
    states, _ = measure("RLE, 1630x1630 in four states", soup_file(1630, "rle", "Star Wars", generations=2))
    outsize = [
        measure("999999999999o!", b"999999999999o!"),
        measure("10^9 by 10^9 header", b"x = 1000000000, y = 1000000000\n3o!"),
        measure("gzip of 10 GB", gzip.compress(b"b" * 10**6) * 10_000),
    ]
    is_cheap = all(seconds < OUTSIZE_SECONDS and peak < OUTSIZE_BYTES for seconds, peak in outsize)
    return not (max(reading, states) < READING_SECONDS and is_cheap)


if __name__ == "__main__":
    sys.exit(main())
