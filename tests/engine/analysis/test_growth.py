"""What guns and puffers make, how things grow that never repeat, and how much of an oscillator moves."""

from pathlib import Path

import numpy as np
import pytest

from engine import Pattern, evolve, identify, read_pattern
from engine.analysis import trends
from engine.analysis.trends import find_trend
from tests.support.corpus import corpus_bytes
from tests.support.samples import GLIDER, GOSPER_GUN

PATIENCE = 60  # seconds, so that a busy machine changes no answer
EATER = "2o$obo$2bo$2b2o!"
TUBSTRETCHER = "3b2o$2bobo$4bo$bo$2o$2o$b2o$2b2o6b2o$bo2b2o3bobo$3b3o5bo$8bo$7b2o$4bo$3bobo$4bo!"
ZIGZAG = Path("/usr/share/golly/Patterns/Life/Puffers/zigzag-wickstretcher.rle")
GUN = read_pattern(GOSPER_GUN)


def identity_of(source):
    return identify(source if isinstance(source, Pattern) else read_pattern(source), seconds=PATIENCE)


def beside_the_gun(pattern, x, y):
    return Pattern.from_cells(np.concatenate([GUN.cells(), pattern.cells() + np.array((x, y))]))


def test_a_gun_says_what_it_fires():
    gun = identity_of(GUN)
    assert gun.output == [{"name": "glider", "apgcode": "xq4_153", "count": 1}]
    assert (gun.stream_period, gun.growth, gun.variety) == (30, "linear", None)


def test_a_guns_stream_is_quicker_than_an_oscillator_beside_it():
    gun = identity_of(beside_the_gun(read_pattern("xp8_gk2gb3z11"), -30, 0))
    assert (gun.period, gun.stream_period, gun.output[0]["count"]) == (120, 30, 4)
    assert gun.summary == "glider gun, period 120, stream period 30"


def test_two_streams_that_take_turns_are_no_quicker_than_either():
    guns = identity_of(beside_the_gun(evolve(GUN, 15), 60, 0))
    assert (guns.stream_period, guns.output[0]["count"]) == (30, 2)


@pytest.mark.parametrize(
    ("file", "period", "stream_period", "variety"),
    [("p00039.rle", 78, 39, None), ("edited-p23gun.rle", 46, 23, None), ("fireshiprake.rle", 320, 320, "rake")],
)
def test_real_guns_and_rakes_have_the_streams_that_they_are_named_for(file, period, stream_period, variety):
    found = identity_of(corpus_bytes(file))
    assert (found.period, found.stream_period, found.variety) == (period, stream_period, variety)


def test_a_puffer_says_what_it_leaves_and_has_no_stream():
    puffer = identity_of("6bo$4bob2o$4bobo$4bo$2bo$obo!")
    assert (puffer.output, puffer.stream_period) == ([{"name": "block", "apgcode": "xs4_33", "count": 8}], None)


def test_what_settles_has_a_final_period_unless_ships_leave_it():
    eaten = identity_of(beside_the_gun(read_pattern(EATER), 34, 20))
    assert (eaten.kind, eaten.period, eaten.final_period) == ("settles", None, 30)
    assert [identity_of(rle).final_period for rle in ("3o$bo!", "2o$o!", "b2o$2o$bo!")] == [2, 1, None]


@pytest.mark.parametrize(
    ("source", "figures"),
    [
        ("3o!", (4, 0.8, 4, 1)),
        ("xp2_318c", (2, 0.25, 2, 6)),  # beacon
        ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", (42.67, 0.7273, 64, 24)),  # pulsar
        ("xp15_4r4z4r4", (22.4, 1, 80, 0)),  # pentadecathlon
        ("x = 9, y = 3, rule = WireWorld\n.BA5.C$C2.C$.2C!", (3, 0.8571, 6, 1)),
        ("2o$2o!", (None,) * 4),
        (GLIDER, (None,) * 4),
    ],
)
def test_an_oscillator_has_a_heat_a_volatility_a_rotor_and_a_stator(source, figures):
    found = identity_of(source)
    assert (found.heat, found.volatility, found.rotor, found.stator) == figures


@pytest.mark.parametrize(
    ("file", "growth", "variety"),
    [
        ("breeder1.rle", "quadratic", "breeder"),
        ("max.rle", "quadratic", "spacefiller"),
        ("sawtooth362_106.lif", "sawtooth", "sawtooth"),
        ("sawtooth562_105.lif", "sawtooth", "sawtooth"),
        ("growing-ship.rle", "linear", None),
        ("gosperglidergun.rle", "linear", None),
        ("CORDTOSS.LIF", None, None),  # bounded, though it swells and shrinks
        ("acorn.rle", None, None),
    ],
)
def test_real_patterns_grow_as_they_are_known_to(file, growth, variety):
    assert (find_trend(read_pattern(corpus_bytes(file)), PATIENCE) or (None, None))[:2] == (growth, variety)


def test_a_wickstretcher_is_named_and_keeps_its_kind(monkeypatch):
    monkeypatch.setattr("engine.analysis.identity._MOST_SECONDS_BEFORE_TREND", 0)
    found = identity_of(TUBSTRETCHER)
    assert (found.kind, found.variety, found.growth) == ("undetermined", "wickstretcher", "linear")
    assert found.summary == "wickstretcher, linear growth as far as generation 4,294,967,296"


@pytest.mark.skipif(not ZIGZAG.exists(), reason="Golly's patterns are not installed")
def test_a_wick_that_stands_apart_from_its_machine_is_not_taken_for_its_output(monkeypatch):
    monkeypatch.setattr("engine.analysis.identity.find_trend", lambda *_: None)  # or a slow machine would name it so
    found = identity_of(ZIGZAG.read_bytes())
    assert (found.kind, found.period, found.variety, found.output) == ("puffer", 60, "wickstretcher", None)


@pytest.mark.parametrize("rle", [GOSPER_GUN, "b2o$2o$bo!"])
def test_a_look_at_the_trend_takes_no_answer_away(monkeypatch, rle):
    answer = identity_of(rle)
    monkeypatch.setattr("engine.analysis.identity._MOST_SECONDS_BEFORE_TREND", 0)
    assert identity_of(rle) == answer


@pytest.mark.parametrize(
    ("population", "growth"),
    [
        (lambda t: 100 + t**0.5, "sublinear"),
        (lambda t: 100 + t**1.58, "superlinear"),
        (lambda t: 1200 + t**0.5 / 20 * (np.arange(len(t)) % 5 / 4), "sawtooth"),
        (lambda t: 1200 + 300 * np.sin(t), None),
    ],
)
def test_other_curves(monkeypatch, population, growth):
    generations = 2 ** np.arange(5, 30, 1 / 8)
    monkeypatch.setattr(trends, "_samples", lambda *_: np.column_stack((generations, population(generations))))
    assert (find_trend(GUN, PATIENCE) or [None])[0] == growth
