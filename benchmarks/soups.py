"""Soup search beside `identify`, on two processes, and its memory. Exits with 1 if a target is missed.

apgsearch is the peer to beat. It is not packaged, so `identify` stands in for it: on one machine apgluxe 4.2 searched
3,100 soups a second in B3/S23 and 1,800 in B38/S238, while `identify` did 113 in B3/S23.
"""

import json
import resource
import subprocess
import sys
import time

from engine import identify
from engine.soups import Soups, is_explosive, search
from engine.soups.census import TRIAL

SEED, SOUPS, IDENTIFIED = "k_lifeserver", 20_000, 500
IDENTIFY_THERE = 113
TO_BEAT = {"B3/S23": 3100, "B38/S238": 1800, "HighLife": 300}  # soups a second on that machine
OTHERS = [("B3/S23", "D8_1"), ("tlife", "C1"), ("Day & Night", "C1")]
EXPLOSIVE = ["Seeds", "Maze", "34 Life", "DryLife"]
ON_TWO_PROCESSES = 1.8
MOST_MEGABYTES = 400


def identify_rate() -> float:
    soups = Soups.parse(seed=SEED)
    identify(soups.soup(0))
    start = time.process_time()
    for number in range(IDENTIFIED):
        identify(soups.soup(number), seconds=600)
    return IDENTIFIED / (time.process_time() - start)


def search_rate(rule: str, symmetry: str = "C1") -> float:
    soups = Soups.parse(rule, symmetry, SEED)
    search(soups, range(0))
    start = time.process_time()
    search(soups, range(SOUPS))
    return SOUPS / (time.process_time() - start)


def seconds_to_recognise(rule: str) -> float:
    start = time.process_time()
    assert is_explosive(search(Soups.parse(rule, seed=SEED), range(TRIAL)))
    return time.process_time() - start


def command_rate(processes: int) -> float:
    """By the clock, so it needs a quiet machine."""
    arguments = ["search", "--json", "--seed", SEED, "--soups", str(3 * SOUPS), "--processes", str(processes)]
    answer = json.loads(subprocess.check_output([sys.executable, "-m", "lifeserver", *arguments]))
    return float(answer["soups"] / answer["seconds"])


def main() -> int:
    baseline, shares = identify_rate(), []
    print(f"identify does {baseline:.0f} soups a second.")
    print(f"{'':20}{'soups/s':>9}{'x identify':>12}{'to beat':>9}{'ratio':>7}")
    for rule, there in TO_BEAT.items():
        rate, peer = search_rate(rule), there / IDENTIFY_THERE * baseline
        shares.append(rate / peer)
        print(f"{rule:20}{rate:9,.0f}{rate / baseline:12.0f}{peer:9,.0f}{rate / peer:7.1f}", flush=True)
    for rule, symmetry in OTHERS:
        print(f"{f'{rule}, {symmetry}':20}{search_rate(rule, symmetry):9,.0f}", flush=True)
    for rule in EXPLOSIVE:
        print(f"{rule} is found to be explosive in {seconds_to_recognise(rule):.1f} s.", flush=True)
    one, two = command_rate(1), command_rate(2)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
    print(f"The command does {one:,.0f} soups a second on one process, and {two:,.0f} on two.")
    print(f"That is {two / one:.2f} times as many (target: {ON_TWO_PROCESSES}).")
    print(f"Its largest process took {megabytes:.0f} MB (target: {MOST_MEGABYTES}).")
    return min(shares) <= 1 or two / one < ON_TWO_PROCESSES or megabytes >= MOST_MEGABYTES


if __name__ == "__main__":
    sys.exit(main())
