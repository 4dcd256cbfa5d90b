"""How long `identify` takes on well-known patterns and on random soups."""

import statistics
import time

import numpy as np

from engine import Grid, Pattern, identify, read_pattern
from engine.warm import warm_up

PATTERNS = {
    "glider": "bo$2bo$3o!",
    "Gosper gun": "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
    "R-pentomino": "b2o$2o$bo!",
    "acorn": "bo$3bo$2o2b3o!",
    "Lidka": "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!",
}


def milliseconds(pattern: Pattern) -> float:
    start = time.process_time()
    identify(pattern, seconds=60)
    return (time.process_time() - start) * 1000


def soup(seed: int) -> Pattern:
    grid = Grid(16, 16)
    grid.randomize(0.5, np.random.default_rng(seed))
    return grid.extract()


def main() -> None:
    warm_up()
    for name, rle in PATTERNS.items():
        print(f"{name:32}{min(milliseconds(read_pattern(rle)) for _ in range(3)):8.1f} ms")
    print(
        f"{'median of 100 soups, 16x16':32}{statistics.median(milliseconds(soup(seed)) for seed in range(100)):8.1f} ms"
    )


if __name__ == "__main__":
    main()
