"""MAP, hexagonal, von Neumann and Wolfram rules."""

import base64

import numpy as np
import pytest

from engine import Rule
from tests.support.services import needs_golly
from tests.support.soups import cropped, in_golly, on_grid, soup


def random_spellings(seed):
    """None has B0, under which Golly shows other cells than the true ones."""
    rng = np.random.default_rng(seed)
    for suffix, neighbours in (("H", 6), ("V", 4)):
        birth, survival = ("".join(map(str, rng.choice(range(low, neighbours + 1), 3))) for low in (1, 0))
        yield f"{survival}/{birth}{suffix}", "QuickLife"
        yield f"{survival}/{birth}/5{suffix}", "Generations"
    for size in (64, 16, 4):
        spelling = "MAP" + base64.b64encode(bytes([rng.integers(128)]) + rng.bytes(size - 1)).decode().rstrip("=")
        # Golly 3.3's QuickLife orders a hexagonal MAP otherwise than its Generations and other programs do.
        if size != 16:
            yield spelling, "QuickLife"
        yield f"{spelling}/5", "Generations"


@needs_golly
@pytest.mark.parametrize("seed", range(3))
def test_random_rules_run_and_are_spelled_as_in_golly(seed, tmp_path):
    for spelling, algorithm in random_spellings(seed):
        rule = Rule.parse(spelling)
        rows = soup([0, 0, 1, rule.states - 1], seed=seed)
        assert (cropped(on_grid(rows, rule, 6)), str(rule)) == in_golly(rows, spelling, 6, algorithm, tmp_path)


@needs_golly
@pytest.mark.parametrize("spelling", ["W30", "W110", "W184", "W2"])
def test_wolfram_rules_run_as_in_golly(spelling, tmp_path):
    rows = np.pad(soup([0, 1], (1, 30)), ((3, 18), (0, 0)))
    assert (cropped(on_grid(rows, spelling, 9)), spelling) == in_golly(rows, spelling, 9, "QuickLife", tmp_path)


@pytest.mark.parametrize(
    ("term", "picture"),
    [
        ("2o", "OO. ... ..."),
        ("2m", "O.. ..O ..."),
        ("2p", "O.. ... ..O"),
        ("3o", "OO. O.. ..."),
        ("3m", "OO. ... ..O"),
        ("3p", "O.. ..O .O."),
        ("4o", "OO. O.O ..."),
        ("4m", "OO. O.. ..O"),
        ("4p", "OO. ... .OO"),
    ],
)
def test_a_hexagonal_letter_names_one_arrangement(term, picture):
    index = int(picture.replace(" ", "").replace(".", "0").replace("O", "1"), 2)
    corners = 0b001_000_100  # which are no neighbours
    assert [Rule.parse(f"B{term}/SH").table[each] for each in (index, index | corners)] == [1, 1]
    assert Rule.parse(f"B{term[0]}-{term[1]}/SH").table[index] == 0


def test_a_rule_says_which_cells_it_sees_and_whether_it_has_a_direction():
    life = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
    rules = [Rule.parse(spelling) for spelling in (life, "B2-a/S12", "B2/S34H", "34/2/3V", "W90", "Toom's Rule")]
    assert rules[0].table == Rule.parse("Life").table
    assert [rule.is_isotropic for rule in rules] == [True, True, False, True, False, False]
    seen = [rule.definition()["neighbourhood"] for rule in rules]
    assert seen == ["moore", "moore", "hexagonal", "von-neumann", "moore", "von-neumann"]
