import json
import re
import time
from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import given

from engine import Grid, Pattern, evolve, identify, read_pattern, write_pattern
from engine.analysis import fingerprint
from engine.analysis.names import NAMES, counted, speed
from engine.analysis.stepper import Stepper, to_cells, to_keys
from engine.errors import UnsupportedRule
from tests.support.corpus import corpus_bytes, each_entry
from tests.support.naive import live_cells, naive_advance
from tests.support.strategies import cell_sets, rules, seeded

PATIENCE = 60  # seconds, so that a busy machine changes no answer
GLIDER, BLOCK, BLINKER, LWSS = "bo$2bo$3o!", "2o$2o!", "3o!", "o2bo$4bo$o3bo$b4o!"
EATER = "2o$obo$2bo$2b2o!"
GUN = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"  # Gosper's
SWITCH_ENGINE = "6bo$4bob2o$4bobo$4bo$2bo$obo!"


def scene(*placements, rule="Life"):
    """A pattern made of (rle, x, y) or (rle, x, y, orientation)."""
    parts = ((read_pattern(rle).oriented(sum(turn)).cells() + np.array([x, y])) for rle, x, y, *turn in placements)
    return Pattern.from_cells(np.concatenate(list(parts)), rule)


def identity_of(pattern):
    return identify(read_pattern(pattern) if isinstance(pattern, str) else pattern, seconds=PATIENCE)


def census_of(identity):
    return {entry["name"]: entry["count"] for entry in identity.census}


def from_apgcode(code):
    digits = "0123456789abcdefghijklmnopqrstuvwxyz"
    body = re.sub("y(.)", lambda gap: "0" * (4 + digits.index(gap[1])), code.split("_")[1])
    strips = enumerate(body.replace("w", "00").replace("x", "000").split("z"))
    columns = [(x, 5 * row, digits.index(digit)) for row, strip in strips for x, digit in enumerate(strip)]
    return Pattern.from_cells([(x, top + bit) for x, top, bits in columns for bit in range(5) if bits >> bit & 1])


@seeded(60)
@given(cell_sets(reach=5, min_size=1), rules(b0=False))
def test_the_sparse_stepper_agrees_with_the_naive_one(cells, rule):
    keys, _ = Stepper(rule, PATIENCE).run(np.sort(to_keys(np.array(list(cells)))), 3)
    assert set(map(tuple, to_cells(keys).tolist())) == naive_advance(cells, rule, 3)


@each_entry(lambda entry: "identity" in entry)
def test_real_objects_get_their_kind_period_and_apgcode(entry):
    identity = asdict(identity_of(read_pattern(corpus_bytes(entry["file"]))))
    assert {key: identity[key] for key in entry["identity"]} == entry["identity"]


def test_every_named_code_is_the_code_of_the_object_that_it_spells():
    assert {code: identity_of(from_apgcode(code)).name for code in NAMES} == NAMES


def test_a_glider_is_described_in_full():
    identity = json.loads(json.dumps(asdict(identity_of(GLIDER))))
    assert identity == {
        **{"kind": "spaceship", "period": 4, "dx": 1, "dy": 1, "speed": "c/4 diagonal", "apgcode": "xq4_153"},
        **{"name": "glider", "generation": None, "population": None, "census": None},
        **dict.fromkeys(("final_period", "output", "stream_period", "variety", "growth")),
        **dict.fromkeys(("heat", "volatility", "rotor", "stator")),
        **{"fingerprint": "0893fa712c234613ce9721eda630a2d0", "summary": "glider, c/4 diagonal"},
    }


def test_the_r_pentomino_settles_at_1103():
    identity = identity_of("b2o$2o$bo!")
    assert (identity.kind, identity.generation, identity.population) == ("settles", 1103, 116)
    assert identity.summary.endswith("8 blocks, 6 gliders, 4 beehives, 4 blinkers, 1 boat, 1 loaf, 1 ship")


def test_the_acorn_settles_at_5206():
    identity = identity_of("bo$3bo$2o2b3o!")
    assert (identity.kind, identity.generation, identity.population) == ("settles", 5206, 633)
    assert census_of(identity)["glider"] == 13


@pytest.mark.parametrize(("rle", "generation"), [("6bo$2o$bo3b3o!", 130), ("o!", 1), ("x = 0, y = 0\n!", 0)])
def test_what_dies_out_says_when(rle, generation):
    identity = identity_of(rle)
    assert (identity.kind, identity.generation, identity.population) == ("dies out", generation, 0)


def test_the_t_tetromino_settles_into_four_blinkers():
    assert identity_of("3o$bo!").summary == "settles at generation 9 with 12 cells: 4 blinkers"


