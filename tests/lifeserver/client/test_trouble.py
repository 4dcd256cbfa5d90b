"""The Python client when the address, the token or the server is not as it should be."""

import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import pytest

from lifeserver.client import ApiError, Client
from lifeserver.client.session import BAD_TOKEN
from tests.support.deployment import Deployment
from tests.support.services import eventually, free_port

ACK = {"generation": 1, "population": 0, "version": "2.1", "seq": 2, "notices": []}


def client_answered_by(*answers, **options):
    """A client of a stand-in that gives these answers, or raises them, in turn; and the requests that it gets."""
    client, requests, left = Client("http://life.test", "token", **options), [], list(answers)

    def answer(request):
        requests.append((time.monotonic(), request))
        if isinstance(left[0], Exception):
            raise left.pop(0)
        return left.pop(0)

    client._twin._session.http = httpx.AsyncClient(transport=httpx.MockTransport(answer))
    return client, requests


def refusal_of(attempt):
    with pytest.raises(ApiError) as refusal:
        attempt()
    return refusal.value.code, str(refusal.value)


def test_a_wrong_address_is_said_in_a_sentence_without_waiting():
    assert refusal_of(lambda: Client("localhost:8000"))[1].endswith("It looks like http://127.0.0.1:8000.")
    code, sentence = refusal_of(Client(url := f"http://127.0.0.1:{free_port()}", patience=1000).me)
    assert (code, sentence.startswith(f"There is no answer from {url}/")) == ("unreachable", True)


@pytest.mark.parametrize(
    ("answer", "sentence"),
    [
        (httpx.Response(200, html="<p>Welcome"), "does not answer as a Lifeserver does"),
        (httpx.Response(404, json=["no"]), "does not answer as a Lifeserver does"),
        (httpx.Response(301, headers={"Location": "https://life.test/x"}), "leads on to https://life.test/"),
    ],
)
def test_another_kind_of_server_is_said_to_be_one(answer, sentence):
    code, said = refusal_of(client_answered_by(answer)[0].me)
    assert (code, sentence in said) == ("wrong_address", True)


def test_a_token_that_is_not_taken_is_said_to_be_the_cause(server):
    code, sentence = refusal_of(Client(server.url, "a" * 64).create_room)
    assert (code, "revoked" in sentence) == ("authentication_failed", True)


def test_a_command_keeps_its_id_through_a_lost_answer_a_proxys_error_and_throttling():
    throttled = httpx.Response(429, json={"code": "throttled", "detail": "Wait."}, headers={"Retry-After": "1"})
    room = httpx.Response(200, json={"slug": "a", "url": "/r/a"})
    troubles = [httpx.ReadError("reset"), httpx.Response(502, html="Bad gateway"), throttled]
    client, requests = client_answered_by(room, *troubles, httpx.Response(200, json=ACK))
    assert client.room("a").step().generation == 1
    assert len({request.content for _, request in requests[1:]}) == 1
    assert requests[-1][0] - requests[-2][0] > 0.99


def test_a_wait_longer_than_its_patience_is_refused_at_once():
    throttled = httpx.Response(429, json={"code": "throttled", "detail": "Wait."}, headers={"Retry-After": "3600"})
    assert refusal_of(client_answered_by(throttled)[0].me) == ("throttled", "Wait.")


def test_a_script_outlives_a_killed_server_and_each_edit_applies_once(tmp_path):
    with Deployment(tmp_path) as server, Client(server.url) as life, ThreadPoolExecutor() as pool:
        room, acks = life.create_room(), []
        boards = room.watch()
        next(boards)
        room.say("Before")
        script = pool.submit(lambda: [acks.append(room.step()) for _ in range(60)])
        eventually(lambda: acks, interval=0.001)
        server.webs[0].kill()
        assert not script.done()
        server.webs[0].start()
        script.result()
        room.say("After")
        assert [ack.generation for ack in acks] == list(range(1, 61))
        assert any(board.generation == 60 for board in boards)


def test_a_token_from_a_file_works_and_a_mangled_one_is_not_repeated(server, life):
    me = life.me()
    assert Client(server.url, f"{life.token}\n").me() == me
    for mangled in ("secret\nsecret", "sécret"):
        assert refusal_of(lambda: Client(server.url, mangled).me()) == ("authentication_failed", BAD_TOKEN)  # noqa: B023


def test_a_closed_client_and_an_array_for_a_pattern_are_said_in_sentences(life):
    room = life.create_room()
    for attempt in (room.stamp, life.identify):
        with pytest.raises(TypeError, match="from_numpy"):
            attempt(np.ones((2, 2)))
    life.close()
    assert refusal_of(room.step)[0] == "closed"


def test_the_patterns_that_wait_are_counted_among_those_asked_for():
    client, requests = client_answered_by(httpx.Response(200, json={"results": [], "awaiting_analysis": 7}))
    assert client.awaiting_analysis("soup", kind="gun") == 7
    assert {("q", "soup"), ("kind", "gun")} <= set(requests[0][1].url.params.items())
