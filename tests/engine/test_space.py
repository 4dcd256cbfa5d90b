import numpy as np
import pytest

from engine import Box, Grid, LifeError, Pattern, Rule, evolve, read_pattern, universe_from_bytes
from engine.errors import DoesNotFit, UnsupportedGrid
from engine.evolution import universe_for
from engine.space import Space, rule_and_space
from tests.support.golly import golly_evolve, soup_on
from tests.support.naive import live_cells
from tests.support.services import needs_golly

JOINED = "K24*,20 K24,20* K24*+1,20 K65,64*+3 K23*+1,20 C64,20 C129,67 S65 T70+5,20 T24,70-3 T30-47,9 K1*,5 T2,1 S2"


@pytest.mark.parametrize(
    ("written", "canonical"),
    [
        ("t30", ":T30,30"),
        (":P30, 20", ":P30,20"),
        ("T0,0", ""),
        ("T0,5", ":T0,5"),
        ("K10,20", ":K10,20*"),
        ("K10*-3,20", ":K10*+1,20"),
        ("K9*+1,20", ":K9*,20"),
        ("T30-37,20", ":T30-7,20"),
        ("T30+30,20", ":T30,20"),
        ("S10,10", ":S10"),
        ("C4,3", ":C4,3"),
    ],
)
def test_a_suffix_is_spelled_as_golly_spells_it(written, canonical):
    assert str(Space.parse(written)) == canonical


@pytest.mark.parametrize(
    "suffix", ["Q5", "T5*,5", "K5*,5*", "K4+1,4*", "T5+1,5+1", "P5+1,5", "C0,5", "S0", "S5,6", "T9+3,0", "T-5,5"]
)
def test_a_grid_that_cannot_be_is_refused(suffix):
    with pytest.raises(UnsupportedGrid):
        Space.parse(suffix)


def test_a_rule_may_have_a_suffix():
    assert rule_and_space("HighLife:K40,20") == (Rule.parse("B36/S23"), Space("klein", 40, 20))
    assert rule_and_space("B3/S23") == (Rule.parse("Life"), None)
    assert str(Grid(40, 20, "B3/S23:K40*,20").space) == ":K40*,20"
    assert str(Grid(9, 9, topology="sphere").space) == ":S9"


@needs_golly
@pytest.mark.parametrize("grid", JOINED.split())
@pytest.mark.parametrize(
    ("rule", "algorithm"), [("B3/S23", "QuickLife"), ("B2-a3/S12", "QuickLife"), ("345/2/4", "Generations")]
)
def test_a_soup_on_any_grid_evolves_as_in_golly(grid, rule, algorithm):
    soup = soup_on(f"{rule}:{grid}")
    for generations in (1, 45):
        assert evolve(soup, generations).body == golly_evolve(soup, generations, algorithm).body


@pytest.mark.parametrize("grid", ["K200*+1,190", "K130,260*", "C257,200", "S200", "T260+70,130", "T129,200-90"])
@pytest.mark.parametrize("rule", ["B3/S23", "/2/3"])
def test_quiet_tiles_wake_for_what_comes_across_a_seam(grid, rule):
    rule, space = rule_and_space(f"{rule}:{grid}")
    skipping, rng = Grid.on(space, rule), np.random.default_rng(3)
    for _ in range(12):
        skipping.erase(space.extent)
        x, y = (rng.choice([0, 60, side - 8]) for side in (space.width, space.height))
        skipping.randomize(0.4, rng, Box(x, y, 8, 8))
        thorough = skipping.copy()
        skipping.advance(60)
        for _ in range(60):
            thorough = thorough.copy()  # a new board skips nothing
            thorough.advance(1)
        assert skipping.extract() == thorough.extract()


def test_a_stored_board_keeps_its_grid():
    board = universe_for(soup_on("B3/S23:K24*+1,20"))
    copy = universe_from_bytes(board.to_bytes())
    assert (copy.space, copy.extract()) == (Space.parse("K24*+1,20"), board.extract())


@pytest.mark.parametrize("grid", ["K8*,6", "T8+1,6"])
def test_an_edit_goes_round_a_plain_seam_and_no_other(grid):
    board, square = Grid(8, 6, f"B3/S23:{grid}"), Pattern.from_cells([(0, 0), (1, 1)])
    board.paste(square, 7, 0)
    with pytest.raises(DoesNotFit, match="8 x 7"):
        board.paste(square, 0, 5)
    assert live_cells(board.extract()) == {(7, 0), (0, 1)}
    assert [piece for piece, _ in board.space.pieces(Box(7, 5, 2, 2))] == [Box(7, 5, 1, 1), Box(0, 5, 1, 1)]


def test_a_tube_wraps_one_way_and_is_endless_the_other():
    tube = Space.parse("T0,6")
    assert tube.onto(np.array([[-50, 7]])).tolist() == [[-50, 1]]
    assert tube.clipped(Box(-50, -2, 9, 20)) == Box(-50, 0, 9, 6)
    with pytest.raises(DoesNotFit, match="0 x 7"):
        tube.check_fit(Box(-50, 3, 90, 7))


def test_evolve_runs_any_grid_that_fits_in_memory():
    glider = read_pattern("x = 3, y = 3, rule = B3/S23:T5000,8\nbo$2bo$3o!")
    assert live_cells(evolve(glider, 32)) == {(x + 8, y) for x, y in live_cells(glider)}
    with pytest.raises(LifeError, match="3 to 4096"):
        universe_for(glider, any_size=False)
    with pytest.raises(LifeError, match="512 MiB"):
        evolve(read_pattern("x = 1, y = 1, rule = B3/S23:T900000,900000\no!"), 1)
