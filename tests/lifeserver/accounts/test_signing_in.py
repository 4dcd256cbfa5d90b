import re
import runpy

import pytest
from django.core import mail
from django.core.cache import cache
from django.test import Client

import lifeserver.settings
from lifeserver.accounts.models import User
from tests.support.people import MARKUP, PASSWORD, account_client, guest_client, saved

pytestmark = pytest.mark.django_db


def sign_up(client, username="ada", password=PASSWORD, **fields):
    return client.post(
        "/accounts/signup/", {"username": username, "password1": password, "password2": password, **fields}
    )


def log_in(client, username="ada", password=PASSWORD, **fields):
    return client.post("/accounts/login/", {"login": username, "password": password, **fields})


def whoami(client):
    return client.get("/api/v1/me/").json()


@pytest.fixture
def limits_on(settings, monkeypatch):
    monkeypatch.setattr("common.api.throttles.WINDOW_SECONDS", 10**9)  # so that no window ends within a test
    settings.RATE_LIMITS = True
    cache.clear()
    yield
    cache.clear()


def test_signing_up_takes_a_username_and_a_password_and_sends_no_mail(client):
    assert sign_up(client, next="/gallery").url == "/gallery"
    assert whoami(client) | {"id": 0} == {"id": 0, "name": "ada", "is_guest": False}
    assert mail.outbox == []


@pytest.mark.parametrize("username", ["ADA", "..", "a/b", "a b", "a\nb", "a\0b", MARKUP, "a" * 31, ""])
def test_a_taken_or_unusable_username_is_refused_with_a_reason(client, username):
    account_client("ada")
    response = sign_up(client, username)
    assert list(response.context["form"].errors) == ["username"]
    assert MARKUP not in response.text
    assert User.objects.count() == 1


@pytest.mark.parametrize("password", ["short", "password123"])
def test_a_weak_password_is_refused(client, password):
    assert "password1" in sign_up(client, password=password).context["form"].errors


def test_logging_in_ignores_the_case_of_the_username_and_stays_on_this_site(client):
    account_client("Ada")
    assert log_in(client, "aDA", next="https://elsewhere.example/").url == "/"
    assert whoami(client)["name"] == "Ada"


@pytest.mark.parametrize("enter", [sign_up, log_in])
def test_a_guest_keeps_rooms_patterns_and_likes(enter):
    if enter is log_in:
        account_client("ada")
    guest = guest_client()
    room = guest.post("/api/v1/rooms/", {"visibility": "private"}, content_type="application/json").json()["slug"]
    pattern = saved("Mine", guest, visibility="private")
    guest.post(f"/api/v1/patterns/{pattern.slug}/like/")

    assert enter(guest).status_code == 302

    pattern.refresh_from_db()
    assert (pattern.owner.username, pattern.like_count) == ("ada", 1)
    assert guest.get(f"/api/v1/rooms/{room}/").json()["role"] == "owner"
    assert not User.objects.filter(is_guest=True).exists()


def test_a_wrong_password_leaves_the_guest_as_it_was():
    account_client("ada")
    guest = guest_client()
    pattern = saved("Mine", guest, visibility="private")
    assert log_in(guest, password="not it").context["form"].non_field_errors()
    assert whoami(guest)["is_guest"]
    assert guest.get(pattern.get_absolute_url()).status_code == 200


def test_after_logging_out_the_browser_is_nobody():
    client = guest_client()
    sign_up(client)
    client.post("/accounts/logout/")
    assert client.get("/api/v1/me/").status_code == 401


def test_a_suspended_account_cannot_log_in(client):
    User.objects.create_user("ada", password=PASSWORD, is_active=False)
    assert "suspended" in client.get(log_in(client).url).text
    assert client.get("/api/v1/me/").status_code == 401


def test_a_new_password_logs_out_the_other_devices(client):
    laptop = account_client("ada")
    log_in(client)
    change = {"oldpassword": PASSWORD, "password1": "a brand new one", "password2": "a brand new one"}
    assert laptop.post("/accounts/password/", change).url == "/accounts/settings/"
    assert (laptop.get("/api/v1/me/").status_code, client.get("/api/v1/me/").status_code) == (200, 401)


def test_staff_reach_the_admin_through_the_same_login_and_can_set_a_password(client):
    pupil = account_client("pupil").person
    User.objects.create_superuser("ada", password=PASSWORD)
    assert client.get("/admin/", follow=True).request["PATH_INFO"] == "/accounts/login/"
    log_in(client)
    assert client.get(f"/admin/accounts/user/{pupil.pk}/change/").status_code == 200
    new = {"password1": "a brand new one", "password2": "a brand new one", "usable_password": "true"}
    client.post(f"/admin/accounts/user/{pupil.pk}/password/", new)
    assert log_in(Client(), "pupil", "a brand new one").status_code == 302


def test_guessing_a_password_is_stopped_without_locking_out_the_class(client, settings, monkeypatch, limits_on):
    monkeypatch.setenv("LIFESERVER_RATE_LIMITS", "on")
    settings.ACCOUNT_RATE_LIMITS = runpy.run_path(lifeserver.settings.__file__)["ACCOUNT_RATE_LIMITS"]
    account_client("ada"), account_client("bob")
    for guess in range(10):
        log_in(client, password=f"guess {guess}")
    assert "Too many" in log_in(client).text
    assert log_in(client, "bob").status_code == 302


@pytest.mark.parametrize("route", ["guests", "me"])
def test_new_guests_are_limited_by_address_but_those_who_are_here_carry_on(settings, limits_on, route):
    assert min(settings.RATES["guests"]) >= 1000
    settings.RATES = {**settings.RATES, "guests": (3, 3)}
    here = guest_client()
    answers = [Client().post(f"/api/v1/{route}/") for _ in range(3)]
    assert [answer.status_code for answer in answers] == [201, 201, 429]
    assert int(answers[-1]["Retry-After"]) > 0
    assert here.post("/api/v1/me/").status_code == 200
    assert Client(REMOTE_ADDR="192.0.2.7").post(f"/api/v1/{route}/").status_code == 201


def test_closed_sign_ups_say_so_and_leave_guests_accounts_and_the_admin_working(client, admin_client, settings):
    settings.SIGN_UPS = False
    assert "Sign-ups are closed" in client.get("/accounts/signup/").text
    assert "Sign-ups are closed" in sign_up(client).text
    assert not User.objects.named("ada")

    guest = guest_client()
    pattern = saved("Mine", guest, visibility="unlisted")
    for page in ("/accounts/login/", "/gallery/mine", "/gallery/upload", pattern.get_absolute_url()):
        assert not re.search("sign up|signup", guest.get(page).text, re.IGNORECASE)
    refusal = guest.patch(f"/api/v1/patterns/{pattern.slug}/", {"visibility": "public"}, "application/json")
    assert "Ask whoever runs this server for an account" in refusal.json()["detail"]

    admin_client.post("/admin/accounts/user/add/", {"username": "ada", "password1": PASSWORD, "password2": PASSWORD})
    log_in(guest)
    assert list(User.objects.named("ada").patterns.all()) == [pattern]
