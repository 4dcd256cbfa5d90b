"""Run as a module before the tests, so that no two of their processes compile one kernel, and no test waits for it."""

from concurrent.futures import ProcessPoolExecutor

from engine.soups import Soups, search
from engine.space import rule_and_space
from engine.warm import warm_up, warm_up_for

BOARDS = ["WireWorld:T0,0", "WireWorld:T8,8", "LifeHistory:T8,8", "/2/3:T8,8", "Bosco:T8,8"]
BOARDS += ["LifeColours:T8,8", "BoscoColours:T8,8"]


def warm_up_others():
    for board in BOARDS:
        warm_up_for(*rule_and_space(board))


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as pool:
        soups = pool.submit(search, Soups.parse(), range(0))
        for compiling in [pool.submit(warm_up), pool.submit(warm_up_others), soups]:
            compiling.result()
