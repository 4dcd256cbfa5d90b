"""Which patterns use an object, what a pattern is made of, and the periods by which it is found."""

import json
import re

import numpy as np
import pytest

from engine import Pattern, evolve, read_pattern, write_pattern
from jobs.work import unwatched
from patterns import filters, limits, parts, services
from patterns.computing import work
from patterns.computing.parts import CLASSICS
from patterns.models import SavedPattern
from patterns.presets import classic_objects, load_presets
from patterns.processing import update_study
from tests.support.library import BLINKER, BLOCK, GLIDER_TURNED_AND_LATER
from tests.support.samples import GLIDER, GOSPER_GUN

EATER = "2o$obo$2bo$2b2o!"
SEARCH = "patterns/search/?part=true"


def scene(*placed, rule="Life"):
    cells = np.concatenate([read_pattern(rle).cells() + np.array((x, y)) for rle, x, y in placed])
    return write_pattern(Pattern.from_cells(cells, rule))


EATEN_GUN = scene((GOSPER_GUN, 0, 0), (EATER, 34, 20))


@pytest.fixture(autouse=True)
def jobs_in_place(monkeypatch):
    monkeypatch.setattr("jobs.queue.run", lambda task, source, arguments, asker: task(source, unwatched, **arguments))


def uses(client, source):
    return {row["name"]: row["matches"] for row in client.send(SEARCH, source).json()["results"]}


def walk(client, source, address, way="next"):
    pages = []
    while address:
        pages.append(client.send(address, source).json())
        address = pages[-1][way]
    return pages


def names(page):
    return [row["name"] for row in page["results"]]


def test_it_lists_the_patterns_that_contain_an_object_with_the_places_from_their_corners(ada, visitor, shelve):
    shelve(ada, scene((BLOCK, -50, -50), (GLIDER, -40, -47), (GLIDER_TURNED_AND_LATER, -20, -30)), name="Two")
    shelve(ada, scene((BLOCK, 0, 0), (GLIDER, 9, 0), rule="HighLife"), name="Another rule")
    shelve(ada, EATEN_GUN, name="Gun")
    assert uses(visitor, GLIDER) == {
        "Two": [{"x": 10, "y": 3, "width": 3, "height": 3}, {"x": 30, "y": 20, "width": 3, "height": 3}]
    }
    assert list(uses(visitor, BLOCK)) == ["Gun", "Two"]
    firing = write_pattern(evolve(read_pattern(GOSPER_GUN), 77).oriented(5))
    assert uses(visitor, firing) == {"Gun": [{"x": 0, "y": 0, "width": 36, "height": 9}]}
    assert uses(visitor, BLINKER) == {}
    assert visitor.send(SEARCH, "x = 0, y = 0\n!").status_code == 400


def test_only_the_gallery_and_ones_own_are_listed_or_linked(ada, bob, visitor, shelve):
    rare, whole = "xs10_178kk8", scene(("xs10_178kk8", 0, 0), (BLOCK, 20, 0))
    saved = [shelve(ada, rare, visibility, name=visibility) for visibility in ("private", "unlisted")]
    hidden = shelve(ada, rare, name="hidden", hidden=True)
    page = shelve(bob, whole, name="public").get_absolute_url()
    assert [set(uses(client, rare)) for client in (visitor, bob)] == [{"public"}] * 2
    assert set(uses(ada, rare)) == {"public", "private", "unlisted", "hidden"}
    assert not any(each.slug in client.get(page).text for each in (*saved, hidden) for client in (ada, visitor))
    services.update_pattern(saved[0], visibility="public")
    assert saved[0].slug in visitor.get(page).text


def test_a_fork_has_its_parents_parts(ada, bob, shelve):
    parent = shelve(ada, EATEN_GUN, name="Parent")
    services.fork_pattern(parent, owner=bob.user, name="Fork")
    parent.delete()
    assert list(uses(bob, EATER)) == ["Fork"]


