import pickle
import re

import pytest
from hypothesis import given

from engine import LifeError, Rule
from engine.errors import DoesNotFit, UnreadablePattern, UnsupportedRule
from engine.rule import NAMED_RULES
from tests.support.strategies import rules, seeded


@pytest.mark.parametrize(
    ("written", "canonical"),
    [
        ("b63/s32", "B36/S23"),
        ("23/36", "B36/S23"),
        ("s23/b3", "B3/S23"),
        ("S23B3", "B3/S23"),
        ("B3S23", "B3/S23"),
        ("B3/23", "B3/S23"),
        ("B3/S2,3", "B3/S23"),
        ("B3,6, S2, 3", "B36/S23"),
        ("2,3/3", "B3/S23"),
        ("3,4,5/2/4", "345/2/4"),
        (" B3 /\u00a0S23 ", "B3/S23"),
        ("/2", "B2/S"),
        ("B234", "B234/S"),
        ("B/S", "B/S"),
        ("highlife", "B36/S23"),
        ("Day and Night", "B3678/S34678"),
        ("Conway's Life", "B3/S23"),
        ("B2cekin/S12", "B2-a/S12"),
        ("B2aceikn/S1ce", "B2/S1"),
        ("B2kec3i_S12cei", "B2cek3i/S12cei"),
        ("12/2-a", "B2-a/S12"),
        ("B4aceijkn/S4aceijknq", "B4aceijkn/S4-rtwyz"),
        ("34/2h", "B2/S34H"),
        ("b2s013v", "B2/S013V"),
        ("b2-mp3omp/s2m34h", "B2o3/S2m34H"),
        ("B2/S34/C3H", "34/2/3H"),
        ("g4b2s34h", "34/2/4H"),
        ("b3/s23history", "LifeHistory"),
        ("HighLife History", "B36/S23History"),
        ("34/2hsuper", "B2/S34HSuper"),
        ("LifeVHistory", "B3/S23VHistory"),
        ("MAPAwM/Pw==Investigator", "MAPAwM/PwInvestigator"),
        ("wireworld", "WireWorld"),
        ("langtons ant", "Langtons-Ant"),
        ("w 030", "W30"),
        ("mapAwM/Px==", "MAPAwM/Pw"),
        ("MAPAwM/Pw/3", "MAPAwM/Pw/3"),
        ("MAPAwM/Pw/2", "MAPAwM/Pw"),
    ],
)
def test_every_spelling_comes_to_the_canonical_form(written, canonical):
    assert str(Rule.parse(written)) == canonical


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("/2/257", "from 2 to 256"),
        ("/2/1", "from 2 to 256"),
        ("B2/S25V", "only 4"),
        ("B7/S34H", "only 6"),
        ("B2a/S34H", "2a"),
        ("B2o/S34", "2o"),
        ("MAPARYXfhZofugWaH7oaIDog", "22 or 86"),
        ("w23", "even"),
        ("W256", "254"),
        ("B03/S23History", "needs survival"),
        ("CoddHistory", "not known"),
        ("Codd", "not known"),
        ("B3/S2,34", "not known"),
        ("", "not known"),
        ("B39/S23", "9 neighbours"),
        ("B2z/S23", "2z"),
        ("B3/S23:T10,10", "grid suffix"),
    ],
)
def test_other_rules_are_refused_by_name(written, cause):
    with pytest.raises(UnsupportedRule, match=f"{re.escape(repr(written))}.*{cause}"):
        Rule.parse(written)


@seeded(60)
@given(rules())
def test_a_rule_is_read_back_from_its_spelling(rule):
    assert Rule.parse(str(rule)) == rule


def test_the_table_has_the_centre_in_bit_four():
    life = NAMED_RULES["Life"]
    assert [life.table[index] for index in (0b111_000_000, 0b110_010_000, 0b110_000_000, 0b111_011_000)] == [1, 1, 0, 0]
    assert (life.birth, life.survival, life.is_totalistic, life.has_b0) == ({3}, {2, 3}, True, False)
    assert not NAMED_RULES["Just Friends"].is_totalistic
    assert NAMED_RULES["AntiLife"].has_b0


@pytest.mark.parametrize(
    "error",
    [LifeError("No.", code="own"), UnreadablePattern("No.", line=2, column=3), DoesNotFit("No.", width=4, height=5)],
)
def test_errors_can_cross_between_processes(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), vars(copy), str(copy)) == (type(error), vars(error), str(error))
