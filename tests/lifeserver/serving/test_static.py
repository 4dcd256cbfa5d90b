import os
import re

import httpx
import pytest
from asgiref.sync import async_to_sync
from django.contrib.staticfiles import finders
from django.templatetags.static import static

from lifeserver.serving import static as serving
from tests.support.probes import ROOT, fetch

NAME = "shared/api.js"
CONTENT = (ROOT / "frontend/static" / NAME).read_bytes()


@pytest.fixture
def prefix(server):
    return server.url + re.search(r'"(/static/\w{12}/)favicon.svg"', fetch(f"{server.url}/guide").text)[1]


def test_a_file_under_the_fingerprint_is_kept_for_good(prefix):
    response = fetch(prefix + NAME)
    assert response.content == CONTENT
    assert response.headers["Content-Type"] == "text/javascript; charset=utf-8"
    assert response.headers["X-Content-Type-Options"] == "nosniff"
    assert response.headers["Cache-Control"] == "max-age=31536000, public, immutable"


@pytest.mark.parametrize("name", [NAME, "admin/css/base.css"])
def test_an_address_with_no_fingerprint_is_served_and_then_only_confirmed(server, name):
    url = f"{server.url}/static/{name}"
    first = fetch(url)
    assert first.headers["Cache-Control"] == "max-age=0, public"
    tag = first.headers["ETag"]
    for held in (tag, tag.removeprefix("W/"), f'"older", {tag}'):
        again = fetch(url, headers={"If-None-Match": held})
        assert (again.status_code, again.content) == (304, b"")
    assert fetch(url, headers={"If-None-Match": '"older"'}).content == first.content != b""


@pytest.mark.parametrize(
    ("accepted", "encoding"),
    [("gzip, br", "gzip"), ("br, gzip;q=0.5", "gzip"), ("identity", None), ("gzip;q=0, br", None)],
)
def test_text_is_compressed_for_those_who_can_take_it(prefix, accepted, encoding):
    response = fetch(prefix + NAME, headers={"Accept-Encoding": accepted})
    assert (response.content, response.headers.get("Content-Encoding")) == (CONTENT, encoding)
    assert response.headers["Vary"] == "Accept-Encoding"


def test_browsers_that_ask_for_the_old_favicon_are_sent_to_the_new(server):
    assert fetch(f"{server.url}/favicon.ico", follow_redirects=True).headers["Content-Type"] == "image/svg+xml"


def test_a_font_is_not_compressed_again(prefix):
    headers = fetch(f"{prefix}vendor/inter/inter-latin-wght-normal.woff2").headers
    assert (headers["Content-Type"], headers.get("Content-Encoding")) == ("font/woff2", None)


@pytest.mark.parametrize("path", ["%2e%2e/templates/base.html", f"0123456789ab/{NAME}", "shared/", "shared/%00"])
def test_nothing_else_is_served_and_no_cache_keeps_the_refusal(server, path):
    response = fetch(f"{server.url}/static/{path}")
    assert (response.status_code, response.headers["Cache-Control"]) == (404, "no-store")


@pytest.fixture
def script(settings, tmp_path, monkeypatch):
    """The one file of a front end of its own."""
    script = tmp_path / "frontend/static/app.js"
    script.parent.mkdir(parents=True)
    script.write_text("old")
    os.utime(script, (0, 0))
    settings.FRONTEND_DIR, settings.STATICFILES_DIRS = tmp_path / "frontend", [script.parent]
    settings.STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]
    monkeypatch.setattr(serving, "EDIT_CHECK_SECONDS", 0)
    yield script
    serving.source.cache_clear(), finders.get_finder.cache_clear()


def start():
    """Begin as a new process would, and return a function from a path to its text."""

    async def not_found(scope, receive, send):
        await send({"type": "http.response.start", "status": 404})
        await send({"type": "http.response.body", "body": b"not found"})

    serving.source.cache_clear()
    transport = httpx.ASGITransport(serving.with_static_files(not_found))

    async def get(path):
        async with httpx.AsyncClient(transport=transport, headers={"Accept-Encoding": "identity"}) as client:
            return (await client.get(f"http://localhost{path}")).text

    return async_to_sync(get)


def test_an_upgrade_shows_after_the_restart_and_never_under_the_old_address(script):
    get, old = start(), static("app.js")
    script.write_text("new")
    assert (get(old), static("app.js")) == ("old", old)
    get = start()
    assert (get(old), get(static("app.js"))) == ("not found", "new")


def test_machines_with_the_same_files_have_the_same_fingerprint(script):
    start()
    first = static("app.js")
    script.touch()
    start()
    assert static("app.js") == first


def test_in_a_checkout_an_edit_shows_with_no_restart(script, tmp_path):
    (tmp_path / "pyproject.toml").touch()
    get, old = start(), static("app.js")
    script.write_text("new")
    script.with_name(".#app.js").symlink_to("an editor's lock")
    assert get("/static/app.js") == "new"
    assert (get(old), get(static("app.js"))) == ("not found", "new")
