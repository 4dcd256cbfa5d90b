"""The Python client with the library, the computing routes and challenges of a real server."""

import pytest

from engine import evolve, identify, read_pattern
from engine.soups import Soups, search
from lifeserver.client import ApiError, session
from tests.support.library import BLOCK
from tests.support.samples import GLIDER, GOSPER_GUN
from tests.support.services import eventually

MARKED = "x = 3, y = 1, rule = LifeHistory\nABC!"


def test_a_pattern_is_saved_changed_found_loaded_and_deleted(life, tmp_path):
    (path := tmp_path / "from-a-file.rle").write_text(GLIDER)
    marked = read_pattern(MARKED, all_states=True)
    saved = life.save(marked, name="Mine", tags=["a", "b"])
    assert (saved.name, saved.tags) == ("Mine", ["a", "b"])
    assert life.load(saved.url).states().tolist() == [1, 2, 3]
    assert [life.save(source).name for source in (path, GLIDER)] == ["from-a-file", "Untitled pattern"]
    assert life.update_pattern(saved.slug, name="Still mine").name == life.pattern(saved.slug).name == "Still mine"
    assert "glider" in [found.slug for found in life.find(read_pattern(GLIDER).turned())]
    assert "gosper-glider-gun" in [found.slug for found in life.find(BLOCK, part=True)]
    life.delete_pattern(saved)
    assert life.fork_pattern("glider").slug != "glider"
    assert len(list(life.patterns(mine=True))) == 3


def test_a_list_follows_its_pages_and_needs_no_token(life):
    guns = [found.slug for found in life.patterns(kind="gun", preset=True)]
    assert len(guns) > 2
    assert [found.slug for found in life.patterns(kind="gun", preset=True, page_size=2)] == guns
    assert life.token is None


@pytest.mark.parametrize(("filters", "named"), [({"knd": "gun"}, "knd"), ({"kind": ["gun", "puffer"]}, "kind=gun")])
def test_a_filter_that_would_have_no_effect_is_refused(life, filters, named):
    with pytest.raises(ApiError, match=f"filtered by {named}"):
        next(life.patterns(**filters))


@pytest.mark.parametrize("as_job", [False, True], ids=["at once", "as a job"])
def test_the_server_computes_what_the_engine_would(life, as_job, monkeypatch):
    compute = session.Session.compute
    monkeypatch.setattr(
        session.Session,
        "compute",
        lambda self, path, query, file: compute(self, path, query | {"wait": not as_job}, file),
    )
    for start in (read_pattern(GLIDER).shifted(-7, 3), read_pattern(f"x = 3, y = 3, rule = B3/S23:T8,8\n{GLIDER}")):
        assert life.evolve(start, 50) == evolve(start, 50)
    assert life.identify(GOSPER_GUN) == identify(read_pattern(GOSPER_GUN))
    assert life.render(GLIDER, width=64).startswith(b"\x89PNG")
    assert b">Generation 4<" in life.render(GLIDER, "svg", theme="light", grid_lines=False, until=4)
    with pytest.raises(ApiError) as refusal:
        life.identify("x = 1, y = 1, rule = Nonesuch\no!")
    assert refusal.value.code == "unsupported_rule"


def test_a_challenge_is_made_attempted_and_checked(life, other):
    made = life.create_challenge("Rest", {"type": "is", "kind": "still life"}, start="2o!", area=(0, 0, 4, 4))
    assert made.slug in [challenge.slug for challenge in life.challenges()]
    assert not other.check(made.slug, [(3, 3)]).solved
    room = other.attempt(made.url)
    room.stamp(BLOCK)
    assert room.check().solved
    assert other.challenge(made.slug).solved
    assert [(row.name, row.room, row.tries) for row in life.attempts(made.slug)] == [("Ben", room.slug, 2)]


def test_two_scripts_play_a_match(life, other):
    room = life.create_match(seed=1)
    theirs = other.room(room.url)
    assert theirs.join_match().state == "playing"
    assert [score.population for score in room.scores()][:1] == [40]
    room.turn()
    assert next(theirs.turns()).round == 1
    theirs.resign()
    assert list(room.turns()) == []
    assert room.match().winner == life.me().id


def test_a_search_is_waited_for_and_gives_the_engines_census(life):
    soups = Soups.parse(seed="client")
    found = life.search(life.start_search(20, seed="client", visibility="private").url, wait=True)
    expected = search(soups, range(20))["census"]
    assert [(entry.apgcode, entry.count) for entry in found.census] == [(e["apgcode"], e["count"]) for e in expected]
    assert life.soup(found.id, 3).same_cells(soups.soup(3), anywhere=True)
    assert life.cancel_search(found.id).state == "done"


def test_a_script_can_wait_until_its_patterns_are_analysed(life):
    saved = life.save(GLIDER)
    eventually(lambda: life.awaiting_analysis(mine=True) == 0)
    assert list(life.patterns(mine=True, kind="spaceship")) == [life.pattern(saved)]
    with pytest.raises(ApiError, match="filtered by knd"):
        life.awaiting_analysis(knd="gun")


def test_an_empty_file_to_find_is_said_to_be_missing(life):
    with pytest.raises(ApiError, match="Send a pattern file"):
        next(life.find(""))


def test_a_pictures_kind_is_not_taken_for_a_format_in_silence(life):
    with pytest.raises(ApiError, match="Give kind=svg"):
        life.render(GLIDER, format="svg")
    assert life.render(GLIDER, width=64, format="png").startswith(b"\x89PNG")
