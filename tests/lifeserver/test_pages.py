import re
from pathlib import Path

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from django.test import Client

from lifeserver.accounts.models import User
from patterns.presets import load_presets
from tests.support.people import account_client, cards, saved

pytestmark = pytest.mark.django_db

PAGES = "/ /guide /gallery /gallery/mine /gallery/liked /gallery/matches /gallery/upload /p/{slug} /u/ada"
PAGES += " /accounts/login/ /accounts/signup/"


@pytest.fixture
def pages():
    return PAGES.format(slug=saved("Glider", account_client("ada")).slug).split()


def test_looking_at_pages_makes_no_guest_and_no_session(client, pages):
    before = User.objects.count(), Session.objects.count()
    assert {client.get(page).status_code for page in pages} == {200}
    assert (User.objects.count(), Session.objects.count()) == before


def test_no_page_may_be_framed_or_run_inline_code(client, pages):
    for page in [*pages, "/nowhere"]:
        response = client.get(page)
        policy = response["Content-Security-Policy"]
        assert response["X-Frame-Options"] == "DENY"
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy


def test_the_front_page_picks_the_liked_and_then_a_classic_of_each_kind(client):
    load_presets()
    saved("Liked", like_count=2), saved("Unlisted", like_count=9, visibility="unlisted"), saved("Just new")
    page = client.get("/")
    assert cards(page)[0] == "Liked"
    assert all(pattern.is_preset for pattern in page.context["patterns"][1:])
    assert len({pattern.category for pattern in page.context["patterns"][1:]}) == 6


def test_errors_have_pages_of_their_own(client, monkeypatch):
    monkeypatch.setattr("lifeserver.pages.picks", lambda: 1 / 0)
    answers = [
        (client.get("/nowhere"), 404, "Nothing lives here"),
        (Client(enforce_csrf_checks=True).post("/accounts/login/"), 403, "form had expired"),
        (account_client("ada").get("/admin/", follow=True), 403, "not open to you"),
        (Client(raise_request_exception=False).get("/"), 500, "Something broke"),
    ]
    for response, status, words in answers:
        assert (response.status_code, words in response.text) == (status, True)


def test_a_trailing_slash_is_forgiven(client):
    assert client.get("/gallery/?q=gun").url == "/gallery?q=gun"


def test_every_icon_that_a_template_names_is_in_the_sprite():
    frontend = Path(settings.FRONTEND_DIR)
    templates = "".join(path.read_text() for path in frontend.glob("templates/**/*.html"))
    sprite = (frontend / "static/vendor/lucide-static/icons.svg").read_text()
    assert set() < set(re.findall(r'{% icon "(.+?)"', templates)) <= set(re.findall(r'id="(.+?)"', sprite))
