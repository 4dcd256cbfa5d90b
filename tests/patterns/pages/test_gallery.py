import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from patterns.pages.gallery import CARDS_A_PAGE
from patterns.presets import all_presets, load_presets
from tests.support.people import MARKUP, account_client, cards, guest_client, saved

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("", ["Line", "Blinker", "Glider"]),
        ("q=&period=&rule=&size=&tag=", ["Line", "Blinker", "Glider"]),
        ("ordering=-likes", ["Blinker", "Glider", "Line"]),
        ("q=gli", ["Glider"]),
        ("kind=oscillator", ["Blinker"]),
        ("period=4", ["Glider"]),
        ("rule=23/36", ["Line"]),
        ("size=small", ["Line"]),
        ("tag=tiny+things", ["Blinker"]),
        ("kind=oscillator&period=4", []),
    ],
)
def test_the_gallery_searches_filters_and_sorts(client, query, names):
    saved("Glider", kind="spaceship", period=4, like_count=1)
    saved("Blinker", rle="3o!", kind="oscillator", period=2, like_count=5, tags=["tiny things"])
    saved("Line", rle="x = 30, y = 1, rule = B36/S23\n30o!")
    assert cards(client.get(f"/gallery?{query}")) == names


@pytest.mark.parametrize(
    "query", [{"period": "two"}, {"rule": MARKUP}, {"q": "a\0"}, {"kind": MARKUP}, {"period": 2**70}]
)
def test_a_filter_that_makes_no_sense_is_explained(client, query):
    saved("Glider")
    page = client.get("/gallery", query)
    assert cards(page) == []
    assert '<p role="alert">' in page.text
    assert MARKUP not in page.text


def test_each_shelf_shows_only_what_the_person_may_find(client):
    ada, guest = account_client("ada"), guest_client()
    patterns = [saved(visibility, ada, visibility=visibility) for visibility in ("public", "unlisted", "private")]
    patterns.append(saved("hidden", ada, hidden=True))
    for pattern in patterns:
        pattern.likes.create(person=guest.person)
    matches = {"slug": ["a\0", *(pattern.slug for pattern in patterns)]}

    assert cards(ada.get("/gallery")) == cards(client.get("/gallery/matches", matches)) == ["public"]
    assert cards(ada.get("/gallery/mine")) == ["hidden", "private", "unlisted", "public"]
    assert cards(guest.get("/gallery/liked")) == ["unlisted", "public"]
    assert cards(client.get("/gallery?visibility=private")) == []


def test_every_preset_can_be_shown_as_a_match_in_the_order_given(client):
    load_presets()
    presets = all_presets()
    for start in range(0, len(presets), CARDS_A_PAGE):
        some = presets[start : start + CARDS_A_PAGE][::-1]
        assert cards(client.get("/gallery/matches", {"slug": [each.slug for each in some]})) == [e.name for e in some]


def test_each_filter_in_force_is_shown_and_can_be_cleared_alone(client):
    page = client.get("/gallery?q=x&category=Guns&tag=a&tag=b&rule=&owner=ada")
    assert [(choice.label, choice.value, choice.without) for choice in page.context["choices"]] == [
        ("Tag", "a", "q=x&category=Guns&tag=b&rule=&owner=ada"),
        ("Tag", "b", "q=x&category=Guns&tag=a&rule=&owner=ada"),
        ("Owner", "ada", "q=x&category=Guns&tag=a&tag=b&rule="),
        ("Category", "Guns", "q=x&tag=a&tag=b&rule=&owner=ada"),
    ]


def test_a_stranger_owns_and_likes_nothing_not_even_ownerless_patterns(client):
    saved("Imported")
    assert cards(client.get("/gallery/mine")) == cards(client.get("/gallery/liked")) == []


def test_paging_keeps_the_filter_and_shows_each_pattern_once(client):
    names = [f"Ship {number}" for number in range(CARDS_A_PAGE + 2)]
    for name in ["Other", *names]:
        saved(name)
    first = client.get("/gallery?q=ship")
    saved("Ship that came late")
    second = client.get(first.context["next"])
    assert cards(first) + cards(second) == names[::-1]
    assert client.get("/gallery?cursor=stale").status_code == 404


def test_more_cards_take_no_more_queries(client):
    counts = []
    for number in range(3):
        saved("Glider", account_client(f"owner{number}"))
        with CaptureQueriesContext(connection) as queries:
            client.get("/gallery")
        counts.append(len(queries))
    assert counts == [1, 1, 1]
