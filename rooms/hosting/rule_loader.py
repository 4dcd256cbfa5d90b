"""Compiling a rule and its kernels ahead of a room's need, so that no turn and no other room waits for that."""

import asyncio
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from engine import LifeError, Rule
from engine.rule.two_state import TwoState
from engine.space import Space
from engine.warm import warm_up_for

MOST_REMEMBERED = 1000


class RuleLoader:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="compiler")  # one, since it holds the GIL
        self._jobs: dict[tuple[str, bool], Future[None]] = {}

    def pending(self, rule: Rule, space: Space) -> asyncio.Future[None] | None:
        """What to wait for before such a board is run, if anything."""
        if isinstance(rule, TwoState):  # a worker loads those kernels as it starts
            return None
        if (key := (rule.key, space.has_edges)) not in self._jobs:
            if len(self._jobs) == MOST_REMEMBERED:
                del self._jobs[next(iter(self._jobs))]
            self._jobs[key] = self._thread.submit(_warm_up, rule, space)
        return None if self._jobs[key].done() else asyncio.wrap_future(self._jobs[key])


def _warm_up(rule: Rule, space: Space) -> None:
    with suppress(LifeError):  # whatever needs the rule will meet that again, and say so
        warm_up_for(rule, space)