@pytest.mark.parametrize("effort", [parts.EFFORT_A_PAGE, 0])
def test_pages_go_both_ways_and_lose_nothing_when_a_search_pauses(ada, visitor, shelve, monkeypatch, effort):
    monkeypatch.setattr(parts, "EFFORT_A_PAGE", effort)
    monkeypatch.setattr(parts, "FIRST_BATCH", 2)
    pair = scene((BLOCK, 0, 0), (BLOCK, 6, 0))
    for number in range(12):
        shelve(ada, pair if number in (0, 1, 2, 9, 10) else BLOCK, name=str(number))
    pages = walk(visitor, pair, f"{SEARCH}&page_size=2")
    assert [name for page in pages for name in names(page)] == ["10", "9", "2", "1", "0"]
    assert any(not page["results"] for page in pages) == (effort == 0)
    last = next(page for page in pages if "0" in names(page))
    earlier = walk(visitor, pair, last["previous"], "previous")
    assert [name for page in (*earlier[::-1], last) for name in names(page)] == ["10", "9", "2", "1", "0"]


def test_beyond_the_limits_places_are_counted_and_then_not_indexed(ada, shelve, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MATCHES", 2)
    monkeypatch.setattr(limits, "MAX_PIECES", 3)
    for count in (3, 4):
        shelve(ada, scene(*((BLOCK, 5 * number, 0) for number in range(count))))
    (found,) = ada.send(SEARCH, BLOCK).json()["results"]
    assert (found["population"], len(found["matches"]), found["match_count"]) == (12, 2, 3)


def test_a_page_links_the_known_objects_of_its_pattern(ada, visitor, shelve):
    load_presets()
    turned = write_pattern(evolve(read_pattern(GOSPER_GUN), 11).oriented(4))
    pattern = shelve(ada, scene((GOSPER_GUN, 0, 0), (turned, 60, 0), (BLOCK, 0, 50), ("xs8_3pm", 20, 50)))
    gun, block, unsaved = parts.made_of(pattern)
    assert (gun, block) == (("Gosper glider gun", 2, "/p/gosper-glider-gun"), ("Block", 1, "/p/block"))
    assert (unsaved.name, unsaved.url.partition("#")[0]) == ("shillelagh", "/gallery/uses")
    assert {gun.url, block.url} <= set(re.findall(r'href="([^"]+)"', visitor.get(pattern.get_absolute_url()).text))
    classics = SavedPattern.objects.in_bulk(["gosper-glider-gun", "glider"], field_name="slug")
    assert parts.made_of(classics["gosper-glider-gun"]) == [("Block", 2, "/p/block")]
    assert parts.made_of(classics["glider"]) == []
    assert "Gosper glider gun" in uses(visitor, BLOCK)


def test_the_stored_classics_are_what_the_engine_finds():
    assert json.loads(CLASSICS.read_bytes()) == classic_objects()


def test_a_period_finds_a_gun_by_its_stream_and_by_what_it_turns_into(ada, visitor, shelve, monkeypatch):
    shelve(ada, EATEN_GUN, name="Eaten")
    slow = shelve(ada, scene((GOSPER_GUN, 0, 0), ("xp8_gk2gb3z11", -30, 0)), name="Slow")
    shelve(ada, "3o$bo!", name="Blinkers in the end")
    expected = {
        **dict.fromkeys(("period=30", "q=p30", "min_period=20&max_period=40"), ("Slow", "Eaten")),
        **dict.fromkeys(("period=120", "min_period=31"), ("Slow",)),
        **dict.fromkeys(("min_period=40&max_period=60", "period=2"), ()),
    }
    for common in (filters.SORTED, 0):
        monkeypatch.setattr(filters, "SORTED", common)
        assert {query: tuple(names(visitor.get(f"patterns/?{query}").json())) for query in expected} == expected
    assert re.search(r"Stream period</dt><dd>30<.*4 gliders", visitor.get(slow.get_absolute_url()).text, re.DOTALL)


def test_a_second_analysis_adds_to_a_verdict_but_does_not_lose_it(ada, shelve):
    pattern = shelve(ada, EATEN_GUN)
    study = work.study(pattern.source, unwatched)
    del pattern.identity["final_period"]
    pattern.other_period = None
    pattern.pieces.all().delete()
    update_study(pattern, {**study, "identity": {"kind": "undetermined", "summary": "undetermined after 1 generation"}})
    assert (pattern.kind, pattern.other_period, len(uses(ada, EATER))) == ("settles", None, 1)
    assert ada.get(f"patterns/{pattern.slug}/").json()["identity"]["final_period"] is None
    update_study(pattern, study)
    assert (pattern.other_period, pattern.pieces.count()) == (30, len(study["pieces"]))
