"""The board that a match starts from, and what a move may be."""

import random

import numpy as np
from msgspec import Struct

from common.errors import Refusal
from engine import Grid, Universe
from engine.rule import LIFE, Coloured
from engine.rule.coloured import FIRST_COLOUR

WIDTH, HEIGHT = 18, 16
CELLS_EACH = 40
ROUNDS = 100
STATES = (FIRST_COLOUR, FIRST_COLOUR + 1)  # of each seat's cells

Cell = tuple[int, int]
Opening = tuple[list[Cell], list[Cell]]


class Move(Struct, frozen=True, omit_defaults=True):
    """With no fields, a pass."""

    kill: Cell | None = None
    birth: Cell | None = None
    sacrifice: tuple[Cell, ...] = ()

    def changes(self, seat: int) -> dict[Cell, int]:
        """The state that it gives each cell."""
        emptied = dict.fromkeys([self.kill] if self.kill else self.sacrifice, 0)
        return {**emptied, self.birth: STATES[seat]} if self.birth else emptied


def turned(cell: Cell) -> Cell:
    """Where a half turn of the board takes it."""
    return WIDTH - 1 - cell[0], HEIGHT - 1 - cell[1]


def opening(seed: str) -> Opening:
    """Each seat's cells."""
    chance = random.Random(seed)
    top_half = [(x, y) for y in range(HEIGHT // 2) for x in range(WIDTH)]
    first = [chance.choice((cell, turned(cell))) for cell in chance.sample(top_half, CELLS_EACH)]
    return first, [turned(cell) for cell in first]


def board_of(cells: Opening) -> Grid:
    board = Grid(WIDTH, HEIGHT, Coloured(LIFE), "bounded")
    for own, state in zip(cells, STATES, strict=True):
        board.set_states(own, state)
    return board


def cells_on(board: Universe) -> Opening:
    assert board.space.extent
    states = board.states(board.space.extent).T
    first, second = ([(x, y) for x, y in np.argwhere(states == state).tolist()] for state in STATES)
    return first, second


def check(move: Move, board: Universe, seat: int) -> None:
    def illegal(detail: str) -> Refusal:
        return Refusal("illegal_move", detail)

    if move.kill and (move.birth or move.sacrifice):
        raise illegal("A turn is a kill or a birth, not both.")
    if move.sacrifice and not move.birth:
        raise illegal("A sacrifice pays for a birth. Say which cell is to be born.")
    if move.birth and not len(move.sacrifice) == len(set(move.sacrifice)) == 2:
        raise illegal("A birth costs two different cells of your own.")
    for x, y in move.changes(seat):
        if not (0 <= x < WIDTH and 0 <= y < HEIGHT):
            raise illegal(f"{x}, {y} is off the board, which runs from 0, 0 to {WIDTH - 1}, {HEIGHT - 1}.")
    if move.kill and not board.get_cells([move.kill])[0]:
        raise illegal("There is no cell to kill at {}, {}.".format(*move.kill))
    if move.birth and board.get_cells([move.birth])[0]:
        raise illegal("A cell can be born only where there is none, and {}, {} is taken.".format(*move.birth))
    for x, y in move.sacrifice:
        if board.get_states([(x, y)])[0] != STATES[seat]:
            raise illegal(f"You can give up only your own cells, and have none at {x}, {y}.")
