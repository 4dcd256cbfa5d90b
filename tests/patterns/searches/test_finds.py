"""What one search or a whole rule has found, and the pages that show it."""

from engine import identify, read_pattern
from engine.soups import merge
from tests.support.library import BLINKER, BLOCK
from tests.support.people import MARKUP
from tests.support.samples import GLIDER
from tests.support.searching import census_of, run_all, started


def finds(client, path, **query):
    return client.get(path, query).json()["results"]


def counts(entries):
    return {entry["apgcode"]: entry["count"] for entry in entries}


def test_finds_come_by_kind_and_rarity_with_their_cells(ada):
    path, census = f"searches/{run_all(started(ada.user, 100)).slug}/finds/", census_of(range(100))["census"]
    everything = finds(ada, path)
    assert counts(everything) == counts(census)
    assert [find["count"] for find in everything] == [entry["count"] for entry in census]
    for find in everything:
        identity = identify(read_pattern(find["rle"]))
        assert (identity.apgcode, identity.kind, identity.period) == (find["apgcode"], find["kind"], find["period"])
    for kind in ("still life", "oscillator", "spaceship"):
        assert finds(ada, path, kind=kind) == [find for find in everything if find["kind"] == kind] != []
    assert finds(ada, path, ordering="count")[-1] == everything[0]
    assert finds(ada, path, rare=True) == [find for find in everything if find["count"] == 1] != []
    assert finds(ada, path, page=2, page_size=3) == everything[3:6]


def test_a_rule_adds_up_its_public_searches_and_counts_no_soup_twice(ada, visitor):
    for soups, fields in [
        (20, {}),
        (100, {}),  # which begins with those 20
        (10, {"seed": "another"}),
        (10, {"symmetry": "D8_1"}),
        (10, {"seed": "secret", "visibility": "unlisted"}),
        (10, {"rule": "B38/S238"}),
    ]:
        run_all(started(ada.user, soups, **fields))
    symmetric = census_of(range(10), symmetry="D8_1")
    expected = merge([census_of(range(100)), census_of(range(10), seed="another"), symmetric])
    found = finds(ada, "searches/finds/", rule="Life")
    assert counts(found) == counts(expected["census"])
    assert counts(finds(ada, "searches/finds/", symmetry="d8_1")) == counts(symmetric["census"])
    rarest = found[-1]
    soup = read_pattern(visitor.get(f"searches/{rarest['search']['id']}/soups/{rarest['samples'][0]}/").json()["rle"])
    assert rarest["apgcode"] in counts(identify(soup, seconds=60).census)

    page = visitor.get("/explore?rule=23/3")
    assert (page.context["tally"].soups, page.context["objects"]) == (120, len(expected["census"]))
    generations = [[each["generations"] for each in census["longest"]] for census in (page.context["data"], expected)]
    assert generations[0] == generations[1]
    assert "secret" not in page.text


def test_a_find_is_new_until_the_public_gallery_has_it_under_that_rule(ada, bob, shelve):
    run_all(started(ada.user, 20))
    glider, own_block = shelve(bob, GLIDER), shelve(ada, BLOCK, "unlisted")
    shelve(bob, BLOCK, "private")
    shelve(bob, f"x = 3, y = 1, rule = B36/S23\n{BLINKER}")
    places = {find["name"]: (find["in_gallery"], find["pattern"]) for find in finds(ada, "searches/finds/")}
    expected = {"glider": (True, glider.slug), "block": (False, own_block.slug), "blinker": (False, None)}
    assert expected.items() <= places.items()
    assert places.keys() - {find["name"] for find in finds(ada, "searches/finds/", new=True)} == {"glider"}
    assert ada.get("/explore").context["new_objects"] == len(places) - 1


def test_what_people_typed_stays_text(ada, visitor):
    search = run_all(started(ada.user, 1, seed=MARKUP))
    pages = [visitor.get(search.get_absolute_url()), visitor.get("/explore"), visitor.get("/explore", {"rule": MARKUP})]
    assert [page.status_code for page in pages] == [200, 200, 400]
    assert not any("<script>alert" in page.text for page in pages)


def test_only_a_rule_that_can_be_searched_is_offered(ada, visitor, shelve):
    life, brain = shelve(ada), shelve(ada, "x = 2, y = 1, rule = /2/3\n2A!")
    offers = {
        life.get_absolute_url(): True,
        brain.get_absolute_url(): False,
        "/gallery?rule=Life": True,
        "/gallery?rule=WireWorld": False,
        "/gallery?rule=nonsense": False,
        "/gallery": False,
    }
    assert {path: 'data-explore="B3/S23"' in visitor.get(path).text for path in offers} == offers
    assert "has 3 states" in visitor.get("/explore?rule=/2/3").text
