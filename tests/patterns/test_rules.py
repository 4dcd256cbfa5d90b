"""Marks, rule tables, long rules and grids in the library and the computing routes."""

import gzip
import json
from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from engine import Rule, evolve, read_pattern
from engine.evolution import definition_on, new_universe
from engine.rule.tables import family
from engine.space import Space, rule_and_space
from patterns.models import SavedPattern
from tests.support.corpus import RULES_CORPUS
from tests.support.services import eventually

MARKED = "x = 6, y = 3, rule = LifeHistory\n.A3.D$2.A$3A2.B!"
LONG_RULE = "R40,C0,S2-3,B3,N@" + ("f" + "0" * 9) * 164


def with_table(transitions, name="Drift", neighbourhood="vonNeumann", states=3):
    table = f"n_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:none\n{transitions}"
    return f"x = 1, y = 1, rule = {name}\nB!\n@RULE {name}\n@TABLE\n{table}\n@COLORS\n2 255 0 0\n"


DOWN, RIGHT = (with_table(f"0,{around},2\n2,0,0,0,0,0") for around in ("2,0,0,0", "0,0,0,2"))


def analysed(client, source, query=""):
    answer = client.send(f"patterns/?visibility=public{query}", source)
    assert answer.status_code == 201, answer.json()
    return eventually(lambda: (got := client.get(f"patterns/{answer.json()['slug']}/").json())["kind"] and got, 90)


def slugs(answer):
    return [row["slug"] for row in answer.json()["results"]]


@pytest.fixture
def never_compiled(monkeypatch):
    """Jobs have processes of their own, so this holds only the web process to it."""
    family._compiled.cache_clear()
    monkeypatch.setattr(family, "compile_table", lambda table: pytest.fail("A web process compiled a table."))


@pytest.mark.parametrize(("query", "rule", "population"), [("", "B3/S23", 5), ("&states=all", "LifeHistory", 7)])
@pytest.mark.parametrize("packed", [str, lambda text: gzip.compress(text.encode())], ids=["plain", "gzipped"])
def test_marks_are_kept_only_when_asked_for(runner, ada, query, rule, population, packed):
    source = packed(MARKED)
    read = ada.send(f"evolve/?generations=0{query}", source).json()
    assert (read["rule"], read["population"], bool(read["notices"])) == (rule, population, not query)
    saved = analysed(ada, source, query)
    assert (saved["rule"], saved["population"], saved["speed"]) == (rule, population, "c/4 diagonal")
    assert read_pattern(ada.get(f"/p/{saved['slug']}.rle").content, all_states=True).population == population
    assert slugs(ada.send(f"patterns/search/?{query}", source)) == [saved["slug"]]
    walled = packed("x = 5, y = 2, rule = LifeHistory\n2A2.F$2A!")  # which cannot be read as Life
    assert ada.send(f"patterns/search/?{query}", walled).status_code == (200 if query else 400)
    assert SavedPattern.objects.get().all_states == bool(query)


def test_jobs_keep_marks_too(runner, visitor):
    def result(route):
        job = visitor.send(f"{route}&wait=false", MARKED).json()
        return eventually(lambda: visitor.get(f"jobs/{job['id']}/").json()["result"], 90)

    assert result("evolve/?generations=1&states=all")["rule"] == "LifeHistory"
    assert result("identify/?states=all")["rule"] == "LifeHistory"
    marked, plain = (visitor.get(result(f"render/?width=64{query}")["url"]).content for query in ("&states=all", ""))
    assert marked != plain
    assert visitor.send("evolve/?states=some", MARKED).json()["code"] == "invalid"


def test_a_table_travels_with_its_pattern_and_meets_no_other_of_its_name(runner, ada, bob, never_compiled, monkeypatch):
    down, right = analysed(ada, DOWN), analysed(bob, RIGHT)
    assert (down["rule"], right["rule"], down["kind"], down["speed"]) == ("Drift", "Drift", "spaceship", "c orthogonal")
    for saved, source in ((down, DOWN), (right, RIGHT)):
        slug, rule = saved["slug"], read_pattern(source).rule
        assert slugs(ada.get("patterns/", {"rule": saved["rule_key"]})) == [slug]
        assert slugs(ada.get("patterns/", {"rule": SavedPattern.objects.get(slug=slug).rule_filter})) == [slug]
        assert slugs(ada.send("patterns/search/", source)) == [slug]
        assert not slugs(ada.get(f"patterns/{slug}/duplicates/"))
        files = [saved["rle"], *(ada.get(f"/p/{slug}.{extension}").content for extension in ("rle", "mc"))]
        assert [read_pattern(file).rule for file in files] == [rule] * 3
        assert bob.post(f"patterns/{slug}/fork/").json()["definition"] == saved["definition"]
    assert "rule_key" in ada.get("patterns/?rule=Drift").json()["detail"]
    read = ada.send("evolve/", DOWN).json()
    monkeypatch.undo()
    assert down["definition"] == read["definition"] == read_pattern(DOWN).rule.definition() != right["definition"]


