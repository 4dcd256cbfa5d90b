"""More than two states, through every part of the engine."""

import subprocess
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from engine import Box, Grid, InfinitePlane, LifeError, Pattern, Rule, evolve, read_pattern, write_pattern
from engine.analysis import fingerprint
from engine.bodies import Tree, cells_of
from engine.formats import read_if_light
from engine.quadtree import Quadtree
from engine.storage import pack_pattern, universe_from_bytes, unpack_pattern
from engine.universe import Blend
from tests.support.naive import naive_generations
from tests.support.samples import GOSPER_GUN
from tests.support.services import needs_golly
from tests.support.strategies import rules, seeded

state_counts = st.sampled_from([3, 4, 5, 6, 9, 25, 26, 255, 256])


@st.composite
def boards(draw, b0=True):
    """A Generations rule, and rows of its states."""
    base, count = draw(rules(b0=b0)), draw(state_counts)
    shape = draw(st.tuples(st.sampled_from([3, 17, 64, 70]), st.sampled_from([3, 33, 64, 130])))
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    rows = rng.choice([0, 0, 0, 1, 1, 2, count - 1, count // 2], shape).astype(np.uint8)
    return Rule.parse(f"{base}/{count}"), rows


def pattern_of(rule, rows, **metadata):
    cells, states = cells_of(rows)
    return Pattern.from_cells(cells, rule, states=states, **metadata)


def grid_of(rule, rows, topology="torus"):
    grid, pattern = Grid(*rows.shape[::-1], rule, topology), pattern_of(rule, rows)
    grid.paste(pattern, pattern.x, pattern.y)
    return grid


@pytest.mark.parametrize("written", ["/2/3", "B2/S/C3", "B2/S/G3", "b2/s/3", "g3b2s", "B2SC3", "brians brain"])
def test_brians_brain_is_read_as_people_write_it(written):
    rule = Rule.parse(written)
    assert (str(rule), rule.states, rule.state_names) == ("/2/3", 3, ["Dead", "Alive", "Dying"])


def test_generations_of_two_states_is_the_plain_rule():
    assert Rule.parse("23/3/2") == Rule.parse("Life")


@seeded(40)
@given(boards(), st.sampled_from(["torus", "bounded"]), st.lists(st.integers(1, 9), min_size=1, max_size=3))
def test_a_grid_runs_generations_as_the_naive_rule_does(board, topology, strides):
    rule, rows = board
    grid = grid_of(rule, rows, topology)
    for stride in strides:
        grid.advance(stride)
        rows = naive_generations(rows, rule, stride, wraps=topology == "torus")
        assert np.array_equal(grid.states(grid.space.extent), rows)
        assert grid.population == np.count_nonzero(rows)
        rows[1, 1] = 1
        grid.set_states([(1, 1)], 1)


def test_tiles_are_skipped_only_when_they_are_at_rest():
    rule, rows = Rule.parse("23/3/40"), np.zeros((200, 200), np.uint8)
    rows[62:64, 62:64], rows[130, 63:66], rows[10, 150] = 1, 1, 2
    grid = grid_of(rule, rows)
    for _ in range(12):
        grid.advance(5)
        rows = naive_generations(rows, rule, 5, wraps=True)
        assert np.array_equal(grid.states(grid.space.extent), rows)
    assert grid.advance(10**15) == 10**15
    assert grid.population == 4


@seeded(30)
@given(boards(), st.integers(0, 7))
def test_states_survive_every_form_that_a_pattern_takes(board, orientation):
    rule, rows = board
    pattern = pattern_of(rule, rows, name="Soup", comments=("one", "two"))
    as_tree = Pattern(Tree(Quadtree.from_array(rows)), rule)
    for format in ("rle", "mc"):
        assert read_pattern(write_pattern(pattern, format)) == pattern
    assert max(map(len, write_pattern(pattern).splitlines()[4:])) <= 70
    assert [unpack_pattern(pack_pattern(each)) for each in (pattern, as_tree)] == [pattern, as_tree]
    assert np.array_equal(as_tree.oriented(orientation).states(), pattern.oriented(orientation).states())
    assert fingerprint(pattern.oriented(orientation)) == fingerprint(pattern)
    assert np.array_equal(universe_from_bytes(grid_of(rule, rows).to_bytes()).extract().states(), pattern.states())


@needs_golly
@pytest.mark.parametrize("rule", ["/2/3", "345/2/4", "2-a34/2ace3/5", "012345678/13/200"])
@pytest.mark.parametrize("format", ["rle", "mc"])
def test_golly_reads_our_files_and_agrees_on_what_follows(tmp_path, rule, format):
    rows = np.random.default_rng(1).choice([0, 0, 1, 1, 2], (20, 30)).astype(np.uint8)
    start = read_pattern(write_pattern(pattern_of(rule, rows)).replace(rule, f"{rule}:T64,48"))
    (tmp_path / "in").write_text(write_pattern(start, format))
    command = ["bgolly", "-a", "Generations", "-m", "70", "-o", "out.mc", "in"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    ours, theirs = evolve(start, 70), read_pattern((tmp_path / "out.mc").read_bytes())
    assert ours.population > 0
    assert (ours.body, ours.box) == (theirs.body, theirs.box)


@pytest.mark.parametrize(
    "refused",
    [
        lambda: read_pattern("x = 3, y = 1, rule = /2/3\nABC!"),
        lambda: read_pattern("x = 3, y = 1, rule = /2/26\nApB!"),
        lambda: read_pattern("[M2]\n#R /2/3\n1 0 1 2 3\n"),
        lambda: Pattern.from_cells([(0, 0)], "/2/3", states=[3]),
        lambda: Grid(8, 8, "/2/3").set_states([(0, 0)], 3),
        lambda: Grid(8, 8).paste(read_pattern("x = 2, y = 1, rule = /2/3\nAB!")),
        lambda: InfinitePlane().paste(read_pattern("x = 2, y = 1, rule = /2/3\nAB!")),
    ],
)
def test_a_state_that_the_rule_lacks_is_an_error(refused):
    with pytest.raises(LifeError, match="state"):
        refused()


def test_formats_of_two_states_refuse_more():
    assert read_pattern(write_pattern(plain := read_pattern("x = 2, y = 1, rule = /2/3\n2A!"), "cells")) == plain
    with pytest.raises(LifeError, match="only two states"):
        write_pattern(read_pattern("x = 2, y = 1, rule = /2/3\nAB!"), "lif")


@seeded(60)
@given(
    st.sampled_from(Blend),
    st.booleans(),
    st.sampled_from(["345/2/4", "Life"]).map(Rule.parse),
    arrays(np.uint8, (2, 20, 40), elements=st.integers(0, 3)),
)
def test_boards_blend_cell_by_cell(keep, is_finite, rule, both):
    mine, others = both % rule.states
    box = Box(0, 0, 40, 20) if is_finite else Box(-30, -5, 40, 20)
    board, other = (Grid(40, 20, rule) if is_finite else InfinitePlane(rule) for _ in range(2))
    for universe, rows in ((board, mine), (other, others)):
        universe.set_states(cells_of(rows)[0] + box[:2], cells_of(rows)[1])
    board.blend(other, keep)
    kept = {
        Blend.UNDER: others == 0,
        Blend.OUTSIDE: others == 0,
        Blend.INSIDE: others > 0,
        Blend.UNLIKE: mine != others,
    }
    assert np.array_equal(board.states(box), np.where(kept[keep], mine, others * (keep is Blend.UNDER)))


@pytest.mark.parametrize("board", [Grid(64, 64, "/2/3"), InfinitePlane(max_bytes=0)], ids=["grid", "plane"])
def test_a_transaction_that_fails_changes_nothing(board):
    board.paste(read_pattern("b2o$2o$bo!"), 30, 30)
    before = board.extract()

    def fail():
        with board.transaction():
            board.advance(300)
            board.erase(Box(0, 0, 31, 64))
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    assert board.extract() == before == board.copy().extract()


@pytest.mark.parametrize("text", ["16000000o!", "16000#\n000o!", "x = 0, y = 0, rule = /2/3\n300000B!", "bo" * 70_000])
def test_weight_is_judged_from_the_runs_and_not_from_the_text(text):
    assert read_if_light(text) is None
    assert read_if_light("bo$2bo$3o!").population == 5


def test_a_dense_file_of_many_cells_is_read_without_listing_them():
    grid = Grid(1600, 1500, "/2/3")
    grid.randomize(0.3, np.random.default_rng(1))
    grid.advance(1)
    pattern = read_pattern(write_pattern(grid.extract()))
    assert isinstance(pattern.body, Tree)
    assert np.array_equal(pattern.body.array(), grid.states(grid.bounds()))


def test_a_pattern_across_the_seams_of_its_torus_is_joined():
    torn = read_pattern("#CXRLE Pos=-5,-5\nx = 10, y = 10, rule = B3/S23:T10,10\nbo$2o7bo8$o!")
    assert torn.joined().body == read_pattern("bo$2bo$3o!").body
    apart = read_pattern("#CXRLE Pos=-20,0\nx = 40, y = 2, rule = B3/S23:T60,60\n2o36b2o$2o36b2o!")
    assert apart.joined() == apart


@pytest.mark.parametrize("left", range(0, 36, 3))
def test_a_gun_is_joined_wherever_the_seam_cuts_it(left):
    gun, grid = read_pattern(GOSPER_GUN), Grid(80, 40)
    grid.paste(gun, -left, 10)
    assert replace(grid.extract(), grid=grid.space, x=grid.bounds().x - 40, y=-10).joined().body == gun.body
