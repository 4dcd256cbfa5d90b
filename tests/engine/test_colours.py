"""Colours in the engine, against a plain count of each newborn's neighbours."""

from collections import Counter

import numpy as np
import pytest

from engine import Grid, InfinitePlane, LifeError, Rule, read_pattern, universe_from_bytes, write_pattern
from engine.rule import LIFE, Coloured
from engine.space import Space

TABLE = "@RULE Parity\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n010001\n011101\n111000\n"


def soup(rule, suffix, states, seed=1):
    board = Grid.on(Space.parse(suffix), Coloured(Rule.parse(rule)))
    rng = np.random.default_rng(seed)
    cells = np.argwhere(rng.random((board.width, board.height)) < 0.4)
    board.set_states(cells, rng.choice(states, len(cells)))
    return board


def naive_step(board):
    old, plain = board.states(board.space.extent), board.uncoloured()
    plain.advance(1)
    lives = plain.states(board.space.extent)
    new = old * lives
    for y, x in np.argwhere((lives > 0) & (old == 0)):
        flip = -1 if board.rule.neighbourhood == "triangular" and (x + y) % 2 else 1
        around = np.array([(x + dx, y + flip * dy) for dx, dy in board.rule.uncoloured.neighbours])
        if board.topology == "bounded":
            around = around[((around >= 0) & (around < old.shape[::-1])).all(axis=1)]
        xs, ys = board.space.sources(around).T
        votes = Counter(state for state in old[ys, xs].tolist() if state)
        new[y, x] = next((state for state, count in votes.items() if 2 * count > votes.total()), 1)
    return new


@pytest.mark.parametrize("states", [[2], [1, 2, 3], [2, 3, 4, 251, 251, 129]], ids=len)
@pytest.mark.parametrize(
    ("rule", "suffix"),
    [
        ("B3/S23", ":T70,67"),
        ("B3/S23", ":P18,16"),
        ("B3/S23", ":K66*,21"),
        ("B3/S23", ":S20"),
        ("B3/S23", ":T30+3,20"),
        ("B12345678/S0123", ":T20,20"),
        ("B45678/S35678", ":P64,19"),
        ("B0123478/S01234678", ":T21,17"),
        ("B2-a/S12", ":C20,18"),
        ("B2/S34H", ":T20,20"),
        ("B13/S012V", ":P20,20"),
        ("R2,C2,S6-9,B7-8", ":K66,14*"),
        ("R1,C2,S3-5,B4-5,NL", ":T20,20"),
        pytest.param(TABLE, ":P20,20", id="table"),
    ],
)
def test_a_newborn_takes_the_colour_of_most_of_its_live_neighbours(rule, suffix, states):
    board = soup(rule, suffix, states)
    for _ in range(3):
        expected = naive_step(board)
        board.advance(1)
        assert np.array_equal(board.states(board.space.extent), expected)


@pytest.mark.parametrize("suffix", [":T200,150", ":P130,200", ":K140*,130"])
def test_skipping_what_is_at_rest_changes_no_colour(suffix):
    board = soup("B3/S23", suffix, [2, 3, 4])
    board.erase(board.space.extent._replace(width=40, height=40), outside=True)
    woken = board.copy()
    for _ in range(1201):
        woken = woken.copy()
        woken.advance(1)
    board.advance(1201)
    assert board.to_bytes() == woken.to_bytes()


def test_a_board_at_rest_runs_any_number_of_generations_at_once():
    board = Grid(16, 16, Coloured(LIFE))
    board.set_states([(4, 5), (5, 5), (6, 5)], [2, 3, 2])
    board.advance(10**15 + 1)
    assert board.get_states([(5, 4), (5, 5), (5, 6)]).tolist() == [2, 3, 2]


def test_a_colour_that_is_drawn_over_does_not_come_back():
    board, blinker = Grid(16, 16, Coloured(LIFE)), [(4, 5), (5, 5), (6, 5)]
    board.set_states(blinker, 200)
    board.advance(2)
    board.set_states(blinker, 2)
    board.advance(1)
    assert board.colour_counts() == {2: 3}


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "Bosco", pytest.param(TABLE, id="table")])
def test_colours_are_kept_in_storage_and_in_files(rule):
    board = soup(rule, ":T40,30", range(1, 252))
    states = board.states(board.space.extent)
    assert board.colour_counts() == Counter(states[states > 0].tolist())
    stored = universe_from_bytes(board.to_bytes())
    assert stored.rule == board.rule
    assert np.array_equal(stored.states(board.space.extent), states)
    read = read_pattern(write_pattern(board.extract()))
    assert read.rule == board.rule
    assert np.array_equal(read.states(), board.extract().states())


def test_colours_need_two_states_a_short_range_and_a_finite_board():
    for refused, why in [
        (lambda: Rule.parse("/2/3Colours"), "two states"),
        (lambda: Rule.parse("LifeColoursColours"), "not known"),
        (lambda: Rule.parse("R21,C2,S6-9,B7-8Colours"), "range of at most 20"),
        (lambda: InfinitePlane("LifeColours"), "finite board"),
    ]:
        with pytest.raises(LifeError, match=why):
            refused()
