"""Grid beside Golly's QuickLife, on a 1024x1024 soup over 1,000 generations. Exits with 1 if a target is missed."""

import sys
import time
from collections.abc import Callable

import numpy as np

from benchmarks.golly import golly_seconds
from engine import Grid, Pattern, write_pattern

SIDE, GENERATIONS = 1024, 1000
TIMES_GOLLY, SHARE_OF_LIFE = 5, 1 / 3
TOTALISTIC = ["B36/S23", "B3678/S34678", "B2/S", "B1357/S1357", "B017/S01"]
ISOTROPIC = ["B2-a/S12", "B3-jknr4ity5ijk6i8/S23-a4city6c7c"]


def soup(rule: str, topology: str = "torus") -> Grid:
    grid = Grid(SIDE, SIDE, rule, topology)
    grid.randomize(0.5, np.random.default_rng(1))
    return grid


def lone_glider() -> Grid:
    grid = Grid(SIDE, SIDE)
    grid.paste(Pattern.from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]))
    return grid


def seconds_to_run(grid: Grid) -> float:
    start = time.process_time()
    grid.advance(GENERATIONS)
    return time.process_time() - start


def best_seconds(make: Callable[..., Grid], *arguments: str) -> float:
    return min(seconds_to_run(make(*arguments)) for _ in range(9))


def main() -> int:
    golly = golly_seconds(write_pattern(soup("Life").extract()), GENERATIONS, repeats=5)
    life = best_seconds(soup, "Life")
    others = {rule: best_seconds(soup, rule) for rule in TOTALISTIC}
    rows = {
        "Golly's QuickLife, unbounded": golly,
        "Life, torus": life,
        "Life, dead edges": best_seconds(soup, "Life", "bounded"),
        **others,
        **{rule: best_seconds(soup, rule) for rule in ISOTROPIC},
        "Life, one glider": best_seconds(lone_glider),
    }
    print(f"{'':36}{'ms':>8}{'billion cells/s':>18}")
    for name, seconds in rows.items():
        print(f"{name:36}{seconds * 1000:8.1f}{SIDE * SIDE * GENERATIONS / seconds / 1e9:18.1f}")
    share = life / max(others.values())
    print(f"Life runs {golly / life:.1f} times as fast as Golly (target: {TIMES_GOLLY}).")
    print(f"The slowest other B/S rule runs {share:.2f} times as fast as Life (target: {SHARE_OF_LIFE:.2f}).")
    return golly / life < TIMES_GOLLY or share < SHARE_OF_LIFE


if __name__ == "__main__":
    sys.exit(main())
