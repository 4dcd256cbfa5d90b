"""The plane under rules of more than two states, under tables that are not isotropic, and under B0."""

import base64
import subprocess
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Box, Grid, InfinitePlane, LifeError, Pattern, Rule, evolve, packing, read_pattern, write_pattern
from engine.bodies import Tree, cells_of
from engine.planes import plane_count, to_planes
from engine.rule.programs import Program, TableProgram, TreeProgram
from engine.rule.trees import joined
from engine.storage import universe_from_bytes
from tests.support.naive import naive_tree
from tests.support.services import needs_golly
from tests.support.strategies import rules, seeded

coordinates = st.integers(-70, 70)
boxes = st.builds(Box, coordinates, coordinates, st.integers(1, 100), st.integers(1, 100))
generators = st.integers(0, 10**6).map(np.random.default_rng)
generations_rules = st.builds("{}/{}".format, rules(b0=False), st.sampled_from([3, 4, 6, 25, 256])).map(Rule.parse)
EVERYWHERE = Box(-70, -70, 240, 240)


@dataclass(frozen=True, repr=False)
class Programmed(Rule):
    """Any program as a rule."""

    given: Program
    count: int
    program = property(lambda self: self.given)
    states = property(lambda self: self.count)
    table = property(lambda self: self.given.table)
    read = None

    def __str__(self):
        return "Programmed"


@st.composite
def lopsided_rules(draw):
    """Random trees and 3x3 tables, which have no symmetry."""
    rng, states, neighbours = draw(generators), draw(st.sampled_from([2, 3, 7, 200])), draw(st.sampled_from([4, 8]))
    if states == 2 and draw(st.booleans()):
        return Programmed(TableProgram(bytes([0, *rng.integers(2, size=511).tolist()])), 2)
    levels = [rng.integers(rows, size=(9, states)) for rows in [9] * neighbours + [states]]
    for level in levels:
        level[0, 0] = 0  # empty space stays empty
    return Programmed(TreeProgram(states, neighbours, joined([levels[0][:1], *levels[1:]])), states)


