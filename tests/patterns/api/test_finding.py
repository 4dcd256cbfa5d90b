import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from engine import evolve, read_pattern, write_pattern
from patterns.api import library
from patterns.filters import ORDERINGS
from patterns.models import SavedPattern
from patterns.presets import load_presets
from tests.support.library import BLINKER, BLOCK, GLIDER_TURNED_AND_LATER
from tests.support.samples import GOSPER_GUN


def names(answer):
    assert answer.status_code == 200, answer.json()
    return [row["name"] for row in answer.json()["results"]]


def fill(owner, count):
    facts = {"rule": "B3/S23", "width": 3, "height": 3, "visibility": "public", "owner": owner}
    SavedPattern.objects.bulk_create(
        SavedPattern(name=f"P{n % 4}", population=n % 3, like_count=n % 2, **facts) for n in range(count)
    )


def walk(client, address, direction):
    pages = []
    while address:
        pages.append(client.get(address).json())
        address = pages[-1][direction]
    return pages


def slugs(pages):
    return [row["slug"] for page in pages for row in page["results"]]


def test_search_and_filters(ada, bob, visitor, shelve):
    shelve(ada, name="Glider", discoverer="Richard K. Guy", tags=["tiny ship"])
    shelve(ada, GOSPER_GUN, name="Gun", description="Fires a glider, 100% of the time.")
    shelve(bob, BLINKER, name="Clignotant élégant", tags=["tiny"])
    shelve(bob, f"x = 2, y = 2, rule = B36/S23\n{BLOCK}", name="Блок")
    expected = {
        "": ["Блок", "Clignotant élégant", "Gun", "Glider"],
        "q=GLID": ["Gun", "Glider"],
        "q=glider": ["Glider", "Gun"],
        "q=Gliders": ["Glider", "Gun"],
        "q=glider&ordering=-created": ["Gun", "Glider"],
        "q=glider+fires": ["Gun"],
        "q=guy": ["Glider"],
        "q=xq4_153": ["Glider"],
        "q=elegant": ["Clignotant élégant"],
        "q=бЛо": ["Блок"],
        "q=%25": [],
        "tag=Tiny": ["Clignotant élégant"],
        "tag=tiny&tag=tiny+ship": [],
        "owner=ada": ["Gun", "Glider"],
        "owner=ADA": ["Gun", "Glider"],
        "owner=nobody": [],
        "rule=HighLife": ["Блок"],
        "rule=23/36": ["Блок"],
        "kind=still+life": ["Блок"],
        "period=30": ["Gun"],
        "apgcode=xq4_153": ["Glider"],
        "size=small": ["Gun"],
        "min_population=4&max_population=5&ordering=-population": ["Glider", "Блок"],
        "kind=gun&owner=bob": [],
        "mine=true": [],
    }
    assert {query: names(visitor.get(f"patterns/?{query}")) for query in expected} == expected
    assert names(ada.get("patterns/?mine=true")) == ["Gun", "Glider"]


@pytest.fixture
def classics(db):
    load_presets()
    return {row["name"]: row for row in SavedPattern.objects.values("name", "kind", "period", "speed", "category")}


@pytest.mark.parametrize(
    ("plural", "singular"),
    [
        ("guns", "gun"),
        ("Oscillators", "oscillator"),
        ("gliders", "glider"),
        ("still lifes", "still life"),
        ("loaves", "loaf"),
        ("galaxies", "galaxy"),
        ("methuselahs", "methuselah"),
    ],
)
def test_a_plural_finds_what_its_singular_does(classics, visitor, plural, singular):
    found = [set(names(visitor.get("patterns/", {"q": query}))) for query in (plural, singular)]
    assert found[0] == found[1] != set()


