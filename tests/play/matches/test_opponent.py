"""benchmarks/matches.py measures the computer's strength over hundreds of matches."""

import numpy as np
import pytest

from benchmarks.matches import winner
from play.matches import lookahead, rules
from play.matches.opponent import EFFORTS, best_move


@pytest.mark.parametrize("density", [0.1, 0.3, 0.6, 0.9])
def test_the_lookahead_agrees_with_the_engine(density):
    rng = np.random.default_rng(1)
    sides = rng.choice(3, (rules.WIDTH, rules.HEIGHT), p=[density / 2, density / 2, 1 - density])
    cells = [np.argwhere(sides == side).tolist() for side in (0, 1)]
    board, position = rules.board_of(cells), lookahead.position_of(*cells)
    for _ in range(12):
        board.advance(1)
        position = lookahead.step(position)
        assert (position == lookahead.position_of(*rules.cells_on(board))).all()


def test_hard_finds_the_move_that_wins_at_once():
    own = [(1, 1), (2, 1), (1, 2), (2, 2), (8, 0), (12, 0)]
    others = [(8, 8), (9, 8), (10, 8)]
    board = rules.board_of((own, others))
    move = best_move(own, others, EFFORTS["hard"], np.random.default_rng(0))
    for cell, state in move.changes(0).items():
        board.set_states([cell], state)
    board.advance(1)
    assert [bool(cells) for cells in rules.cells_on(board)] == [True, False]


@pytest.mark.parametrize("level", EFFORTS)
def test_with_one_cell_left_it_still_has_a_legal_move(level):
    cells = [(0, 0)], [(17, 15)]
    move = best_move(*cells, EFFORTS[level], np.random.default_rng(0))
    rules.check(move, rules.board_of(cells), 0)
    assert move.birth is None


@pytest.mark.parametrize(("stronger", "weaker"), [("hard", "easy"), ("easy", "random")])
def test_the_stronger_wins_from_either_seat(stronger, weaker):
    assert [winner((stronger, weaker), 0), winner((weaker, stronger), 1)] == [stronger] * 2
