import json
from collections import Counter

import pytest

from engine import evolve, read_pattern
from jobs.models import Job
from patterns.models import Category, SavedPattern
from patterns.presets import FACTS, all_presets, load_presets

KINDS = {
    Category.GUNS: "gun",
    Category.OSCILLATORS: "oscillator",
    Category.SPACESHIPS: "spaceship",
    Category.STILL_LIFES: "still life",
    Category.METHUSELAHS: "settles",
    Category.PUFFERS: "puffer",
}


@pytest.mark.parametrize("preset", all_presets(), ids=lambda preset: preset.slug)
def test_the_engine_confirms_what_a_preset_claims_to_be(preset):
    found = preset.survey()
    claims = {"kind": KINDS[preset.category], **preset.claims} if preset.category in KINDS else preset.claims
    behaviour = found["identity"] | found.get("identity_on_grid", {})
    assert claims
    assert {key: behaviour[key] for key in claims} == claims
    for generation, population in preset.populations.items():
        assert evolve(read_pattern(preset.source), int(generation)).population == population
    assert json.loads(FACTS.read_bytes())[preset.slug] == found


def test_at_least_60_different_presets_are_searchable_with_no_job(visitor):
    load_presets()
    presets = visitor.get("patterns/?preset=true&page_size=200").json()["results"]
    assert len(presets) == SavedPattern.objects.values("fingerprint").distinct().count() >= 60
    assert all(Counter(preset["category"] for preset in presets)[category] >= 4 for category in Category)
    assert [row["slug"] for row in visitor.get("patterns/?apgcode=xq4_153").json()["results"]] == ["glider"]
    assert visitor.get("patterns/?kind=gun&q=gosper&period=30").json()["results"][0]["discoverer"] == "Bill Gosper"
    assert not Job.objects.exists()


def test_each_family_has_three_presets_which_come_after_all_else_even_if_they_are_added_later(ada, shelve):
    load_presets()
    others = SavedPattern.objects.filter(category=Category.OTHER_RULES)
    others.exclude(slug="snowflake").delete()
    shelve(ada)
    load_presets()
    families = Counter(tag for pattern in others for tag in pattern.tags)
    assert (len(families), min(families.values())) == (10, 3)
    assert not others.exclude(discoverer="").exists()
    listed = [row["category"] == Category.OTHER_RULES for row in ada.get("patterns/?page_size=200").json()["results"]]
    assert listed == sorted(listed)
    assert ada.get("patterns/marked-r-pentomino/").json()["rle"] == "x = 3, y = 3, rule = LifeHistory\n.2E$2E$.E!\n"


def test_a_ships_page_says_when_it_comes_back_on_its_grid(visitor):
    load_presets()
    assert "Comes back after 192 generations" in visitor.get("/p/klein-glider").text
    assert "Comes back" not in visitor.get("/p/glider").text


def test_only_the_upper_diode_passes_electrons():
    (diodes,) = (read_pattern(preset.source) for preset in all_presets() if preset.slug == "wireworld-diodes")
    phases = [evolve(diodes, generation) for generation in range(10)]
    assert {y for phase in phases for x, y in phase.cells()[phase.states() == 1] if x == diodes.width - 1} == {1}


def test_loading_again_adds_only_what_is_missing(db):
    load_presets()
    SavedPattern.objects.filter(slug="glider").update(hidden=True)
    SavedPattern.objects.filter(slug="block").delete()
    load_presets()
    assert SavedPattern.objects.count() == len(all_presets())
    assert SavedPattern.objects.get(slug="glider").hidden
    assert SavedPattern.objects.get(slug="block").read().population == 4
