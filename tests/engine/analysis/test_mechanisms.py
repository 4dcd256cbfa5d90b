import pytest

from engine import Pattern, evolve, read_pattern
from engine.analysis.identity import examine
from tests.support.samples import GLIDER, GOSPER_GUN

SOURCES = {
    "Gosper gun": GOSPER_GUN,
    "Simkin gun": "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!",
    "the same without its eater": "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo!",
    "the Gosper gun beside a block": GOSPER_GUN.replace("!", "9$2o$2o!"),
    "blinker puffer": "3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!",
    "switch engine": "6bo$4bob2o$4bobo$4bo$2bo$obo!",
}


def mechanism(pattern):
    return examine(pattern, seconds=60).mechanism()


@pytest.mark.parametrize("rle", SOURCES.values(), ids=SOURCES)
def test_a_mechanism_is_the_same_in_any_generation_and_orientation(rle):
    later = (evolve(read_pattern(rle), generations) for generations in (0, 1, 31, 45, 333, 1001, 2500))
    (found,) = {mechanism(pattern.oriented(turn)) for turn, pattern in enumerate(later)}
    assert found


def test_different_machines_have_different_mechanisms_and_other_things_none():
    assert len({mechanism(read_pattern(rle)) for rle in SOURCES.values()}) == len(SOURCES)
    assert mechanism(read_pattern(GLIDER)) is None


def test_a_gun_is_the_same_with_a_gap_in_its_stream():
    gun = evolve(read_pattern(GOSPER_GUN), 600)
    cells = [(x, y) for x, y in gun.cells().tolist() if not 45 < y < 105]
    thinned = Pattern.from_cells(cells)
    assert thinned.population == gun.population - 40
    assert mechanism(thinned) == mechanism(gun)
