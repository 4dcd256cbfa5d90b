"""Isotropic and MAP rules beside Golly's QuickLife, on a 1024x1024 torus. Exits with 1 if the target is missed."""

import base64
import sys
import time

import numpy as np

from benchmarks.golly import golly_seconds
from benchmarks.grid import GENERATIONS, SIDE, best_seconds, soup
from engine import Rule, write_pattern
from engine.grid.jit import COMPILER, compile_table

TIMES_GOLLY = 2
BOILING = SIDE**2 // 5  # live cells at the end


def map_rule(table: bytes) -> str:
    return "MAP" + base64.b64encode(np.packbits(np.frombuffer(table, np.uint8)).tobytes()).decode().rstrip("=")


RULES = {
    "Just Friends": "B2-a/S12",
    "tlife": "B3/S2-i34q",
    "Snowflakes": "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
    "LeapLife": "B2n3/S23-q",
    "B3-jknr4ity...": "B3-jknr4ity5ijk6i8/S23-a4city6c7c",
    "B2ek3-ajny4ajqr...": "B2ek3-ajny4ajqr5a/S02ack3ackny4aq5y",
    "B2-ak3ceq4cjt...": "B2-ak3ceq4cjt5eiy6a/S1e2ckn3-ijr4aknw5cq7c",
    "B2ae3aeijk4...": "B2ae3aeijk4-ciz5r/S2-c3ain4ekrw5-jy6k",
    "Life with a few changes, MAP": map_rule(
        bytes(bit ^ (n in (27, 121, 150, 301, 410, 453)) for n, bit in enumerate(Rule.parse("Life").table))
    ),
    "Random, MAP": map_rule(b"\0" + np.random.default_rng(1).integers(0, 2, 511, np.uint8).tobytes()),
}
GENERATIONS_RULE = "23-a4city/3-jknr4ity/4"


def seconds_to_compile(rule: str) -> float:
    start = time.process_time()
    compile_table(Rule.parse(rule).table)
    return time.process_time() - start


def seconds_once_compiled(rule: str) -> float:
    soup(rule).advance(GENERATIONS)
    COMPILER.wait()
    return best_seconds(soup, rule)


def main() -> int:
    print(f"{'':30}{'alive':>7}{'compile ms':>12}{'ms':>8}{'Golly ms':>10}{'times Golly':>13}")
    ratios = []
    for name, rule in RULES.items():
        grid = soup(rule)
        # Golly is quickest on the plane, but there a rule that boils would grow past the board.
        pattern, on_torus = grid.extract(), grid.extract(keep_grid=True)
        grid.advance(GENERATIONS)
        golly = golly_seconds(write_pattern(pattern), GENERATIONS, repeats=1 if grid.population > BOILING else 3)
        if grid.population > BOILING:
            golly = min(golly, golly_seconds(write_pattern(on_torus), GENERATIONS, repeats=1))
        ours = seconds_once_compiled(rule)
        ratios.append(golly / ours)
        times = f"{seconds_to_compile(rule) * 1000:12.0f}{ours * 1000:8.1f}{golly * 1000:10.0f}"
        print(f"{name:30}{grid.population / SIDE**2:7.1%}{times}{ratios[-1]:13.1f}")
    print(f"{GENERATIONS_RULE:49}{seconds_once_compiled(GENERATIONS_RULE) * 1000:8.1f}")
    print(f"The slowest rule runs {min(ratios):.1f} times as fast as Golly (target: {TIMES_GOLLY}).")
    return min(ratios) < TIMES_GOLLY


if __name__ == "__main__":
    sys.exit(main())
