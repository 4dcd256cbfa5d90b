import json
from collections import Counter

import pytest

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
    claims = {"kind": KINDS[preset.category], **preset.claims}
    assert {key: found["identity"][key] for key in claims} == claims
    assert json.loads(FACTS.read_bytes())[preset.slug] == found


def test_at_least_60_different_presets_are_searchable_with_no_job(visitor):
    load_presets()
    presets = visitor.get("patterns/?preset=true&page_size=200").json()["results"]
    assert len(presets) == SavedPattern.objects.values("fingerprint").distinct().count() >= 60
    assert all(Counter(preset["category"] for preset in presets)[category] >= 4 for category in Category)
    assert [row["slug"] for row in visitor.get("patterns/?apgcode=xq4_153").json()["results"]] == ["glider"]
    assert visitor.get("patterns/?kind=gun&q=gosper&period=30").json()["results"][0]["discoverer"] == "Bill Gosper"
    assert not Job.objects.exists()


def test_loading_again_adds_only_what_is_missing(db):
    load_presets()
    SavedPattern.objects.filter(slug="glider").update(hidden=True)
    SavedPattern.objects.filter(slug="block").delete()
    load_presets()
    assert SavedPattern.objects.count() == len(all_presets())
    assert SavedPattern.objects.get(slug="glider").hidden
    assert SavedPattern.objects.get(slug="block").read().population == 4
