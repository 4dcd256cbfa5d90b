"""The bounds on a socket, with the real server around an application that does as each test needs."""

import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil
import pytest
from websockets import ConnectionClosed
from websockets.sync.client import connect

from lifeserver.serving.wire import MAX_UNSENT_BYTES
from tests.support.deployment import STARTUP_SECONDS, Deployment
from tests.support.services import accepts_connections, eventually, free_port

MB = 2**20
SERVER = """
import asyncio, json, sys
from lifeserver.serving.network import listen
from lifeserver.serving.server import Server

released = asyncio.Event()

async def application(scope, receive, send):
    await receive()
    await send({"type": "websocket.accept"})
    if scope["path"] == "/release":
        released.set()
    if scope["path"] == "/deaf":
        await released.wait()
    count = 0
    while (message := await receive())["type"] == "websocket.receive":
        count += 1
        if message.get("text") == "count":
            await send({"type": "websocket.send", "text": str(count)})
        elif scope["path"] in ("/", "/once"):
            for size in json.loads(message["text"]):
                await send({"type": "websocket.send", "bytes": bytes([size % 251]) * size})
            if scope["path"] == "/once":
                await send({"type": "websocket.close"})

server = Server(listen("127.0.0.1", int(sys.argv[1])), print)
server.application = application
server.run()
"""


@pytest.fixture(scope="module")
def edge(tmp_path_factory):
    port = free_port()
    # With a REDIS_URL the server does none of a worker's duties. This application never connects to it.
    environment = Deployment(tmp_path_factory.mktemp("edge"), REDIS_URL="unix:///nonexistent").environment
    process = psutil.Popen([sys.executable, "-c", SERVER, str(port)], env=environment, stdout=subprocess.DEVNULL)
    eventually(lambda: accepts_connections(port), STARTUP_SECONDS)
    process.url = f"ws://127.0.0.1:{port}"
    yield process
    process.kill()
    process.wait()


def test_messages_of_every_length_arrive_whole_and_in_order(edge):
    sizes = [1, 125, 126, 127, 65_535, 65_536, *[MB - 7, 2] * 10]
    with connect(edge.url) as client:
        client.send(json.dumps(sizes))
        assert all(client.recv(10) == bytes([size % 251]) * size for size in sizes)


def test_all_that_was_sent_before_a_close_arrives_and_then_the_connection_ends(edge):
    sizes = [MB - 7] * 12
    with connect(f"{edge.url}/once", max_queue=1) as client:
        client.send(json.dumps(sizes))
        assert [len(message) for message in client] == sizes
        eventually(lambda: client.socket.fileno() == -1, 5)


def test_a_message_in_fragments_arrives_whole(edge):
    with connect(edge.url) as client:
        client.send(["[", "", "3", "", "]"])
        assert client.recv(10) == b"\3\3\3"


def test_a_flood_is_held_back_while_the_application_does_not_read_and_none_of_it_is_lost(edge):
    sent, before = [], edge.memory_info().rss

    def flood():
        for _ in range(1000):
            sent.append(client.send(bytes(100_000)))

    def has_stalled():
        count = len(sent)
        time.sleep(0.5)
        return 0 < count == len(sent)

    with connect(f"{edge.url}/deaf") as client:
        (flooder := threading.Thread(target=flood, daemon=True)).start()
        eventually(has_stalled)
        assert len(sent) < 500  # what the two kernels' buffers hold
        assert edge.memory_info().rss - before < 5 * MB
        with connect(f"{edge.url}/release"):
            flooder.join(60)
        client.send("count")
        assert client.recv(30) == "1001"


def test_a_client_that_keeps_asking_and_stops_reading_is_dropped(edge):
    before = most = edge.memory_info().rss
    with connect(edge.url, max_queue=1) as stalled, connect(edge.url) as other:
        for _ in range(200):
            with suppress(ConnectionClosed):
                stalled.send(json.dumps([MB // 2]))
            other.send("[1]")
            assert other.recv(10) == b"\1"
            most = max(most, edge.memory_info().rss)
        assert stalled.protocol.close_exc.rcvd is None  # dropped, with no closing handshake
        with suppress(OSError):
            stalled.socket.shutdown(socket.SHUT_RDWR)
    assert most - before < 2 * MAX_UNSENT_BYTES


def test_a_message_past_the_limit_closes_the_socket(edge):
    with connect(edge.url) as client, pytest.raises(ConnectionClosed):  # noqa: PT012
        client.send(bytes(MB + 1))
        client.recv(10)
