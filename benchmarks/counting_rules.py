"""Generations and Larger than Life beside bgolly, on a 1024x1024 torus. Exits with 1 if a target is missed."""

import sys
import time

import numpy as np

from benchmarks.golly import golly_seconds
from engine import Grid, write_pattern

SIDE = 1024
# The rule, the soup's density, the generations, Golly's algorithm, and how many times as fast Lifeserver should be.
ROWS = [
    ("Brian's Brain", 0.5, 100, "Generations", 1000),
    ("Star Wars", 0.5, 100, "Generations", 1000),
    ("Lava", 0.5, 100, "Generations", 1000),
    ("Bosco", 0.5, 200, "Larger than Life", 3),
    ("R5,C4,M1,S34..58,B34..45,NM", 0.5, 200, "Larger than Life", 3),
    ("R5,C0,M1,S17..29,B17..23,NN", 0.5, 200, "Larger than Life", 3),
    ("R5,C0,M1,S27..46,B27..36,NC", 0.5, 200, "Larger than Life", 3),
    ("R50,C0,M1,S1..5100,B1..5100,NM", 0.5, 200, "Larger than Life", 0),
]


def seconds_to_run(soup: Grid, generations: int) -> float:
    grid, start = soup.copy(), time.process_time()
    grid.advance(generations)
    return time.process_time() - start


def main() -> int:
    print(f"{'billion cells/s':40}{'Lifeserver':>12}{'Golly':>8}{'times':>8}{'target':>8}")
    is_missed = False
    for rule, density, generations, algorithm, target in ROWS:
        soup = Grid(SIDE, SIDE, rule)
        soup.randomize(density, np.random.default_rng(1))
        text = write_pattern(soup.extract(keep_grid=True))
        golly = golly_seconds(text, generations, algorithm, repeats=1)
        ours = min(seconds_to_run(soup, generations) for _ in range(9))
        work = SIDE * SIDE * generations / 1e9
        print(f"{rule:40}{work / ours:12.1f}{work / golly:8.3f}{golly / ours:8.1f}{target or '':8}")
        is_missed |= golly / ours < target
    return is_missed


if __name__ == "__main__":
    sys.exit(main())