def soup(rng, rule, shape):
    return rng.choice([0, 0, 1, 1, rule.states - 1, rule.states // 2], shape).astype(np.uint8)


def plane_of(rule, rows, x=0, y=0, **options):
    plane, (cells, states) = InfinitePlane(rule, **options), cells_of(rows)
    plane.set_states(cells + np.array((x, y)), states)
    return plane


def placed(rows, box):
    """The rows at that box within EVERYWHERE."""
    whole = np.zeros((EVERYWHERE.height, EVERYWHERE.width), np.uint8)
    whole[within(box)] = rows
    return whole


def within(box):
    return box.moved(-EVERYWHERE.x, -EVERYWHERE.y).slices


@seeded(60)
@given(lopsided_rules() | generations_rules, generators, st.lists(st.integers(1, 33), min_size=1, max_size=3))
def test_any_rule_runs_as_its_tree_says(rule, rng, jumps):
    margin = sum(jumps)
    rows = np.pad(soup(rng, rule, (19, 23)), margin)
    box = Box(-margin - 9, -margin - 3, *rows.shape[::-1])
    plane = plane_of(rule, rows, box.x, box.y)
    for jump in jumps:
        assert plane.advance(jump) == jump
        rows = naive_tree(rows, rule.tree, jump, wraps=False)
        assert np.array_equal(plane.states(box), rows)
        assert plane.population == np.count_nonzero(rows)


@pytest.mark.parametrize(("rule", "side", "cap"), [("345/2/4", 30, 400_000), ("B017/S01", 150, 150_000)])
def test_collections_and_cut_off_jumps_change_nothing(rule, side, cap):
    rows = soup(np.random.default_rng(1), Rule.parse(rule), (side, side))
    capped, roomy = plane_of(rule, rows, max_bytes=cap), plane_of(rule, rows)
    while capped.generation < 151:
        capped.advance(151 - capped.generation, seconds=0)
    roomy.advance(151)
    assert capped.extract() == roomy.extract()
    assert capped.bytes_used <= cap < roomy.bytes_used


@pytest.mark.parametrize("rule", ["345/2/4", "Life"])
def test_a_copy_of_a_running_plane_runs_on_by_itself(rule):
    plane = plane_of(rule, soup(np.random.default_rng(1), Rule.parse(rule), (40, 40)))
    plane.advance(32)
    copy, before = plane.copy(), plane.extract()
    copy.advance(32)
    assert plane.extract() == before
    plane.advance(32)
    assert plane.extract() == copy.extract()
    assert plane.copy(Box(900, 900, 5, 5)).population == 0


def test_a_ship_of_three_states_flies_for_a_googol_of_generations():
    ship = read_pattern("x = 2, y = 2, rule = /2/3\n2A$2B!")
    later = evolve(ship, 10**100)
    assert (later.body, later.x, later.y) == (ship.body, 0, -(10**100))


@seeded(40)
@given(generations_rules, generators, boxes, boxes, st.integers(0, 6))
def test_every_view_shows_the_states_that_were_set(rule, rng, filled, box, shift):
    rows = soup(rng, rule, (filled.height, filled.width))
    plane, whole = plane_of(rule, rows, filled.x, filled.y), placed(rows, filled)
    seen, cells = whole[within(box)], rng.integers(-70, 100, (300, 2))
    assert np.array_equal(plane.states(box), seen)
    assert np.array_equal(plane.get_states(cells), whole[cells[:, 1] + 70, cells[:, 0] + 70])
    padded = np.pad(seen, ((0, 0), (0, -box.width % 32)))
    planes = [np.packbits(bits, bitorder="little").tobytes() for bits in to_planes(padded, plane_count(rule.states))]
    assert (plane.bitmap(box), plane.bit_planes(box)) == (planes[0], b"".join(planes))

    plain, square = plane_of("Life", np.sign(rows), filled.x, filled.y), Box(-64, -64, 192, 128)
    assert np.array_equal(plane.picture(square, shift), plain.picture(square, shift))
    assert plane.bounds() == plain.bounds()
    for same in (plane.copy(), universe_from_bytes(plane.to_bytes())):
        assert np.array_equal(same.states(EVERYWHERE), whole)


@seeded(40)
@given(generations_rules, generators, boxes, boxes, st.booleans())
def test_states_are_cut_out_and_laid_over_others(rule, rng, filled, box, as_tree):
    rows = soup(rng, rule, (filled.height, filled.width))
    plane, whole = plane_of(rule, rows, filled.x, filled.y), placed(rows, filled)
    inside = placed(whole[within(box)], box)
    piece = plane.extract(box)
    assert np.array_equal(plane.copy(box).states(EVERYWHERE), inside)
    plane.erase(box)
    assert np.array_equal(plane.states(EVERYWHERE), whole - inside)

    plane.paste(Pattern(Tree(piece.body.tree().nodes)) if as_tree else piece, filled.x, filled.y)
    over = placed(piece.body.array(), piece.box._replace(x=filled.x, y=filled.y))
    assert np.array_equal(plane.states(EVERYWHERE), np.where(over, over, whole - inside))


def test_a_saved_board_with_a_state_that_its_rule_lacks_is_damaged():
    saved = plane_of("/2/5", np.array([[4]], np.uint8)).to_bytes()
    with packing.unpacked(b"P", saved) as (facts, arrays):
        saved = packing.pack(b"P", ["/2/4", *facts[1:]], arrays)
    with pytest.raises(LifeError, match="damaged"):
        universe_from_bytes(saved)


b0_rules = rules().map(lambda rule: Programmed(TableProgram(b"\1" + rule.table[1:]), 2))


@seeded(40)
@given(b0_rules, generators, st.integers(-3, 3), st.lists(st.integers(1, 33), min_size=1, max_size=3))
def test_under_b0_the_plane_holds_the_cells_that_differ_from_the_background(rule, rng, start, jumps):
    def background():
        return np.uint8(rule.table[-1] or plane.generation % 2)

    rows = np.pad(soup(rng, rule, (12, 12)), 100)
    plane, torus, box = plane_of(rule, rows), Grid(212, 212, rule), Box(0, 0, 212, 212)
    plane.generation = start
    torus.set_cells(cells_of(rows ^ background())[0], True)
    for jump in jumps:
        plane.advance(jump)
        torus.advance(jump)
        assert np.array_equal(plane.states(box) ^ background(), torus.states(box))


@needs_golly
@pytest.mark.parametrize("rule", ["B0123478/S01234678", "B017/S01", "B0134-k/S1c2456", "B02-a3/S1e4w8", "B012345678/S"])
@pytest.mark.parametrize("start", [0, 7])
def test_golly_agrees_on_b0(tmp_path, rule, start):
    cells = np.argwhere(np.random.default_rng(2).random((20, 20)) < 0.4)
    pattern = Pattern.from_cells(cells, rule, generation=start)
    (tmp_path / "in.rle").write_text(write_pattern(pattern))
    command = ["bgolly", "-m", str(start + 101), "-o", "out.rle", "in.rle"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    ours = evolve(pattern, 101)
    assert ours.population > 0
    assert ours.body == read_pattern((tmp_path / "out.rle").read_bytes()).body


def test_long_jumps_go_on_after_an_odd_start_under_a_blinking_background():
    plane = plane_of("B0/S", np.ones((1, 1), np.uint8))
    plane.generation = 1
    plane.advance(2)
    early = plane.extract()
    plane.advance(10**30)
    assert plane.extract().body == early.body


def test_the_plane_says_which_tables_it_really_runs():
    def tables(rule):
        definition = InfinitePlane(rule).definition()
        assert definition["names"] == ["Dead", "Alive"]
        return definition["kernel"], [base64.b64decode(definition[name]) for name in definition if "table" in name]

    assert tables("AntiLife") == tables("Life") == ("table", [Rule.parse("Life").table])
    assert tables("B03/S23") == ("alternating", [Rule.parse(rule).table for rule in ("B1245678/S0145678", "B56/S58")])
    assert Grid(8, 8, "AntiLife").definition() == Rule.parse("AntiLife").definition()


def test_b0_with_more_than_two_states_is_refused_by_name():
    with pytest.raises(LifeError, match="1/02/3 has B0"):
        InfinitePlane("1/02/3")
