import json
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pytest

from engine import Pattern, identify, read_pattern
from engine.analysis.stepper import to_keys
from engine.soups import Soups, is_explosive, is_full, merge, search, searching
from engine.soups.ash import shape_hash
from engine.soups.census import LONGEST, SAMPLES, TRIAL
from engine.soups.searching import Searcher
from engine.soups.seeds import SIDE
from tests.support.corpus import CORPUS

CENSUSES = CORPUS.with_name("censuses")


@dataclass(frozen=True)
class OnePattern(Soups):
    """Every soup is the pattern in the seed."""

    def soup(self, number):
        return Pattern.from_cells(read_pattern(self.seed).cells(), self.rule)

    def squares(self, numbers):
        squares, (xs, ys) = np.zeros((len(numbers), SIDE, SIDE), dtype=np.uint8), self.soup(0).cells().T
        squares[:, ys, xs] = 1
        return squares


def counts(census):
    return {find["apgcode"]: find["count"] for find in census["census"]}


def assert_agrees_with_identify(soups, numbers):
    searcher = Searcher(soups)
    for number in numbers:
        census, identity = searcher.search(range(number, number + 1)), identify(soups.soup(number), seconds=200)
        assert counts(census) == (counts(vars(identity)) if identity.census is not None else whole(identity)), number
        assert census["longest"] == [{"soup": number, "generations": identity.generation or 0}]


def whole(identity):
    return {identity.apgcode: 1} if identity.apgcode else {}


@pytest.mark.skipif(not CENSUSES.is_dir(), reason="the pattern corpus has no censuses beside it, at ../shared/censuses")
@pytest.mark.parametrize("file", sorted(CENSUSES.glob("*.json")), ids=lambda file: file.stem)
def test_the_census_is_that_of_apgsearch(file):
    theirs = json.loads(file.read_bytes())
    ours = search(Soups.parse(theirs["rule"], theirs["symmetry"], theirs["seed"]), range(theirs["soups"]))
    assert (ours["soups"], counts(ours), ours["undetermined"]) == (theirs["soups"], theirs["census"], [])


@pytest.mark.parametrize(
    ("rule", "symmetry"),
    [
        ("Life", "C1"),
        ("Life", "D8_4"),
        ("HoneyLife", "C4_1"),
        ("HighLife", "C1"),
        ("tlife", "D4_x1"),
        ("Just Friends", "C2_2"),
        ("2x2", "D2_x"),
        ("Long Life", "C1"),
        ("Day & Night", "D4_+2"),
        ("AntiLife", "C1"),
    ],
)
def test_each_soup_has_the_census_and_the_lifespan_that_identify_gives(rule, symmetry):
    assert_agrees_with_identify(Soups.parse(rule, symmetry, "x"), range(20))


@pytest.mark.parametrize(
    "rle",
    [
        pytest.param("o!", id="dies at once"),
        pytest.param("2ob2o$2ob2o!", id="two blocks from the start"),
        pytest.param("10o!", id="becomes a pentadecathlon"),
        pytest.param("bo$2bo$3o28$30b2o$30b2o!", id="a glider on its way to a block"),
        pytest.param("bo$2bo$3o27$29b3o$29bo$30bo!", id="two gliders head on"),
        pytest.param("bo$2bo$3o8$10bo$11bo$9b3o!", id="two gliders in one lane"),
        pytest.param("9b2o$9bobo$4b2o6bo$2obo2bo2bo2bo7b2o$2o2b2o6bo7b2o$9bobo$9b2o!", id="a queen bee shuttle"),
    ],
)
def test_what_only_looks_settled_is_run_on(rle):
    assert_agrees_with_identify(OnePattern.parse(seed=rle), [0])


def test_a_soup_that_grows_for_ever_is_listed_and_adds_nothing():
    switch_engine = OnePattern.parse(seed="6bo$4bob2o$4bobo$4bo$2bo$obo!")
    assert search(switch_engine, range(7, 8)) == {"soups": 1, "census": [], "longest": [], "undetermined": [7]}


@pytest.mark.parametrize("rule", ["Life", "tlife", "Flock"])
def test_samples_and_the_longest_lived_are_the_best_of_all_soups(rule):
    soups = Soups.parse(rule, seed="k_lifeserver")
    searcher, whole = Searcher(soups), search(soups, range(200))
    each = [searcher.search(range(number, number + 1)) for number in range(200)]
    lifespans = sorted((census["longest"][0] for census in each), key=lambda lifespan: -lifespan["generations"])
    assert whole["longest"] == lifespans[:LONGEST]
    for find in whole["census"]:
        assert find["samples"] == [n for n, census in enumerate(each) if find["apgcode"] in counts(census)][:SAMPLES]
    assert list(counts(whole).values()) == sorted(counts(whole).values(), reverse=True)


@pytest.mark.parametrize("rule", ["HighLife", "Flock"])
def test_the_census_is_the_same_however_the_soups_are_cut(rule):
    soups = Soups.parse(rule, seed="a")
    shards = [search(soups, range(*ends)) for ends in pairwise([0, 1, 40, 40, 333, 600])]
    assert merge(json.loads(json.dumps(shards[::-1]))) == search(soups, range(600))


def test_a_long_search_forgets_and_ranks_on_its_way_with_no_effect(monkeypatch):
    soups = Soups.parse(seed="a")
    expected = search(soups, range(300))
    for limit in ("_SQUARES", "_MOST_UNRANKED", "_MOST_REMEMBERED"):
        monkeypatch.setattr(searching, limit, 50)
    shares = []
    assert search(soups, range(300), progress=shares.append) == expected
    assert shares == [done / 300 for done in range(50, 301, 50)]


def test_a_search_that_is_out_of_time_has_done_the_first_soups():
    soups = Soups.parse("Flock", seed="a")
    census = search(soups, range(5, 10**12), seconds=0)
    assert census["soups"] > 0
    assert census == search(soups, range(5, 5 + census["soups"]))


@pytest.mark.parametrize(("rule", "explodes"), [("Seeds", True), ("Walled Cities", True), ("HighLife", False)])
def test_an_explosive_rule_is_told_from_one_with_a_few_replicators(rule, explodes):
    census = search(Soups.parse(rule, seed="a"), range(TRIAL))
    assert census["undetermined"]
    assert is_explosive(census) == explodes


@pytest.mark.parametrize(
    ("rule", "limit", "value"),
    [("Assimilation", "MOST_KINDS", 20), ("Assimilation", "MOST_CHARACTERS", 1000), ("Seeds", "MOST_UNDETERMINED", 20)],
)
def test_a_census_fills_up_with_kinds_with_their_codes_or_with_undetermined_soups(monkeypatch, rule, limit, value):
    monkeypatch.setattr(f"engine.soups.census.{limit}", value)
    soups = Soups.parse(rule, seed="a")
    assert [is_full(search(soups, range(count))) for count in (2, 20)] == [False, True]


def test_small_shapes_are_told_apart_by_their_hashes():
    keys, shapes = to_keys(np.argwhere(np.ones((8, 4)))[:, ::-1]), np.random.default_rng(1).random((100_000, 32)) < 0.5
    shapes = np.unique(shapes, axis=0)
    assert len({shape_hash(keys[shape]) for shape in shapes}) == len(shapes)