@pytest.mark.parametrize(
    ("queries", "is_meant"),
    [
        (["q=p30", "q=P30", "q=period 30", "q=period-30", "q=Period: 30"], lambda row: row["period"] == 30),
        (["q=p3", "q=period 3"], lambda row: row["period"] == 3),
        (["q=period 2", "max_period=2&min_period=2"], lambda row: row["period"] == 2),
        (["q=p46 guns", "q=gun, period 46"], lambda row: row["name"] == "New gun 1"),
        (["q=c/4", "q=c/4 diagonal", "q=c/4d", "speed=c/4", "speed=2c/8"], lambda row: row["speed"] == "c/4 diagonal"),
        (["q=2c/7", "q=2C / 7 orthogonally spaceships"], lambda row: row["name"] == "Weekender"),
        (["speed=c/2&kind=puffer"], lambda row: (row["kind"], row["speed"][:4]) == ("puffer", "c/2 ")),
        (["min_period=20"], lambda row: (row["period"] or 0) >= 20),
        (["min_period=5&max_period=8"], lambda row: 5 <= (row["period"] or 0) <= 8),
        (["tag=classic&tag=methuselah", "tag=methuselah&tag=classic"], lambda row: row["category"] == "Methuselahs"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_periods_speeds_and_tags_find_just_those_that_have_them(classics, visitor, queries, is_meant):
    expected = {name for name, row in classics.items() if is_meant(row)}
    assert expected
    for query in queries:
        assert set(names(visitor.get(f"patterns/?{query}"))) == expected, query


def test_a_figure_also_finds_what_is_named_for_it(ada, visitor, shelve):
    for name in ("p46 gun", "Period 46 gun", "c/4 breeder", "p460 gun", "Period 2, 46 cells", "4 c"):
        shelve(ada, BLOCK, name=name)
    expected = {"p46": ["p46 gun"], "period 46": ["Period 46 gun"], "c/4": ["c/4 breeder"], "c/0": [], "0c/4": []}
    assert {query: names(visitor.get("patterns/", {"q": query})) for query in expected} == expected


@pytest.mark.parametrize(
    "query",
    ["kind=blob", "period=two", f"period={10**30}", "rule=B9", "ordering=x", "q=%00", "speed=fast", "tag=%00"],
)
def test_a_bad_filter_is_refused_by_name(visitor, query):
    answer = visitor.get(f"patterns/?{query}")
    assert answer.status_code == 400
    assert answer.json()["detail"].startswith(query.partition("=")[0])


def test_search_by_a_file_finds_any_phase(runner, ada, visitor, shelve):
    shelve(ada, name="Glider")
    shelve(ada, BLINKER, name="Blinker")
    assert names(visitor.send("patterns/search/", GLIDER_TURNED_AND_LATER)) == ["Glider"]
    assert visitor.send("patterns/search/", "hello").json()["code"] == "unreadable_pattern"


def test_a_gun_is_found_in_another_phase(runner, ada, visitor, shelve):
    gun = shelve(ada, GOSPER_GUN, name="Gun")
    later = write_pattern(evolve(read_pattern(GOSPER_GUN), 7).oriented(5))
    assert names(visitor.send("patterns/search/", later)) == ["Gun"]
    assert names(visitor.send("patterns/search/", GOSPER_GUN.replace("!", "9$2o$2o!"))) == []  # with a block beside it
    assert names(visitor.get(f"patterns/{shelve(ada, later, name='Later').slug}/duplicates/")) == ["Gun"]
    assert names(visitor.get(f"patterns/{gun.slug}/duplicates/")) == ["Later"]


def later(slug, generations):
    return write_pattern(evolve(SavedPattern.objects.get(slug=slug).read(), generations).oriented(3))


@pytest.mark.parametrize(
    ("slug", "generations"),
    [
        *(("puffer-2", generations) for generations in (1, 5)),
        *(("gosper-glider-gun", generations) for generations in (31, 45, 1000)),
        ("space-rake", 777),
        *((slug, 1) for slug in ("acorn", "r-pentomino", "bunnies")),
        ("diehard", 60),
        ("rabbits", 0),
    ],
)
def test_a_classic_is_found_later_in_its_life_and_comes_first(runner, classics, visitor, slug, generations):
    found = [row["slug"] for row in visitor.send("patterns/search/", later(slug, generations)).json()["results"]]
    assert found == [slug] or set(found) == {"rabbits", "bunnies"}  # which have one future
    assert generations or found[0] == slug


def test_a_search_that_was_hurried_and_found_nothing_takes_longer(runner, classics, visitor, monkeypatch):
    monkeypatch.setattr(library, "SEARCH_SECONDS", (1e-6, 30))
    assert names(visitor.send("patterns/search/", later("puffer-1", 500))) == ["Puffer 1"]


def test_what_a_methuselah_leaves_does_not_find_it(runner, classics, visitor):
    assert names(visitor.send("patterns/search/", BLOCK)) == ["Block"]


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_exact_names_lead_through_the_pages_in_both_directions(ada, shelve, size):
    for name in ("Block", "Blocks, two", "block!", "Big block", "BLOCK", "Blocker"):
        shelve(ada, BLOCK, name=name)
    forwards = walk(ada, f"patterns/?q=block&page_size={size}", "next")
    expected = ["BLOCK", "block!", "Block", "Blocker", "Big block", "Blocks, two"]
    assert [row["name"] for page in forwards for row in page["results"]] == expected
    assert slugs(reversed(walk(ada, forwards[-1]["previous"], "previous"))) == slugs(forwards[:-1])


@pytest.mark.parametrize(
    ("address", "ignored"),
    [
        ("patterns/?q=a&tag=a&tag=b&page_size=3&ordering=name&mine=true&format=json&min_period=2", None),
        ("patterns/?minperiod=20&kind=gun&colour=", ["minperiod", "colour"]),
        ("patterns/?kind=gun&kind=puffer", ["kind=gun"]),
        ("rooms/?mine=true&kind=gun", ["kind"]),
        ("me/?name=x", ["name"]),
    ],
)
def test_an_answer_names_the_parameters_that_had_no_effect(ada, address, ignored):
    answer = ada.get(address)
    assert (answer.status_code, answer.json().get("ignored")) == (200, ignored)


@pytest.mark.parametrize("ordering", ORDERINGS)
def test_pages_hold_each_pattern_once_in_both_directions_despite_ties(ada, ordering):
    fill(ada.user, 23)
    whole = slugs(walk(ada, f"patterns/?ordering={ordering}", "next"))
    forwards = walk(ada, f"patterns/?ordering={ordering}&page_size=5", "next")
    assert len(set(whole)) == 23
    assert slugs(forwards) == whole
    assert slugs(reversed(walk(ada, forwards[-1]["previous"], "previous"))) == whole[:20]


def test_pages_stay_put_while_patterns_come_and_go(ada):
    fill(ada.user, 12)
    whole = slugs(walk(ada, "patterns/?ordering=-likes", "next"))
    first = ada.get("patterns/?ordering=-likes&page_size=8").json()
    SavedPattern.objects.filter(slug__in=whole[5:8]).delete()
    fill(ada.user, 6)
    assert slugs(walk(ada, first["next"], "next")) == whole[8:]
    assert ada.get(first["next"].replace("-likes", "name")).json()["code"] == "invalid_cursor"


def test_the_number_of_queries_does_not_grow_with_the_page(ada, person):
    for number in range(20):
        fill(person(f"owner{number}").user, 3)

    def queries(size):
        with CaptureQueriesContext(connection) as captured:
            assert len(names(ada.get("patterns/", {"page_size": size}))) == size
        return len(captured)

    assert queries(1) == queries(60)
