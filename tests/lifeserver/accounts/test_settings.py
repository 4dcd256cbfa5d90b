import io
import json
import zipfile

import pytest
from django.test import Client

from lifeserver.accounts.models import User
from lifeserver.accounts.views import MAX_TOKENS
from patterns.models import SavedPattern
from patterns.services import fork_pattern
from rooms.models import Room
from tests.support.people import MARKUP, PASSWORD, account_client, cards, guest_client, saved
from tests.support.samples import GLIDER

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada():
    return account_client("ada")


def new_token(client, name="script"):
    return client.post("/accounts/tokens/", {"name": name}).context["new_token"]


def holder_of(token):
    return Client(headers={"Authorization": f"Bearer {token}"}).get("/api/v1/me/").json().get("name")


@pytest.mark.parametrize("name", ["settings", "tokens", "export", "delete", "password"])
def test_a_guest_is_sent_to_log_in(name):
    assert guest_client().get(f"/accounts/{name}/").url.startswith("/accounts/login/")


def test_a_token_is_shown_once_and_works_until_its_owner_revokes_it(ada):
    token = new_token(ada, MARKUP)
    page = ada.get("/accounts/settings/")
    assert token not in page.text
    assert MARKUP not in page.text
    revoke = f"/accounts/tokens/{page.context['tokens'][0].token_key}/revoke/"

    assert account_client("bob").post(revoke).status_code == 404
    assert holder_of(token) == "ada"
    ada.post(revoke)
    assert holder_of(token) is None


def test_a_token_form_that_is_sent_twice_makes_one_token(ada):
    def form():
        return {"name": "script", "serial": ada.get("/accounts/settings/").context["token_form"]["serial"].value()}

    first = form()
    assert ada.post("/accounts/tokens/", first).context["new_token"]
    assert "made already" in ada.post("/accounts/tokens/", first, follow=True).text
    assert ada.person.auth_token_set.count() == 1
    assert ada.post("/accounts/tokens/", form()).context["new_token"]


def test_a_wrong_password_is_called_that(ada, client):
    new = dict.fromkeys(("password1", "password2"), "spaceships go farther")
    assert "not your current password" in ada.post("/accounts/password/", {"oldpassword": "guess", **new}).text
    assert "Wrong username or password" in client.post("/accounts/login/", {"login": "ada", "password": "x"}).text


def test_tokens_are_limited_in_number(ada):
    for _ in range(MAX_TOKENS):
        new_token(ada)
    assert "Revoke one first" in ada.post("/accounts/tokens/", {"name": "one more"}).text
    assert ada.person.auth_token_set.count() == MAX_TOKENS


@pytest.mark.parametrize(
    ("typed", "shown"), [(" Ada \r\n L. ", "Ada L."), ("A\0da\u202e", "A da"), (MARKUP, MARKUP), ("", "ada")]
)
def test_a_name_is_kept_as_one_line_of_text(ada, typed, shown):
    page = ada.post("/accounts/settings/", {"display_name": typed}, follow=True)
    assert MARKUP not in page.text
    assert ada.get("/api/v1/me/").json()["name"] == shown


def test_the_export_holds_ones_own_patterns_as_they_were_uploaded(ada):
    saved("../Secret\n", ada, visibility="private", rle=f"#C mine\r\n{GLIDER}")
    saved("Not hers", account_client("bob"))
    archive = zipfile.ZipFile(io.BytesIO(ada.get("/accounts/export/").getvalue()))
    (entry,) = json.loads(archive.read("patterns.json"))["patterns"]
    assert archive.read(entry["file"]) == f"#C mine\r\n{GLIDER}".encode()
    assert ".." not in entry["file"]


def test_deleting_an_account_takes_its_password(ada):
    assert "not your password" in ada.post("/accounts/delete/", {"password": "guess"}).text
    assert User.objects.count() == 1


def test_deleting_an_account_removes_all_of_it_but_leaves_others_their_forks(ada):
    bob, token = account_client("bob"), new_token(ada)
    fork = fork_pattern(saved("Hers", ada), owner=bob.person)
    ada.post(f"/api/v1/patterns/{fork.slug}/like/")
    assert ada.post("/api/v1/rooms/").status_code == 201

    assert "is deleted" in ada.post("/accounts/delete/", {"password": PASSWORD}, follow=True).text

    assert list(User.objects.all()) == [bob.person]
    assert list(SavedPattern.objects.values_list("slug", "like_count")) == [(fork.slug, 0)]
    assert not Room.objects.exists()
    assert holder_of(token) is None
    assert bob.get(fork.get_absolute_url()).status_code == 200


def test_a_profile_lists_and_counts_only_public_patterns_even_for_its_owner(ada):
    for visibility in ("public", "unlisted", "private"):
        saved(visibility, ada, visibility=visibility)
    saved("hidden", ada, hidden=True)
    for viewer in (ada, Client()):
        page = viewer.get("/u/ada")
        assert cards(page) == ["public"]
        assert "1 public pattern " in page.text


def test_the_case_of_a_username_does_not_count(ada, client):
    assert client.get("/u/ADA").url == "/u/ada"
    assert User.objects.get_by_natural_key("Ada") == ada.person
    twin = User.objects.create_user("Ada")  # as createsuperuser once could
    assert [client.get(f"/u/{name}").context["person"] for name in ("ada", "Ada")] == [ada.person, twin]


def test_guests_and_strangers_have_no_profile(client):
    for username in (guest_client().person.username, "nobody", "a%00"):
        assert client.get(f"/u/{username}").status_code == 404
