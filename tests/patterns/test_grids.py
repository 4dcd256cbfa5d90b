"""A pattern that names a grid is described as it behaves there."""

from engine import evolve, read_pattern, write_pattern
from jobs.queue import announce
from patterns.models import SavedPattern
from patterns.processing import resume_analyses
from tests.support.samples import GLIDER, GOSPER_GUN
from tests.support.services import eventually

STRIPES = "x = 8, y = 7, rule = B3/S23:T8,8\n8o2$8o2$8o2$8o!"
ACROSS_THE_SEAMS = write_pattern(evolve(read_pattern(f"x = 3, y = 3, rule = B3/S23:T16,16\n{GLIDER}"), 30))


def test_an_agar_is_what_its_player_shows_on_its_page_on_its_card_and_to_a_filter(ada, client, shelve):
    agar = shelve(ada, STRIPES)
    page = client.get(agar.get_absolute_url())
    assert (page.context["headline"], page.context["on_plane"][:8]) == ("still life, 32 cells", "dies out")
    assert "Lasts" not in page.text
    assert "<span>Still life" in client.get("/gallery?kind=still+life").text
    identity = ada.get(f"patterns/{agar.slug}/").json()["identity"]
    assert (identity["kind"], identity["on_grid"]) == ("dies out", {"generation": 0, "period": 1, "population": 32})


def test_a_gun_on_a_torus_is_a_gun_that_comes_to_an_end(ada, client, shelve):
    page = client.get(shelve(ada, f"x = 36, y = 9, rule = B3/S23:T256,256\n{GOSPER_GUN}").get_absolute_url())
    assert (page.context["headline"], page.context["on_plane"]) == ("glider gun, period 30", "")
    assert "Settles at generation 1,139" in page.text


def test_a_rule_of_several_states_is_described_on_its_grid(ada, shelve):
    assert shelve(ada, "x = 1, y = 1, rule = /2/3:T4,4\nA!").summary == "dies out at generation 2"


def test_a_glider_across_the_seams_is_identified_saved_and_found_as_one(runner, ada, shelve):
    assert read_pattern(ACROSS_THE_SEAMS).width == 16
    plain, torn = shelve(ada), shelve(ada, ACROSS_THE_SEAMS)
    assert (torn.summary, torn.width, torn.height) == ("glider, c/4 diagonal", 3, 3)
    assert torn.source == ACROSS_THE_SEAMS.encode()
    for source in (GLIDER, ACROSS_THE_SEAMS):
        assert [row["slug"] for row in ada.send("patterns/search/", source).json()["results"]] == [
            plain.slug,
            torn.slug,
        ]


def test_an_outdated_analysis_is_done_again_and_corrects_a_grids_facts(runner, ada, shelve):
    agar = shelve(ada, STRIPES)
    rows = SavedPattern.objects.filter(pk=agar.pk)
    rows.update(kind="dies out", identity_on_grid={}, is_outdated=True)
    resume_analyses()
    announce()
    eventually(rows.filter(kind="still life", is_outdated=False).exists, 60)
