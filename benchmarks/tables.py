"""Rule tables on a dense torus beside Golly's RuleLoader, and their compilation. Exits with 1 if a target is missed."""

import sys
import time

import numpy as np

from benchmarks.golly import GOLLYS_RULES, golly_seconds
from engine import Grid, Pattern, Rule, write_pattern
from engine.bodies import cells_of
from engine.space import Space

SIDE, GENERATIONS = 512, 200
TIMES_GOLLY = 10
SOUPS = {
    "WireWorld": [0, 0, 0, 1, 2, 3, 3, 3, 3, 3],
    "Langtons-Ant": [0, 1] * 10 + [2, 3, 4, 5],
    "Ed-rep": range(7),
    "Evoloop": range(9),
    "HPP": range(16),
    "Sand-Margolus-emulated": range(9),
    "Tempesti": range(10),
    "Perrier": range(64),
    "LifeHistory": [0, 1],
}
"""For each of Golly's tables, the states from which its soup is drawn."""


def gollys_table(name: str) -> Rule:
    return Rule.parse((GOLLYS_RULES / f"{name}.rule").read_text(errors="replace"))


def our_seconds(rule: Rule, rows: np.ndarray) -> float:
    grid = Grid(SIDE, SIDE, rule)
    grid.set_states(*cells_of(rows))
    start = time.process_time()
    grid.advance(GENERATIONS)
    grid.bounds()  # so that turning the cells back into planes is timed too
    return time.process_time() - start


def their_seconds(rule: Rule, rows: np.ndarray) -> float:
    (cells, states), torus = cells_of(rows), Space("torus", SIDE, SIDE)
    soup = Pattern.from_cells(cells - SIDE // 2, rule, states=states, grid=torus)
    text = write_pattern(soup).partition("@RULE")[0]
    return golly_seconds(text, GENERATIONS, "RuleLoader", repeats=2)


def compiling_seconds(name: str) -> float:
    start = time.process_time()
    assert gollys_table(name).program
    return time.process_time() - start


def main() -> int:
    seconds, name = max((compiling_seconds(file.stem), file.stem) for file in GOLLYS_RULES.glob("*.rule"))
    print(f"The slowest of Golly's rule files to read and compile is {name}, in {seconds:.2f} s.")
    print(f"{'billion cells/s':26}{'here':>8}{'Golly':>8}{'ratio':>8}")
    ratios, billions = [], SIDE * SIDE * GENERATIONS / 1e9
    for name, states in SOUPS.items():
        rule, rows = gollys_table(name), np.random.default_rng(1).choice(states, (SIDE, SIDE)).astype(np.uint8)
        ours, theirs = min(our_seconds(rule, rows) for _ in range(5)), their_seconds(rule, rows)
        ratios.append(theirs / ours)
        print(f"{name:26}{billions / ours:8.2f}{billions / theirs:8.3f}{ratios[-1]:8.0f}", flush=True)
    rows = np.random.default_rng(1).integers(2, size=(SIDE, SIDE), dtype=np.uint8)
    for name in ("Life", "LifeHistory", "LifeSuper"):
        print(f"{name + ', built in':26}{billions / min(our_seconds(Rule.parse(name), rows) for _ in range(5)):8.2f}")
    print(f"The slowest table runs {min(ratios):.1f} times as fast as Golly (target: {TIMES_GOLLY}).")
    return min(ratios) < TIMES_GOLLY


if __name__ == "__main__":
    sys.exit(main())
