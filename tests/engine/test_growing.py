from dataclasses import replace

import numpy as np
import pytest

from engine import Box, Grid, InfinitePlane, Pattern, Rule, evolve, read_pattern, universe_from_bytes
from engine.errors import DoesNotFit, OutOfMemory, PatternTooLarge, UnsupportedRule
from engine.evolution import new_universe, universe_for
from engine.grid.growing import GrowingBoard
from engine.space import Space
from engine.universe import Blend
from tests.support.golly import golly_evolve, soup_on
from tests.support.naive import live_cells
from tests.support.services import needs_golly

GLIDER = "bo$2bo$3o!"
EXPLODING = "R3,C2,S1-2,B1-2"


def looks(board, box):
    cells = np.array([(box.x, box.y), (3, 4), (-(2**63), 2**63 - 1)])
    pictures = [board.picture(Box(-3 << shift, -2 << shift, 7 << shift, 5 << shift), shift) for shift in (1, 3, 6, 40)]
    regions = board.extract(), board.extract(box), board.bit_planes(box), board.states(box).tolist()
    return board.bounds(), *regions, board.get_states(cells).tolist(), [(picture > 0).tolist() for picture in pictures]


@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4", "B017/S01", "B0123478/S01234678"])
def test_it_does_all_that_hashlife_does(rule):
    rng, rule = np.random.default_rng(5), Rule.parse(rule)
    boards = [GrowingBoard(rule, Space()), InfinitePlane(rule)]

    def stamped(board):
        other = board.blank()
        other.paste(stamp, box.x, box.y)
        return other

    actions = [
        lambda board: board.paste(stamp, box.x, box.y),
        lambda board: board.set_states(stamp.cells() + box[:2], stamp.states() - 1),
        lambda board: board.erase(box),
        lambda board: board.erase(box.grown(60), outside=True),
        lambda board: board.blend(stamped(board), keep),
        lambda board: board.copy(box.grown(90)),
        lambda board: universe_from_bytes(board.to_bytes()),
    ]
    for turn in range(42):
        box, keep = Box(*rng.integers(-150, 150, 2).tolist(), 70, 40), list(Blend)[turn % 4]
        stamp = Pattern.from_cells(rng.integers(20, size=(150, 2)), rule, states=rng.integers(1, rule.states, 150))
        boards, generations = [actions[turn % 7](board) or board for board in boards], rng.integers(90)
        for board in boards:
            board.paste(stamp, box.y, box.x)
            assert board.advance(generations) == generations
        assert looks(boards[0], box) == looks(boards[1], box)


@needs_golly
@pytest.mark.parametrize("grid", ["T0,20", "T65,0", "P0,21", "P7,0", "T0,1"])
@pytest.mark.parametrize(
    ("rule", "algorithm"),
    [("B36/S23", "QuickLife"), ("B017/S01", "QuickLife"), ("B0124/S138", "QuickLife"), ("345/2/4", "Generations")],
)
def test_tubes_and_strips_evolve_as_in_golly(grid, rule, algorithm):
    soup = soup_on(f"{rule}:{grid}")
    for generations in (1, 200):
        assert evolve(soup, generations).body == golly_evolve(soup, generations, algorithm).body


@needs_golly
@pytest.mark.parametrize(
    "rule", ["Bosco", "R1,C0,M1,S1..1,B1..1,NN", "R7,C0,M1,S60..200,B40..90,NM", "R3,C5,M0,S4..9,B3..6,NN"]
)
def test_larger_than_life_on_the_plane_evolves_as_in_golly(rule):
    soup = soup_on(rule, side=150, density=0.5)
    later = evolve(soup, 60)
    assert later.population
    assert later.body == golly_evolve(soup, 60, "Larger than Life").body


def test_b0_of_a_larger_range_shows_what_differs_from_the_background():
    soup, torus = soup_on("R2,C2,S3-9,B0-4", side=10), Grid(60, 60, "R2,C2,S3-9,B0-4")
    torus.paste(soup, 25, 25)
    torus.advance(5)
    torus.invert()
    assert evolve(soup, 5).body == torus.extract().body
    assert universe_for(soup).definition()["kernel"] == "none"
    with pytest.raises(UnsupportedRule, match="B0"):
        InfinitePlane("R2,C3,S3,B0")


def test_a_triangular_rule_keeps_its_parity_as_the_window_moves():
    soup = soup_on("R2,C2,S9-20,B8-13,NL", side=12)
    for x in (1000, 1001):
        torus = Grid(500, 500, soup.rule)
        torus.paste(soup, x - 750, 250)
        torus.advance(40)
        assert torus.population > 1000
        assert evolve(replace(soup, x=x, y=0), 40).body == torus.extract().body


def test_what_repeats_is_not_run_again():
    glider = read_pattern(f"x = 3, y = 3, rule = B3/S23:T0,8\n{GLIDER}")
    assert live_cells(evolve(glider, 32 * 10**12)) == {(x + 8 * 10**12, y) for x, y in live_cells(glider)}
    with pytest.raises(PatternTooLarge):
        evolve(glider, 10**30)


def test_a_tube_wraps_an_edit_and_a_strip_refuses_it():
    tube, strip = (new_universe(Rule.parse("Life"), Space.parse(suffix)) for suffix in ("T0,4", "P0,4"))
    tube.paste(read_pattern("o$o!"), -900, 3)
    assert live_cells(tube.extract()) == {(-900, 3), (-900, 0)}
    assert universe_from_bytes(tube.to_bytes()).space == tube.space
    with pytest.raises(DoesNotFit):
        strip.paste(read_pattern("o$o!"), -900, 3)
    with pytest.raises(DoesNotFit):
        strip.set_cells([(5, 4)], True)


def test_past_its_memory_it_refuses_and_loses_nothing():
    board = InfinitePlane(EXPLODING, max_bytes=2**18)
    board.set_cells([(0, 0)], True)
    before = board.to_bytes()
    for too_much in (lambda: board.advance(1000), lambda: board.set_cells([(10**6, 10**6)], True)):
        with pytest.raises(OutOfMemory, match=r"0\.25 MiB"):
            too_much()
        assert board.to_bytes() == before
    assert 0 < board.advance(1000, seconds=60) < 1000
    assert 2**17 < board.cache_bytes <= 2**18
    with pytest.raises(OutOfMemory):
        board.advance(1, seconds=60)


def test_a_transaction_is_undone_across_a_change_of_window():
    board = InfinitePlane(EXPLODING)
    board.set_cells([(0, 0)], True)
    before = board.extract()

    def change_and_fail():
        with board.transaction():
            board.set_cells([(1, 1)], True)
            board.advance(50)
            raise KeyError

    with pytest.raises(KeyError):
        change_and_fail()
    assert board.extract() == before
    board.advance(50)
    assert board.extract() == evolve(before, 50)
