"""What `identify` says under rules that are not two-state and isotropic, and about a pattern's own grid."""

import pytest
from hypothesis import given

from engine import Pattern, Rule, evolve, identify, read_pattern
from engine.analysis import fingerprint
from engine.rule.map import Map
from engine.rule.neighbourhoods import MOORE
from tests.support.strategies import cell_sets, seeded

GLIDER = "bo$2bo$3o!"
NORTHWARD = Map(bytes(index >> 1 & 1 for index in range(512)), MOORE)  # each cell takes the state of the one below
SOUTH_EASTWARD = "MAPAAAAAAAAAAD//////////w"  # on hexagons, each takes the state of the one to its north-west


def pattern(rule, rle):
    return read_pattern(f"x = 0, y = 0, rule = {rule}\n{rle}", all_states=True)


def identity_of(pattern):
    return identify(pattern, seconds=60)


@pytest.mark.parametrize(
    ("rule", "rle", "summary"),
    [
        ("/2/3", "2A$2B!", "spaceship, c orthogonal, period 1"),
        ("/2/3", "A!", "dies out at generation 2"),
        ("/2/3", "2B$2.A5000.A$.B!", "dies out at generation 2"),
        ("23/3/9", "2A$2A!", "still life, 4 cells"),
        ("23/3/9", "2A$2A5000$5000.2A$5000.2A!", "still life, 8 cells"),
        ("23/3/9", "2A3.B$2A!", "settles at generation 7 with 4 cells: still life, 4 cells"),
        ("/2/3", ".B$.2AB$B2A$2.B!", "oscillator, period 3"),
        (NORTHWARD, "2o$o!", "spaceship, c orthogonal, period 1"),
        (SOUTH_EASTWARD, "2o$o!", "spaceship, c orthogonal, period 1"),
        ("B2/S34H", "o$bo!", "oscillator, period 2"),
        ("B2/S34H", "bo$o!", "oscillator, period 2"),
        ("WireWorld", ".BA2C$C4.C$.4C!", "oscillator, period 10"),
        ("LifeHistory", "BAD$2BC$3A!", "glider, c/4 diagonal"),
        ("LifeHistory", "2AF$2A!", "settles at generation 2 with 5 cells: still life, 5 cells"),
        ("AntiLife", GLIDER, "glider, c/4 diagonal"),
        ("B0/S", "o!", "oscillator, period 2"),
    ],
)
def test_it_is_described(rule, rle, summary):
    assert identity_of(pattern(rule, rle)).summary == summary


def test_a_ship_has_its_displacement_and_no_apgcode():
    ship = identity_of(pattern("/2/3", "BA$BA!"))
    assert (ship.kind, ship.period, ship.dx, ship.dy, ship.apgcode) == ("spaceship", 1, 1, 0, None)


@pytest.mark.parametrize(
    ("rule", "rle"),
    [("WireWorld", ".BA2C$C4.C$.4C!"), ("/2/3", ".B$.2AB$B2A$2.B!"), ("B0/S", "2o$o!"), ("B2/S34H", "o$bo!")],
)
def test_the_fingerprint_is_the_same_in_any_phase(rule, rle):
    phases = [evolve(pattern(rule, rle), generation).oriented(3 * (generation > 1)) for generation in range(4)]
    assert len({identity_of(phase).fingerprint for phase in phases}) == 1


@pytest.mark.parametrize(("rule", "count"), [("/2/3", 1), ("B2/S34H", 2), ("34/2/3H", 2), (NORTHWARD, 4), ("W30", 8)])
def test_a_fingerprint_tells_apart_the_orientations_that_the_rule_does(rule, count):
    assert len({fingerprint(pattern(rule, GLIDER).oriented(turn)) for turn in range(8)}) == count


@seeded(25)
@given(cell_sets(reach=2, min_size=1))
def test_a_map_rule_that_is_nearly_life_gets_lifes_answers(cells):
    table = bytearray(Rule.parse("Life").table)
    table[0b111_111_110] = 1  # not isotropic, and too crowded for these patterns
    life, other = (Pattern.from_cells(list(cells), rule) for rule in ("Life", Map(bytes(table), MOORE)))
    expected = identity_of(life)
    if expected.kind != "settles" and evolve(life, 1).body == evolve(other, 1).body:
        found = identity_of(other)
        facts = [(each.kind, each.period, each.speed, each.generation) for each in (found, expected)]
        assert facts[0] == facts[1]


def test_what_never_repeats_is_undetermined():
    shares = []
    assert identify(pattern("W30", "o!"), seconds=0.05, progress=shares.append).kind == "undetermined"
    assert shares == sorted(shares)
    assert 0 <= shares[0] <= shares[-1] <= 1


@pytest.mark.parametrize(
    ("rule", "rle", "kind", "expected"),
    [
        ("B3/S23:T8,8", GLIDER, "spaceship", (0, 32, 5)),
        ("B3/S23:K8*,8", GLIDER, "spaceship", (0, 64, 5)),
        ("B3/S23:P8,8", "2o$o!", "settles", (1, 1, 4)),
        ("B3/S23:T8,8", "o!", "dies out", (1, 1, 0)),
        ("/2/3:T9,7", "2A$2B!", "spaceship", (0, 7, 4)),
        ("B3/S23:T0,8", "3o!", "oscillator", (0, 2, 3)),
        ("B0/S:T0,8", "o!", "oscillator", (0, 2, 1)),
        ("B0/S:T5,5", "!", "dies out", (0, 2, 0)),
        ("/0/3:T5,5", "!", "undetermined", (0, 3, 0)),
    ],
)
def test_a_pattern_that_names_a_grid_is_also_run_on_it(rule, rle, kind, expected):
    identity = identity_of(pattern(rule, rle))
    assert identity.kind == kind
    assert identity.on_grid == dict(zip(("generation", "period", "population"), expected, strict=True))


def test_there_is_no_answer_for_a_grid_that_is_too_large():
    assert identity_of(pattern("B3/S23:T9000000,9000000", GLIDER)).on_grid is None
