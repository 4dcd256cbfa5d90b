"""Clients and commands that misbehave must cost a bounded amount, and nobody else anything."""

import json
import socket
import threading
from contextlib import ExitStack, suppress

import psutil
import pytest
from websockets import ConnectionClosed

from tests.support.clients import Person
from tests.support.deployment import Deployment
from tests.support.samples import GLIDER
from tests.support.services import eventually
from tests.support.viewers import crowd_in

MB = 2**20


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    limits = {"LIFESERVER_RATE_LIMITS": "on", "LIFESERVER_PLANE_MIB_PER_WORKER": "4"}
    with Deployment(tmp_path_factory.mktemp("guarded"), **limits) as deployment:
        yield deployment


def memory(deployment):
    return psutil.Process(deployment.webs[0].popen.pid).memory_info().rss


def test_a_viewer_that_stops_reading_is_sent_no_more(guarded, editing):
    ada = Person(guarded.url)
    room = ada.new_room(width=2048, height=2048)
    for _ in range(3):
        ada.do(room, "randomize")
    with editing(guarded), ada.connect(room, confirms=False) as stalled, ada.connect(room) as keen:
        for _ in range(40):
            ack = keen.do("randomize")
            assert keen.catch_up(ack).grid.sum() == ack["population"]
        stalled.during(0.5)
    assert keen.received_bytes > 15 * MB
    assert stalled.received_bytes < MB


@pytest.mark.parametrize(
    "message",
    [{"type": "presence", "cursor": [1, 1]}, {"type": "stamp", "rle": "#C " + "x" * 500_000 + f"\n{GLIDER}"}],
    ids=["many", "large"],
)
def test_a_sender_that_floods_costs_bounded_memory(guarded, editing, message):
    ada, text = Person(guarded.url), json.dumps(message)
    flooder, sent = ada.connect(ada.new_room(), confirms=False), []

    def flood():
        with suppress(ConnectionClosed, OSError):
            for _ in range(min(300 * MB // len(text), 100_000)):
                flooder.websocket.send(text)
                sent.append(len(text))

    with editing(guarded) as crowd:
        before = most = memory(guarded)
        threading.Thread(target=flood, daemon=True).start()
        for _ in range(8):
            crowd.wait_for_progress()
            most = max(most, memory(guarded))
    with suppress(OSError):
        flooder.websocket.socket.shutdown(socket.SHUT_RDWR)
    assert len(sent) > 5
    assert most - before < 100 * MB


def test_too_many_messages_close_the_socket_and_too_many_commands_are_throttled(guarded):
    ada = Person(guarded.url)
    with ada.connect(ada.new_room(), "?frames=rle") as script:
        for _ in range(5):
            script.websocket.send(json.dumps([{"type": "pause"}] * 250))
        assert script.until("refused")["code"] == "throttled"
        script.confirms = False
        with suppress(ConnectionClosed):
            for _ in range(5000):
                script.send("seen", frame=0)
        assert script.until("error")["code"] == "too_fast"


def test_a_crowd_shares_one_allowance_of_remarks_from_which_the_owner_is_free(guarded):
    owner, pointer = Person(guarded.url), Person(guarded.url)
    room = owner.new_room()
    with crowd_in(guarded.url, room), ExitStack() as stack:
        sockets = [stack.enter_context(pointer.connect(room)) for _ in range(15)]
        for each in sockets:
            each.until("pace")
            stack.callback(each.websocket.socket.shutdown, socket.SHUT_RDWR)  # closing waits on what is unread
        for each in sockets * 2:
            each.send("ping", x=0, y=0)
        eventually(lambda: "So many people" in str([each.during(0.01) for each in sockets]))
        host = stack.enter_context(owner.connect(room))
        for x in range(1, 6):
            host.send("ping", x=x, y=0)
        assert host.until("ping", "refused", where=lambda told: told.get("x", 5) == 5)["type"] == "ping"


def test_a_room_whose_journal_is_unreadable_harms_no_other(guarded, editing):
    ada = Person(guarded.url)
    broken = ada.new_room()
    spoil = f"JournalEntry.objects.filter(room__slug={broken!r}).update(data=b'spoilt')"
    guarded.manage("shell", "-v0", "-c", f"from rooms.models import JournalEntry; {spoil}")
    with editing(guarded):
        assert ada.send(broken, "step").status_code == 503
    assert 1 <= guarded.logs().count("failed, and will be reloaded") <= 4


def test_a_room_that_takes_the_workers_memory_pauses_and_a_modest_one_runs_on(guarded):
    ada = Person(guarded.url)
    greedy, modest = ada.new_room(topology="infinite", rule="B2/S"), ada.new_room(topology="infinite")
    ada.do(modest, "stamp", rle=GLIDER)
    ada.do(greedy, "randomize")
    ada.do(greedy, "speed", generations_per_second="max")
    for room in (modest, greedy):
        ada.do(room, "play")
    with ada.connect(greedy, replays=False) as viewer:
        paused = viewer.until("key", "step", where=lambda frame: frame.get("state", {}).get("running") is False)
    assert "memory" in paused["state"]["notice"]
    assert paused["population"] == ada.board(greedy)["population"] > 0
    assert ada.board(modest)["running"]
