import socket
from urllib.parse import urlsplit

import psutil
import pytest

from lifeserver.serving.bodies import MAX_BODY_BYTES, MAX_UPLOAD_BYTES
from tests.support.clients import Person
from tests.support.deployment import Deployment
from tests.support.samples import GLIDER

MB = 2**20


@pytest.fixture(scope="module")
def uvicorn(tmp_path_factory):
    deployment = Deployment(tmp_path_factory.mktemp("uvicorn"))
    deployment.url = deployment.add_web(("uvicorn", "lifeserver.asgi:application")).url
    yield deployment
    deployment.close()


@pytest.fixture(params=["server", "uvicorn"])
def site(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("headers", [{"Content-Length": str(200 * MB)}, {}], ids=["declared", "chunked"])
@pytest.mark.parametrize(("route", "words"), [("patterns/", "32 MB"), ("rooms/", "256 kB")])
def test_200_mb_are_refused_without_being_held(site, headers, route, words):
    ada, process = Person(site.url), psutil.Process(site.webs[0].popen.pid)
    memory = []

    def upload():
        for _ in range(200):
            memory.append(process.memory_info().rss)
            yield b"o" * MB

    response = ada.http.post(route, content=upload(), headers={"Content-Type": "text/plain", **headers})
    assert (response.status_code, response.json()["code"]) == (413, "too_large")
    assert words in response.json()["detail"]
    assert max(memory) - memory[0] < 25 * MB
    assert ada.http.get("me/").is_success


@pytest.mark.parametrize("expect", ["", "Expect: 100-continue\r\n"], ids=["eager", "polite"])
def test_a_declared_length_is_refused_before_any_of_the_body_comes(site, expect):
    head = f"POST /api/v1/evolve/ HTTP/1.1\r\nHost: localhost\r\n{expect}Content-Length: {MAX_UPLOAD_BYTES + 1}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", urlsplit(site.url).port), timeout=10) as connection:
        connection.sendall(head.encode())
        assert connection.recv(12) == b"HTTP/1.1 413"


@pytest.mark.parametrize("is_chunked", [False, True])
def test_the_limit_is_exact(site, is_chunked):
    ada = Person(site.url)

    def rename(size):
        body = b'{"name": "Ada"}'.ljust(size)
        content = iter([body[:100], body[100:]]) if is_chunked else body
        return ada.http.patch("me/", content=content, headers={"Content-Type": "application/json"})

    assert rename(MAX_BODY_BYTES + 1).status_code == 413
    assert rename(MAX_BODY_BYTES).json()["name"] == "Ada"


def test_a_long_address_or_long_headers_get_an_answer(server):
    http = Person(server.url).http
    answers = [
        http.get("patterns/", params={"q": "x" * 40_000}),
        http.get("patterns/", headers={"Cookie": "x" * 40_000}),
        http.get("patterns/", headers={f"X-{n}": "x" * 1000 for n in range(20)}),
    ]
    assert [answer.status_code for answer in answers] == [414, 431, 431]
    assert {answer.json()["code"] for answer in answers} == {"too_large"}


def test_each_request_on_a_connection_has_its_own_limits(server):
    http, padding = Person(server.url).http, {"X-Padding": "x" * 10_000}
    body = {"source": f"#C {'x' * MAX_BODY_BYTES}\n{GLIDER}"}
    answers = [http.post(route, json=body, headers=padding).status_code for route in ("evolve/", "evolve/", "rooms/")]
    assert answers == [200, 200, 413]


def test_json_that_would_swell_when_parsed_is_refused(server):
    response = Person(server.url).http.post("evolve/", json=[[]] * 300_000)
    assert (response.status_code, response.json()["detail"]) == (413, "JSON may hold 500,000 values.")


def test_every_route_that_takes_a_pattern_takes_a_large_one(server):
    ada = Person(server.url)
    source = f"#C {'x' * 3 * MB}\n{GLIDER}"
    paths = ada.http.get("schema/", params={"format": "json"}).json()["paths"]
    takes_a_file = [
        path.removeprefix("/api/v1/")
        for path, operations in paths.items()
        if "application/octet-stream" in operations.get("post", {}).get("requestBody", {}).get("content", {})
    ]
    assert "evolve/" in takes_a_file
    room = ada.new_room()
    for route in takes_a_file:
        required = {"generations": 1} if route == "population/" else {}
        assert ada.http.post(route.format(slug=room), json={"source": source, **required}).is_success, route
    assert ada.do(room, "stamp", rle=source)["population"] == 5


def test_under_uvicorn_rooms_run_and_the_presets_are_there(uvicorn):
    ada = Person(uvicorn.url)
    assert ada.http.get("patterns/", params={"preset": True}).json()["results"]
    with ada.connect(ada.new_room()) as client:
        assert len(client.catch_up(client.do("stamp", rle=GLIDER)).cells) == 5
