"""A 3x3 table as a small circuit of three-input gates, which is what one instruction of AVX-512 computes.

A function of the nine cells is an int, whose bit n is its value for neighbourhood n. The circuit is built from the
result backwards, a cell at a time. A function is made of that cell and two of three others that do without it: what it
is where the cell is dead, what it is where the cell is alive, and their difference. The pair that adds least is taken.
The order of the cells is searched for, and the best orders are then tried again with a wider choice of pairs.
Negation costs nothing, since any gate can do it to its inputs, so a function and its opposite count as one.
"""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from typing import NamedTuple

CELLS = 9

_ALL = 2**512 - 1
_CELLS = [sum(1 << n for n in range(512) if n >> cell & 1) for cell in range(CELLS)]
_ORDERS_KEPT = 4  # of the partial orders of cells, at each step


class Gate(NamedTuple):
    """It gives bit 4a + 2b + c of `table`. Inputs count the cells, from SE back to NW, and then the earlier gates."""

    table: int
    inputs: tuple[int, int, int]


class _Plan(NamedTuple):
    parts: dict[int, tuple[int, ...]]  # what each function is made of, from the result down
    wanted: frozenset[int]  # the functions that are still to be made
    used: tuple[int, ...]  # the cells that they do without


def gates_for(table: bytes) -> list[Gate]:
    """The last gate gives the next state."""
    result = sum(bit << n for n, bit in enumerate(table))
    supports = _Supports()
    plans = [start := _Plan({}, frozenset([result]), ())]
    for _ in range(CELLS - 3):
        longer = [_without(plan, cell, supports) for plan in plans for cell in range(CELLS) if cell not in plan.used]
        longer.sort(key=lambda plan: len(plan.parts) + sum(supports.cost(function) for function in plan.wanted))
        plans = list({frozenset(plan.used): plan for plan in reversed(longer[: 2 * _ORDERS_KEPT])}.values())[
            -_ORDERS_KEPT:
        ]
    plans += [
        reduce(lambda so_far, cell: _without(so_far, cell, supports, thorough=True), plan.used, start) for plan in plans
    ]
    return min((_built(result, plan.parts, supports) for plan in plans), key=len)


class _Supports(dict[int, list[int]]):
    """The cells on which each function depends."""

    def __missing__(self, function: int) -> list[int]:
        self[function] = [cell for n, cell in enumerate(_CELLS) if (function ^ function << (1 << n)) & cell]
        return self[function]

    def cost(self, function: int) -> float:
        """A guess at the gates that it needs."""
        count = len(self[function])
        return 0 if count < 2 else 1 + max(count - 3, 0) / 2


def _without(plan: _Plan, number: int, supports: _Supports, *, thorough: bool = False) -> _Plan:
    """Make every wanted function that depends on that cell, and is more than one gate."""
    cell, distance = _CELLS[number], 1 << number
    splits = {}
    for function in plan.wanted:
        if len(supports[function]) > 3 and cell in supports[function]:
            if_dead, if_alive = function & ~cell, function & cell
            if_dead, if_alive = if_dead | if_dead << distance, if_alive | if_alive >> distance
            splits[function] = [_ALL ^ part if part & 1 else part for part in (if_dead, if_alive, if_dead ^ if_alive)]
    parts, wanted = dict(plan.parts), set(plan.wanted.difference(splits))
    uses = Counter(part for three in splits.values() for part in three)
    for function, three in sorted(splits.items()):
        three.sort(key=lambda part: 0 if part in wanted else supports.cost(part) / uses[part])
        pair = three[0], three[1]
        if thorough:
            pair = min(
                [pair, *_other_pairs(three, wanted)],
                key=lambda two: sum(supports.cost(part) for part in two if part not in wanted),
            )
        parts[function] = cell, *pair
        wanted.update(pair)
    return _Plan(parts, frozenset(wanted), (*plan.used, number))


def _other_pairs(three: list[int], wanted: set[int]) -> Iterator[tuple[int, int]]:
    """Pairs from which all three follow, of those that are wanted anyway and what the three make together."""
    a, b, _ = three
    made = a & b, a & ~b, b & ~a, a | b
    for x, y in combinations({*wanted, *three, *made} - {0}, 2):
        if all(part & case in (0, case) for case in (x & y, x & ~y, y & ~x, _ALL ^ (x | y)) for part in (a, b)):
            yield x, y


def _built(result: int, parts: dict[int, tuple[int, ...]], supports: _Supports) -> list[Gate]:
    gates: list[Gate] = []
    numbers = {cell: number for number, cell in enumerate(_CELLS)}

    def build(function: int) -> None:
        inputs = [part for part in parts.get(function) or supports[function] if part]
        a, b, c = (inputs + _CELLS)[:3]
        for part in inputs:
            if part not in numbers:
                build(part)
        cases = (x & y & z for x in (~a, a) for y in (~b, b) for z in (~c, c))
        table = sum(bool(function & case) << bit for bit, case in enumerate(cases))
        numbers[function] = CELLS + len(gates)
        gates.append(Gate(table, (numbers[a], numbers[b], numbers[c])))

    build(result)
    return gates
