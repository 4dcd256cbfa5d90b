from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from lifeserver.accounts.models import User
from lifeserver.expiry import expire
from patterns.collections.services import create_collection
from patterns.services import update_pattern
from tests.support.people import MARKUP, PASSWORD, account_client, guest_client, saved


def collect(client, *patterns, name="Lesson", **fields):
    items = [{"slug": pattern.slug, "note": f"On {pattern.name}"} for pattern in patterns]
    return create_collection(client.person, name=name, patterns=items, **fields)


def test_neither_a_page_nor_a_cover_shows_what_is_not_for_a_visitor(db, client):
    ada, bob = account_client("ada"), account_client("bob")
    theirs, closed = saved("Secret 1", bob, visibility="unlisted"), saved("Secret 2", bob)
    withheld, shown = [saved("Secret 3", ada, visibility="private"), theirs, closed], saved("Shown", bob)
    address = collect(ada, *withheld, shown, visibility="public").get_absolute_url()
    update_pattern(closed, visibility="private")
    for page in (client.get(address).text, client.get("/collections").text):
        assert shown.slug in page
        assert not any(text in page for text in ("Secret", *(pattern.slug for pattern in withheld)))
    own = ada.get(address).text
    assert (own.count("Others do not see it"), "On Secret 2" in own, closed.slug in own) == (2, True, False)


def test_what_people_write_stays_text_but_for_its_addresses(db):
    ada = account_client("ada")
    pattern = saved(MARKUP, ada, description=f"{MARKUP} https://example.org/a")
    made = collect(ada, pattern, name=MARKUP, description=f"{MARKUP} https://example.org/a")
    for path in (made.get_absolute_url(), pattern.get_absolute_url()):
        assert '<a href="https://example.org/a"' in ada.get(path).text
    for path in (made.get_absolute_url(), pattern.get_absolute_url(), "/collections/mine"):
        assert "<script>alert" not in ada.get(path).text


def test_a_collection_keeps_its_guest_from_expiring_and_follows_them_into_an_account(db):
    guest, ada = guest_client(), account_client("ada")
    collect(guest, saved("Glider"), name="As a guest")
    User.objects.update(date_joined=timezone.now() - timedelta(days=400))
    expire()
    guest.post("/accounts/login/", {"login": "ada", "password": PASSWORD})
    assert [(each.name, each.count) for each in ada.get("/collections/mine").context["collections"]] == [
        ("As a guest", 1)
    ]


def test_the_number_of_queries_does_not_grow_with_collections(db):
    ada = account_client("ada")
    patterns = [saved("x", ada) for _ in range(6)]

    def queries(count):
        address = collect(ada, *patterns[:count], visibility="public").get_absolute_url()
        with CaptureQueriesContext(connection) as captured:
            for path in (address, "/collections", "/collections/mine", patterns[0].get_absolute_url()):
                assert ada.get(path).status_code == 200
        return len(captured)

    assert queries(1) == queries(6)
