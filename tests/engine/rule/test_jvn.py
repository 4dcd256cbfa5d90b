"""JvN29, Nobili32 and Hutton32."""

import numpy as np
import pytest

from engine import Rule
from tests.support.services import needs_golly
from tests.support.soups import cropped, in_golly, on_grid, soup

RULES = ["JvN29", "Nobili32", "Hutton32"]
SHAPE = (120, 120)


def dense(states):
    return soup(range(states), SHAPE)


def sparse(states):
    return soup([0] * 60 + [*range(states)], SHAPE)


def junctions(states):
    """Confluent cells among arrows, since few of those in an even soup are crossings."""
    arrows = soup([*range(9, 17)] * 3 + [*range(17, 25)], SHAPE, seed=1)
    return np.where(np.indices(SHAPE).sum(axis=0) % 2, arrows, soup(range(25, states), SHAPE))


@needs_golly
@pytest.mark.parametrize("generations", [1, 7])
@pytest.mark.parametrize("make", [dense, sparse, junctions])
@pytest.mark.parametrize("rule", RULES)
def test_soups_run_as_in_golly(rule, make, generations, tmp_path):
    rows = make(Rule.parse(rule).states)
    assert (cropped(on_grid(rows, rule, generations)), rule) == in_golly(rows, rule, generations, "JvN", tmp_path)


@pytest.mark.parametrize(
    ("train", "built"),
    {
        "10000": 9,
        "10001": 10,
        "1001": 11,
        "1010": 12,
        "1011": 17,
        "1100": 18,
        "1101": 19,
        "1110": 20,
        "1111": 25,
    }.items(),
)
def test_a_train_of_pulses_builds_the_cell_that_von_neumann_gave_it(train, built):
    rows = np.pad([[13 if bit == "1" else 9 for bit in reversed(train)]], 1).astype(np.uint8)
    assert on_grid(rows, "JvN29", len(train))[1, -1] == built


@pytest.mark.parametrize(
    ("written", "canonical", "states"),
    [
        ("jvn29", "JvN29", 29),
        ("JvN-29", "JvN29", 29),
        ("JvN-32", "Nobili32", 32),
        ("HUTTON32", "Hutton32", 32),
        ("modJvN-32", "Hutton32", 32),
    ],
)
def test_gollys_spellings_are_read_and_each_state_has_its_own_looks(written, canonical, states):
    rule = Rule.parse(written)
    assert (str(rule), rule.states) == (canonical, states)
    assert len(set(rule.state_names)) == len(set(rule.colours)) == states