@pytest.mark.parametrize(
    ("pattern", "kind", "period", "census"),
    [
        (scene((BLOCK, 0, 0), (BLOCK, 3, 0)), "still life", 1, {"block": 2}),
        (scene(("2o$o2bo$2b2o!", 0, 0), (BLOCK, 9, 0)), "still life", 1, {"aircraft carrier": 1, "block": 1}),
        (
            scene((BLINKER, 0, 0), ("2bo4bo$2ob4ob2o$2bo4bo!", 0, 20)),
            "oscillator",
            30,
            {"blinker": 1, "pentadecathlon": 1},
        ),
        (scene((GLIDER, 0, 0), (GLIDER, 6, 0)), "spaceship", 4, {"glider": 2}),
    ],
)
def test_a_constellation_is_periodic_and_lists_its_objects(pattern, kind, period, census):
    identity = identity_of(pattern)
    assert (identity.kind, identity.period, census_of(identity)) == (kind, period, census)


def test_a_long_gap_is_spelled_in_several_parts():
    assert identity_of(scene((BLOCK, 0, 0), (BLOCK, 102, 0))).apgcode == "xs8_33yzyzyi33"


def test_ships_that_fly_apart_have_settled_from_the_start():
    identity = identity_of(scene((GLIDER, 0, 20), (LWSS, 0, 0), (LWSS, -20, 0, 1), (BLOCK, -10, 30)))
    assert (identity.kind, identity.generation) == ("settles", 0)
    assert census_of(identity) == {"lightweight spaceship": 2, "glider": 1, "block": 1}


@pytest.mark.parametrize("lane", range(-9, 10))
def test_a_glider_is_followed_until_it_has_hit_or_passed_a_distant_block(lane):
    near, far = (identity_of(scene((GLIDER, 0, 0), (BLOCK, away + lane, away))) for away in (20, 1020))
    assert (far.kind, far.census) == (near.kind, near.census)
    assert far.generation == (near.generation and near.generation + 4000)


@pytest.mark.parametrize("seed", range(12))
def test_a_soup_is_its_census_from_the_generation_named_and_no_sooner(seed):
    grid = Grid(16, 16, "HighLife" if seed % 3 == 2 else "Life")
    grid.randomize(0.5, np.random.default_rng(seed))
    soup = grid.extract()
    identity = identity_of(soup)
    assert identity.kind == "settles"

    # What stands still or flies on repeats every 60 generations, each cell in one of a few directions.
    def repeats(generation):
        first, second, third = (live_cells(evolve(soup, generation + 60 * n)) for n in range(3))
        moves = [(0, 0), *((15 * a, 15 * b) for a in (-1, 1) for b in (-1, 1)), (30, 0), (-30, 0), (0, 30), (0, -30)]
        return len(first) == len(second) and all(
            any((x + dx, y + dy) in second and (x + 2 * dx, y + 2 * dy) in third for dx, dy in moves) for x, y in first
        )

    assert repeats(identity.generation)
    assert not repeats(identity.generation - 1)
    assert evolve(soup, identity.generation).population == identity.population


def test_the_gosper_gun_has_period_30():
    identity = identity_of(GUN)
    assert (identity.kind, identity.period, identity.summary) == ("gun", 30, "glider gun, period 30")


def test_a_gun_beside_a_stray_ship_and_a_slower_oscillator_is_still_a_gun():
    identity = identity_of(scene((GUN, 0, 0), (LWSS, 0, -30, 1), ("3o$3o$3o$3b3o$3b3o$3b3o!", -30, 0)))
    assert (identity.kind, identity.period) == ("gun", 120)


def test_a_gun_whose_gliders_are_eaten_far_away_settles_into_an_oscillator():
    identity = identity_of(scene((GUN, 0, 0), (EATER, 234, 220), (LWSS, 0, -30, 1)))
    assert (identity.kind, census_of(identity)) == ("settles", {"period-30 oscillator": 1, "lightweight spaceship": 1})


def test_a_puffer_has_a_period_and_a_speed():
    identity = identity_of(SWITCH_ENGINE)
    assert (identity.kind, identity.period, identity.dx, identity.dy) == ("puffer", 288, 24, 24)
    assert identity.summary == "block puffer, c/12 diagonal, period 288"


@each_entry(lambda entry: entry["file"] == "sawtooth562_105.lif")
def test_a_sawtooth_is_not_taken_for_the_gun_that_it_seems_to_be_for_a_while(entry):
    assert identify(read_pattern(corpus_bytes(entry["file"])), seconds=1).kind == "undetermined"


