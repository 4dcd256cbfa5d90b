"""Behind real nginx, with the manual's site file and one setting."""

import re

import httpx
import pytest
from websockets.sync.client import connect

from tests.support.probes import fetch, lifeserver
from tests.support.proxy import behind_nginx


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with behind_nginx(tmp_path_factory.mktemp("tls"), LIFESERVER_LOG_LEVEL="debug") as deployment:
        yield deployment


@pytest.fixture
def visitor(site):
    with httpx.Client(base_url=site.public, verify=site.tls, timeout=60, headers={"Origin": site.public}) as client:
        client.get("/join")
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        client.post("/api/v1/me/").raise_for_status()
        yield client


def test_djangos_deployment_checks_are_clean(site):
    result = lifeserver("check", "--deploy", "--fail-level=WARNING", environment=site.environment)
    assert (result.stdout, result.stderr) == ("System check identified no issues (0 silenced).\n", "")


def test_cookies_and_pages_keep_to_https(site, visitor):
    assert {cookie.name: cookie.secure for cookie in visitor.cookies.jar} == {"csrftoken": True, "sessionid": True}
    assert visitor.get("/").headers["Strict-Transport-Security"].startswith("max-age=")
    assert fetch(f"{site.url}/guide").headers["Location"] == f"{site.public}/guide"
    assert fetch(f"{site.url}/readyz").status_code == 200


def test_a_refusal_of_a_large_upload_comes_through_the_proxy(visitor):
    response = visitor.post("/api/v1/patterns/", content=bytes(50 * 2**20))
    assert (response.status_code, response.json()["code"]) == (413, "too_large")


def test_the_log_has_the_address_that_the_proxy_saw(site, visitor):
    visitor.get("/through/the/proxy", headers={"X-Forwarded-For": "203.0.113.9"})
    fetch(f"{site.url}/as/the/proxy", headers={"X-Forwarded-For": "203.0.113.9", "X-Forwarded-Proto": "https"})
    assert "127.0.0.1 GET /through/the/proxy 404" in site.logs()
    assert "203.0.113.9 GET /as/the/proxy 404" in site.logs()


def test_a_room_works_through_the_proxy_and_no_secret_reaches_even_the_fullest_log(site, visitor):
    room = visitor.post("/api/v1/rooms/", json={}).json()["slug"]
    address, _, key = visitor.get(f"/api/v1/rooms/{room}/links/").json()["editor"]["url"].partition("#")
    assert address == f"{site.public}/join"
    token = visitor.post("/api/v1/guests/").json()["token"]
    bot = {"Authorization": f"Bearer {token}"}
    assert visitor.post("/api/v1/rooms/join/", json={"key": key}, headers=bot).is_success
    session = visitor.cookies["sessionid"]
    for headers in (bot, {"Cookie": f"sessionid={session}", "Origin": site.public}):
        url = f"{site.public.replace('https', 'wss')}/ws/rooms/{room}/?frames=rle"
        with connect(url, ssl=site.tls, additional_headers=headers) as socket:
            assert '"board"' in socket.recv(30)
    assert visitor.get("/api/v1/me/", headers={"Authorization": f"Bearer {token}x"}).status_code == 401
    assert httpx.get(f"{site.public}/api/v1/me/?token={token}", verify=site.tls).status_code == 401
    assert "POST /api/v1/rooms/join/ 200" in site.logs()
    assert not [secret for secret in (token, key, session) if secret in site.logs()]


def test_nginx_asks_once_for_a_fingerprinted_file(site, visitor):
    path = re.search(r'"(/static/\w+/css/tokens.css)"', visitor.get("/join").text)[1]
    responses = [visitor.get(path) for _ in range(3)]
    assert {(each.status_code, each.headers["Content-Encoding"]) for each in responses} == {(200, "gzip")}
    assert site.logs().count(f"GET {path} ") == 1
    plain = visitor.get(path, headers={"Accept-Encoding": "identity"})
    assert (plain.text, plain.headers.get("Content-Encoding")) == (responses[0].text, None)


@pytest.mark.parametrize("name", ["room/main.js", "vendor/lucide-static/icons.svg", "admin/css/base.css"])
def test_a_file_with_no_fingerprint_is_only_confirmed_the_second_time(visitor, name):
    tag = visitor.get(f"/static/{name}").raise_for_status().headers["ETag"]
    assert visitor.get(f"/static/{name}", headers={"If-None-Match": tag}).status_code == 304
