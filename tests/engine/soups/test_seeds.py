import hashlib

import numpy as np
import pytest

from engine import LifeError
from engine.soups import SYMMETRIES, Soups

SIZES = {
    **{"C1": (16, 16), "D2_x": (16, 16), "D2_+1": (16, 31), "D2_+2": (16, 32), "C2_2": (32, 31), "D4_+2": (32, 31)},
    **dict.fromkeys(["C2_1", "C4_1", "D4_+1", "D4_x1", "D8_1"], (31, 31)),
    **dict.fromkeys(["C2_4", "C4_4", "D4_+4", "D4_x4", "D8_4"], (32, 32)),
}
MOVES = {
    "half turn": lambda rows: rows[::-1, ::-1],
    "quarter turn": np.rot90,
    "flip": np.flipud,
    "diagonal": np.transpose,
}
KEPT_BY = {
    "C1": [],
    "C2": ["half turn"],
    "C4": ["half turn", "quarter turn"],
    "D2_+": ["flip"],
    "D2_x": ["diagonal"],
    "D4_+": ["half turn", "flip"],
    "D4_x": ["half turn", "diagonal"],
    "D8": list(MOVES),
}


def test_a_soup_is_the_hash_of_its_seed_and_number_highest_bit_first():
    bits = f"{int(hashlib.sha256(b'k_lifeserver12').hexdigest(), 16):0256b}"
    soup = Soups.parse("HighLife", seed="k_lifeserver").soup(12)
    assert soup.cells().tolist() == [[n % 16, n // 16] for n, bit in enumerate(bits) if bit == "1"]
    assert str(soup.rule) == "B36/S23"


@pytest.mark.parametrize("symmetry", SYMMETRIES)
def test_a_soup_has_its_symmetry_and_no_more(symmetry):
    soup = Soups.parse(symmetry=symmetry, seed="k_lifeserver").soup(0)
    rows, (kept_by,) = soup.body.array(), (moves for name, moves in KEPT_BY.items() if symmetry.startswith(name))
    assert (soup.width, soup.height) == SIZES[symmetry]
    assert [name for name, move in MOVES.items() if np.array_equal(move(rows), rows)] == kept_by


def test_a_symmetry_may_be_typed_in_any_case_and_a_family_names_its_variants():
    assert Soups.parse(symmetry=" d4_X1 ").symmetry == "D4_x1"
    with pytest.raises(LifeError, match=r"Choose one of C2_1, C2_2, C2_4\.$"):
        Soups.parse(symmetry="C2")
    with pytest.raises(LifeError, match=r"'8x32' is not a symmetry\. Choose one of C1, .*, D8_4\.$"):
        Soups.parse(symmetry="8x32")


@pytest.mark.parametrize(
    ("rule", "why"),
    [("/2/3", "has 3 states"), ("Bosco", "another family"), ("B2/S34H", "turned"), ("B03/S23", "B0 without S8")],
)
def test_a_rule_that_cannot_be_searched_is_refused_with_the_reason(rule, why):
    with pytest.raises(LifeError, match=why) as refusal:
        Soups.parse(rule)
    assert refusal.value.code == "unsupported_rule"


@pytest.mark.parametrize("seed", ["a" * 101, "two\nlines", "\0", "\ud800"], ids=ascii)
def test_a_seed_is_one_short_line(seed):
    with pytest.raises(LifeError, match="A seed is"):
        Soups.parse(seed=seed)


def test_a_seed_is_drawn_if_none_is_given():
    assert Soups.parse().seed != Soups.parse().seed
