"""The computer's choice of a move. It runs as a job, so it knows no Django.

A move is valued by the mover's share of the cells over the next few generations, if nobody were to move again. The hard
level tries more moves, looks further, and then asks of its best few what the other side's best reply would leave.
"""

from itertools import combinations
from typing import Any, Literal, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from jobs.work import Progress
from play.matches.lookahead import Positions, cells_in, near, populations, position_of, step
from play.matches.rules import Cell, Move

Level = Literal["easy", "hard"]

NONE = (-1, -1)
WON = 10.0  # far more than any share is worth


class Effort(NamedTuple):
    generations: int  # to look ahead
    victims: int  # of its cheapest cells, from which it takes each pair to pay for a birth
    noticed: float = 1.0  # the share of the moves that it looks at
    answered: int = 0  # of its best moves, to which it looks for a reply


EFFORTS: dict[Level, Effort] = {"easy": Effort(2, 2, noticed=0.05), "hard": Effort(6, 5, answered=16)}
REPLY = Effort(4, 2)


class Options(NamedTuple):
    """Moves, each as three cells that it flips, and the positions that they make. A birth is the first of its three."""

    flips: NDArray[np.intp]
    positions: Positions

    def move(self, index: int) -> Move:
        cells = [(x, y) for x, y in self.flips[index].tolist() if (x, y) != NONE]
        if len(cells) == 3:
            return Move(birth=cells[0], sacrifice=tuple(cells[1:]))
        return Move(kill=cells[0] if cells else None)


def choose_move(
    source: bytes, progress: Progress, *, own: list[Cell], others: list[Cell], level: Level, seed: int
) -> dict[str, Any]:
    move: dict[str, Any] = msgspec.to_builtins(best_move(own, others, EFFORTS[level], np.random.default_rng(seed)))
    return move


def best_move(own: list[Cell], others: list[Cell], effort: Effort, rng: np.random.Generator) -> Move:
    options = _options(position_of(own, others), effort)
    values = _values(options.positions, effort.generations)
    values += rng.random(len(values)) * 1e-4  # so that it does not repeat a useless move for ever
    values[1:][rng.random(len(values) - 1) > effort.noticed] = -np.inf
    best = np.argsort(-values, kind="stable")[: effort.answered or 1]
    if effort.answered and values[best[0]] < WON:
        after = step(options.positions[..., best])
        for index, position in zip(best, np.split(after, len(best), axis=2), strict=True):
            if populations(position).all():
                values[index] -= 2 * _values(_options(position[::-1], REPLY).positions, REPLY.generations).max()
    return options.move(best[values[best].argmax()])


def _options(position: Positions, effort: Effort) -> Options:
    """A pass, every kill, and a birth beside any cell for each pair of those that would be missed least."""
    live = position[0] | position[1]
    own, others, empty = cells_in(position[0]), cells_in(position[1]), cells_in(near(live) & ~live)
    kills = np.full((1 + len(own) + len(others), 3, 2), NONE)
    kills[1:, 0] = np.concatenate([own, others])
    without = _values(_flipped(position, kills[1 : 1 + len(own)]), effort.generations)
    pairs = np.array(
        list(combinations(own[np.argsort(-without, kind="stable")[: effort.victims]], 2)), np.intp
    ).reshape(-1, 2, 2)
    births = np.concatenate([np.repeat(empty, len(pairs), axis=0)[:, None], np.tile(pairs, (len(empty), 1, 1))], axis=1)
    flips = np.concatenate([kills, births])
    return Options(flips, _flipped(position, flips))


def _flipped(position: Positions, flips: NDArray[np.intp]) -> Positions:
    """The position after each move, before its generation. An empty cell becomes the mover's, and any other dies."""
    flipped = np.zeros((position.shape[1], len(flips)), np.uint32)
    for xs, ys in flips.transpose(1, 2, 0):
        flipped[ys, np.arange(len(flips))] |= (1 << xs + 1 >> 1).astype(np.uint32)  # no bit for NONE
    return np.stack([(position[0] ^ flipped) & ~position[1], position[1] & ~flipped])


def _values(positions: Positions, generations: int) -> NDArray[np.float64]:
    """From -1 to 1 by side 0's share of the cells, or else a win or a loss in the next generation."""
    leads = []
    for _ in range(generations):
        positions = step(positions)
        own, others = populations(positions)
        leads.append((own - others) / np.maximum(own + others, 1))
    values: NDArray[np.float64] = np.where(np.abs(leads[0]) == 1, WON * leads[0], np.mean(leads, axis=0))
    return values