@pytest.mark.parametrize(
    ("file", "summary"),
    [
        ("simkinglidergun.rle", "glider gun, period 120"),
        ("b52bomber_synth.rle", "glider gun, period 104"),
        ("p00780.rle", "glider gun, period 780"),
        ("rr14gun.rle", "gun, period 1,016"),
        ("puffer1.rle", "puffer, c/2 orthogonal, period 128"),
        ("fireshiprake.rle", "glider rake, c/10 orthogonal, period 320"),
    ],
)
def test_real_guns_and_puffers_are_recognised(file, summary):
    assert identity_of(read_pattern(corpus_bytes(file))).summary == summary


def test_an_object_too_large_for_an_apgcode_still_has_its_period():
    identity = identity_of(read_pattern(corpus_bytes("m10-spiky-medium.rle")))
    assert (identity.kind, identity.period, identity.apgcode) == ("oscillator", 3066, None)


def test_a_pattern_is_analysed_under_its_own_rule():
    assert identity_of("x = 4, y = 2, rule = Seeds\nb2o$o2bo!").summary == "spaceship, c orthogonal, period 1"
    with pytest.raises(UnsupportedRule, match="B0"):
        identity_of("x = 1, y = 1, rule = /0/3\no!")


def test_it_says_when_it_leaves_a_files_grid_aside():
    assert identity_of(f"x = 3, y = 3, rule = B3/S23:T8\n{GLIDER}").summary.endswith("not on its grid :T8,8)")


def test_what_explodes_is_undetermined_when_the_time_is_spent():
    identity_of(BLOCK)
    shares, start = [], time.monotonic()
    identity = identify(read_pattern("x = 2, y = 2, rule = B234/S\n2o$2o!"), seconds=0.2, progress=shares.append)
    assert time.monotonic() - start < 5
    assert identity.kind == "undetermined"
    assert shares == sorted(shares)
    assert 0 <= shares[0] <= shares[-1] <= 1


@seeded(25)
@given(cell_sets(min_size=1))
def test_a_fingerprint_ignores_position_and_orientation_only(cells):
    pattern = Pattern.from_cells(list(cells))
    turned = (Pattern.from_cells(pattern.oriented(orientation).cells() + 99) for orientation in range(8))
    assert set(map(fingerprint, turned)) == {fingerprint(pattern)}
    assert fingerprint(Pattern.from_cells([*cells, (13, 13)])) != fingerprint(pattern)
    assert fingerprint(Pattern.from_cells(list(cells), "HighLife")) != fingerprint(pattern)


def test_a_vast_pattern_has_one_fingerprint_as_a_list_and_as_a_tree():
    grid = Grid(1100, 1000)
    grid.randomize(0.5, np.random.default_rng(1))
    soup = grid.extract()
    as_tree = read_pattern(write_pattern(replace(soup, x=-77, y=5), "mc"))
    assert {fingerprint(as_tree.oriented(orientation)) for orientation in (0, 1, 6)} == {fingerprint(soup)}
    assert fingerprint(Pattern.from_cells(soup.cells()[1:])) != fingerprint(soup)


def test_a_pattern_too_large_to_list_is_undetermined_but_has_a_fingerprint():
    giant = read_pattern(corpus_bytes("fangtian-p72-lepagun.mc.gz"))
    identity = identity_of(giant)
    assert (identity.kind, identity.fingerprint) == ("undetermined", fingerprint(giant.oriented(5)))


def test_the_fingerprint_of_a_periodic_object_ignores_its_phase():
    phases = [evolve(read_pattern(LWSS), generation).oriented(generation) for generation in range(4)]
    assert len({identity_of(phase).fingerprint for phase in phases}) == 1
    assert len({fingerprint(phase) for phase in phases}) == 2


def test_speeds_and_counts_read_as_people_write_them():
    assert [speed(2, 0, 4), speed(2, 0, 7), speed(4, 2, 12)] == [
        "c/2 orthogonal",
        "2c/7 orthogonal",
        "(2,1)c/6 oblique",
    ]
    assert [counted(2, name) for name in ("loaf", "unix", "half-bakery", "tub with tail")] == [
        *("2 loaves", "2 unixes", "2 half-bakeries", "2 tubs with tail")
    ]


def test_a_census_is_taken_although_the_time_ends_as_the_period_is_found(monkeypatch):
    def use_up_the_time(cycle):
        cycle.stepper.give_back(-2 * PATIENCE)
        return {}

    monkeypatch.setattr("engine.analysis.identity.cycle_activity", use_up_the_time)
    assert identity_of("3o5b2o$8b2o!").summary.endswith("1 blinker, 1 block")
