"""From a table of transitions to a decision tree.

Each transition becomes a small tree that has no answer for what it does not match. Those are merged in pairs, the
earlier one winning, until one is left. Equal branches are shared after every round, so the work follows the size of the
tree and not the number of neighbourhoods. It is counted, not timed, so a table that compiles once compiles everywhere.
"""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from engine.errors import UnsupportedRule
from engine.rule import trees
from engine.rule.neighbourhoods import ONE_DIMENSIONAL, VON_NEUMANN
from engine.rule.programs import TreeProgram
from engine.rule.tables.transitions import Table
from engine.rule.trees import ASKED, Entries, Levels

MAX_ENTRIES = 2**22  # nodes times states: 16 MB
MAX_WORK = 50_000_000  # entries merged, or their worth in other work: a few seconds
_STEP = 8  # the worth of a turn of a loop in Python

_Rest = tuple[int, ...]
"""What is left of a transition: the sets of states for the cells that are yet to be asked about."""


def compile_table(table: Table) -> TreeProgram:
    budget = _Budget()
    cells = [cell for cell in ASKED if cell in table.around.ring]
    levels, roots = _Forest(table, cells, budget).grown()
    while len(roots) > 1:
        pairs = roots[::2], np.append(roots[1::2], roots[-1:])[: (len(roots) + 1) // 2]
        levels, roots = trees.reduced(trees.paired(levels, levels, _first_answer, pairs, budget.spend_on_level))
    levels[-1] = np.where(levels[-1], levels[-1] - 1, np.arange(table.states))
    asked = ASKED[-5:] if table.around in (VON_NEUMANN, ONE_DIMENSIONAL) else ASKED
    for depth, cell in enumerate(asked[:-1]):
        if cell not in cells:
            levels.insert(depth, np.arange(len(levels[depth]))[:, None].repeat(table.states, axis=1))
    _check_size(sum(level.size for level in levels))
    return TreeProgram(table.states, len(asked) - 1, trees.joined(levels))


def _first_answer(earlier: Entries, later: Entries) -> Entries:
    return np.where(earlier, earlier, later)


def _check_size(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise UnsupportedRule(f"This rule table is too large: its decision tree would pass {MAX_ENTRIES:,} entries.")


class _Budget:
    def __init__(self) -> None:
        self._left = MAX_WORK

    def spend(self, work: int) -> None:
        self._left -= work
        if self._left < 0:
            raise UnsupportedRule("This rule table would take too long to compile. Give it as a @TREE instead.")

    def spend_on_level(self, entries: int) -> None:
        _check_size(entries)
        self.spend(entries)


class _Forest:
    """A tree for each transition and its symmetric copies. An answer is the state plus one; 0 is none, as is row 0."""

    def __init__(self, table: Table, cells: list[str], budget: _Budget) -> None:
        self._table, self._budget, self._permutes = table, budget, table.symmetries == "permute"
        places = [table.around.ring.index(cell) for cell in cells]
        self._orders = [[*(1 + order[place] for place in places), 0] for order in table.orders()]
        self._rows: list[list[Entries]] = [[np.zeros(table.states, np.int32)] for _ in range(len(cells) + 1)]
        self._numbers: dict[tuple[frozenset[_Rest], int], int] = {}

    def grown(self) -> tuple[Levels, Entries]:
        """The levels, and the roots in the table's order. There are at least two, so that there is a merge."""
        cases = (case for transition in self._table.transitions for case in transition.cases())
        roots = dict.fromkeys(self._node(self._copies(inputs), output + 1, 0) for inputs, output in cases)
        return [np.stack(rows) for rows in self._rows], np.array([*(roots or [0]), 0])

    def _copies(self, inputs: tuple[int, ...]) -> frozenset[_Rest]:
        self._budget.spend(2 * _STEP * len(self._orders))
        if self._permutes:
            return frozenset([(*sorted(inputs[1:]), inputs[0])])
        return frozenset(tuple(inputs[place] for place in order) for order in self._orders)

    def _node(self, rests: frozenset[_Rest], answer: int, depth: int) -> int:
        if depth == len(self._rows):
            return answer
        if not (number := self._numbers.get((rests, answer))):
            self._budget.spend(8 * _STEP + 4 * self._table.states)
            row = np.zeros(self._table.states, np.int32)
            for states, following in self._branches(rests):
                if following:
                    row[_members(states)] = self._node(following, answer, depth + 1)
            number = self._numbers[rests, answer] = len(self._rows[depth])
            self._rows[depth].append(row)
        return number

    def _branches(self, rests: frozenset[_Rest]) -> list[tuple[int, frozenset[_Rest]]]:
        """The states, in sets that each leave the same rests."""
        by_set: defaultdict[int, set[_Rest]] = defaultdict(set)
        for rest in rests:
            # Under "permute", the neighbour may stand for any set but the last, which is the centre's.
            for place in range(max(1, len(rest) - 1) if self._permutes else 1):
                by_set[rest[place]].add(rest[:place] + rest[place + 1 :])
        branches: list[tuple[int, frozenset[_Rest]]] = [((1 << self._table.states) - 1, frozenset())]
        for states, left in by_set.items():
            self._budget.spend((_STEP + len(rests)) * (len(branches) + 2))
            inside = [(part & states, following | left) for part, following in branches if part & states]
            branches = inside + [(part & ~states, following) for part, following in branches if part & ~states]
        return branches


@lru_cache(maxsize=4096)
def _members(states: int) -> Entries:
    return np.flatnonzero(np.unpackbits(np.frombuffer(states.to_bytes(32, "little"), np.uint8), bitorder="little"))
