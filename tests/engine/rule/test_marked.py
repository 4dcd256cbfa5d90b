"""History, Super and Investigator. Debian's Golly is too old for them, except for its table of LifeHistory."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from engine import Rule
from engine.rule.neighbourhoods import OFFSETS
from tests.support.naive import naive_tree
from tests.support.services import needs_golly
from tests.support.soups import cropped, in_golly, on_grid, soup

BASES = ["Life", "B2-a3/S12k4", "B2/S34H", "B13/S02V", "MAPXaYnudhJxPcsDn/bFjpL+Q"]


@needs_golly
def test_life_history_runs_as_gollys_table_of_it(tmp_path):
    shutil.copy(Path("/usr/share/golly/Rules/LifeHistory.rule"), tmp_path)
    rows = soup([0] * 20 + [1, 1, 2, 3, 4, 5] * 4 + [6], (40, 70))
    ours = cropped(on_grid(rows, "LifeHistory", 8))
    assert (ours, "LifeHistory") == in_golly(rows, "LifeHistory", 8, "RuleLoader", tmp_path)


@pytest.mark.parametrize("family", ["History", "Super"])
@pytest.mark.parametrize("base", BASES)
def test_without_boundaries_the_odd_states_follow_the_base_rule(base, family):
    rule = Rule.parse(base + family)
    rows = soup([state for state in range(rule.states) if state != 6])
    assert (on_grid(rows, rule, 5) % 2 == on_grid(rows % 2, base, 5)).all()


def test_a_base_with_b0_runs_as_its_negative():
    assert Rule.parse("AntiLifeHistory").tree == Rule.parse("LifeHistory").tree


def after(rule, centre, **neighbours):
    rows = np.zeros((3, 3), np.uint8)
    for name, state in {"C": centre, **neighbours}.items():
        rows[OFFSETS[name][1] + 1, OFFSETS[name][0] + 1] = state
    return naive_tree(rows, Rule.parse(rule).tree, 1, wraps=False)[1, 1]


@pytest.mark.parametrize(
    ("parents", "child"),
    [
        *(((state,) * 3, state) for state in (1, 9, 11, 13, 25)),
        *(((state,) * 3, 1) for state in (3, 5)),
        ((7, 7, 7), 13),
        ((3, 17, 17), 17),
        ((7, 11, 11), 11),
        ((15, 17, 19), 13),
        ((7, 15, 15), 13),
        *((parents, 1) for parents in [(3, 9, 9), (9, 11, 11), (1, 15, 15), (3, 15, 17), (3, 13, 7), (7, 9, 13)]),
    ],
)
def test_a_child_in_super_takes_after_its_parents_in_any_order(parents, child):
    for turn in range(3):
        around = dict(zip(("NW", "N", "S"), parents[turn:] + parents[:turn], strict=True))
        assert [after("LifeSuper", state, **around) for state in (0, 24, 4, 6, 8)] == [child, child, 3, 6, 7]


def test_labels_and_boundaries_in_super():
    labels = (14, 16, 18, 20, 22, 24)
    assert [after("LifeSuper", state) for state in labels] == [0, 16, 18, 20, 22, 24]
    assert [after("LifeSuper", state, N=1) for state in labels] == [0, 14, 18, 20, 22, 18]
    assert [after("LifeSuper", state, N=18, S=20, W=22) for state in labels] == [0, 16, 22, 18, 20, 18]
    beside = [after("LifeSuper", state, N=1, S=1, NE=6) for state in range(15)]
    assert beside == [0, 2, 2, 4, 4, 4, 6, 0, 0, 10, 10, 12, 12, 0, 0]
    assert after("B2/S2HSuper", 1, N=1, S=1, NE=6) == 1


@pytest.mark.parametrize(
    ("centre", "around", "outcome"),
    [
        (0, (4, 4, 4), 1),
        (0, (5, 5, 5), 0),
        (0, (9, 0, 0), 1),
        (1, (1, 1, 3), 0),
        (0, (15, 4, 4), 0),
        (0, (15, 4, 1), 1),
        (0, (17, 17, 17), 1),
        (1, (17, 17, 17), 0),
        (1, (18, 18, 18), 1),
        (10, (1, 1, 1), 11),
    ],
)
def test_investigators_fixed_cells_feed_and_force(centre, around, outcome):
    assert after("LifeInvestigator", centre, **dict(zip("NWS", around, strict=True))) == outcome


@pytest.mark.parametrize(
    ("old", "new", "states", "converted"),
    [
        ("LifeHistory", "Life", range(7), [0, 1, 0, 1, 0, 1, 0]),
        ("Life", "LifeHistory", [0, 1], [0, 1]),
        ("LifeHistory", "B36/S23Super", range(7), list(range(7))),
        ("LifeSuper", "LifeHistory", [4, 7, 8, 25], [4, 1, 0, 1]),
        ("Star Wars", "LifeHistory", range(4), [0, 1, 0, 0]),
        ("Star Wars", "Brian's Brain", range(4), [0, 1, 2, 0]),
        ("LifeInvestigator", "LifeHistory", range(4), [0, 1, 0, 0]),
    ],
)
def test_a_change_of_rule_keeps_the_live_cells_and_the_states_that_have_a_counterpart(old, new, states, converted):
    assert Rule.parse(new).converted(states, Rule.parse(old)).tolist() == converted