def test_a_table_that_is_missing_malformed_or_too_large_is_refused_with_the_cause(runner, ada, never_compiled):
    for route in ("patterns/", "evolve/", "identify/", "render/", "patterns/search/"):
        missing = ada.send(route, "x = 1, y = 1, rule = Drift\nB!").json()
        assert (missing["code"], missing["missing_rule"]) == ("unsupported_rule", "Drift")
    malformed = ada.send("patterns/", with_table("0,2,0,0,2")).json()
    assert (malformed["code"], malformed["line"]) == ("unsupported_rule", 8)
    # Each line pairs a corner with a side, so the tree has to remember the states of all four corners.
    variables = "\n".join(f"var {name}={{{','.join(map(str, range(100)))}}}" for name in "abcdefgh")
    pairs = ["0,a,a,c,d,e,f,g,h,1", "0,a,b,c,c,e,f,g,h,2", "0,a,b,c,d,e,e,g,h,3", "0,a,b,c,d,e,f,g,g,4"]
    vast = ada.send("patterns/", with_table("\n".join([variables, *pairs]), neighbourhood="Moore", states=100))
    assert (vast.status_code, vast.json()["detail"].startswith("This rule table")) == (400, True)
    assert not SavedPattern.objects.exists()


@pytest.mark.parametrize(
    "source", [with_table("", name="N" * 255), f"x = 1, y = 1, rule = {LONG_RULE}\no!"], ids=["name", "spelling"]
)
def test_the_longest_rules_are_saved_whole_and_found(runner, ada, source):
    rule, saved = read_pattern(source).rule, ada.send("patterns/", source).json()
    assert (saved["rule"], len(saved["rule"]) > 200, saved["definition"]) == (str(rule), True, rule.definition())
    assert slugs(ada.get("patterns/", {"rule": rule.text})) == [saved["slug"]]


@pytest.mark.skipif(not RULES_CORPUS.is_dir(), reason="the corpus is not at ../shared/rules-corpus")
@pytest.mark.parametrize(
    "kind", ["generations", "larger-than-life", "history", "super", "table", "map", "neighbourhood", "grid"]
)
def test_a_real_file_of_each_family_is_saved_analysed_drawn_and_given_back(runner, ada, kind):
    entries = [entry for entry in json.loads((RULES_CORPUS / "expected.json").read_bytes()) if entry["family"] == kind]
    entry = min(entries, key=lambda entry: (not entry["at"]["100"]["cells"], entry["at"]["100"]["cells"]))
    names = filter(None, (entry["file"], entry.get("rule_file")))
    source = b"\n".join((RULES_CORPUS / "files" / name).read_bytes() for name in names)
    pattern, saved = read_pattern(source, all_states=True), analysed(ada, source, "&states=all")
    assert (saved["population"], saved["definition"]["states"]) == (entry["at"]["0"]["cells"], pattern.rule.states)
    assert saved["identity"]["fingerprint"]
    if repeat := saved["identity"]["on_grid"]:
        first = evolve(pattern, repeat["generation"])
        assert evolve(first, repeat["period"]) == replace(first, generation=first.generation + repeat["period"])
    for text in (saved["rle"], ada.get(f"/p/{saved['slug']}.rle").content):
        again = read_pattern(text, all_states=True)
        assert (again.rule, again.grid, again.body) == (pattern.rule, pattern.grid, pattern.joined().body)
    assert len(Image.open(BytesIO(ada.get(saved["thumbnail"]).content)).getcolors()) > 2
    graph = ada.get(f"patterns/{saved['slug']}/population/").json()
    assert graph["populations"][1] == evolve(pattern, graph["step"]).population
    assert ada.get(saved["url"]).status_code == 200


def test_a_klein_bottle_keeps_its_released_name_beside_its_space(runner, ada):
    source = "x = 3, y = 3, rule = B3/S23:K20*+1,10\nbo$2bo$3o!"
    for answer in (ada.send("evolve/", source).json(), ada.send("patterns/", source).json()):
        assert (answer["grid"]["topology"], answer["space"]) == ("Klein bottle", Space.parse("K20*+1,10").as_json())


@pytest.mark.parametrize("rule", ["B3/S23", "B01/S2", "AntiLife", "R2,C0,S2-3,B0-3,NM"])
@pytest.mark.parametrize("suffix", ["", ":T8,8", ":T0,8"])
def test_the_definition_is_that_of_a_real_board(rule, suffix):
    rule, space = rule_and_space(rule + suffix)
    assert definition_on(rule, space or Space()) == new_universe(rule, space or Space()).definition()


def test_under_a_blinking_background_a_result_can_be_run_on(runner, ada):
    source = "x = 3, y = 3, rule = B01/S2\nbo$2bo$3o!"
    odd = ada.send("evolve/?generations=1", source).json()
    assert (odd["definition"]["kernel"], odd["definition"] != Rule.parse("B01/S2").definition()) == (
        "alternating",
        True,
    )
    assert (
        ada.send("evolve/?generations=1", odd["rle"]).json()["rle"]
        == ada.send("evolve/?generations=2", source).json()["rle"]
    )
