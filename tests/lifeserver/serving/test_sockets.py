"""The bounds on a socket, with the real server around an application that does as each test needs."""

import http.client
import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, suppress

import psutil
import pytest
from websockets import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from lifeserver.serving.wire import MAX_UNSENT_BYTES
from tests.support.deployment import STARTUP_SECONDS, Deployment
from tests.support.services import accepts_connections, eventually, free_port

MB = 2**20
SERVER = """
import asyncio, json, sys
from lifeserver.serving.server import Server
from lifeserver.serving import network, sockets

released = asyncio.Event()

async def application(scope, receive, send):
    await receive()
    if scope["type"] == "http":
        counts = b"%4d %4d" % (len(server.channels), len(server.sockets))
        await send({"type": "http.response.start", "status": 200, "headers": [(b"content-length", b"9")]})
        return await send({"type": "http.response.body", "body": counts})
    if scope["path"] == "/unwanted":
        return await send({"type": "websocket.close"})
    sockets.PING_SECONDS = 0.05 if scope["path"] == "/pinged" else 600
    await send({"type": "websocket.accept"})
    if scope["path"] == "/broken":
        raise RuntimeError("as the test asked")
    if scope["path"] == "/framed":
        wire = scope["extensions"]["lifeserver.wire"]
        for _ in range(15):
            wire.write(b"\\x82\\x7f" + (2**20 - 7).to_bytes(8) + bytes(2**20 - 7))
        await send({"type": "websocket.send", "text": str(wire.unsent)})
        await receive()
        await send({"type": "websocket.send", "text": str(wire.unsent)})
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

server = Server()
server.application = application
server.most_connections, sockets.PONG_SECONDS = 10, 0.1
server.run(network.listen("127.0.0.1", int(sys.argv[1])), print)
"""


@pytest.fixture(scope="module")
def edge(tmp_path_factory):
    port = free_port()
    # With a REDIS_URL the server does none of a worker's duties. This application never connects to it.
    environment = Deployment(tmp_path_factory.mktemp("edge"), REDIS_URL="unix:///nonexistent").environment
    process = psutil.Popen([sys.executable, "-c", SERVER, str(port)], env=environment, stdout=subprocess.DEVNULL)
    eventually(lambda: accepts_connections(port), STARTUP_SECONDS)
    process.url, process.address = f"ws://127.0.0.1:{port}", ("127.0.0.1", port)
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


def test_ready_made_frames_keep_their_order_and_what_waits_is_counted(edge):
    with connect(f"{edge.url}/framed", max_queue=1) as client, connect(edge.url):  # by when all has been written
        assert [len(client.recv(10)) for _ in range(15)] == [MB - 7] * 15
        assert 0 < int(client.recv(10)) < 15 * MB
        client.send("")
        assert client.recv(10) == "0"


@pytest.mark.parametrize(("path", "text", "code"), [("/", b"\xff", 1007), ("/broken", b"[]", 1011)])
def test_a_socket_that_fails_is_told_why(edge, path, text, code):
    with connect(edge.url + path) as client, pytest.raises(ConnectionClosed, match=str(code)):  # noqa: PT012
        client.send(text, text=True)
        client.recv(10)


def test_a_socket_that_is_not_accepted_gets_403(edge):
    with pytest.raises(InvalidStatus, match="403"), connect(f"{edge.url}/unwanted"):
        pass


def ask_by_hand(edge, path, version=13):
    client = socket.create_connection(edge.address, 10)
    client.sendall(
        f"GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: keep-alive, Upgrade\r\nUpgrade: WebSocket\r\n"
        f"Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: {version}\r\n\r\n".encode()
    )
    with client, client.makefile("rb") as answer:
        return answer.read()


@pytest.mark.parametrize("version", ["8", "1\x013"])
def test_a_faulty_handshake_is_told_what_is_wrong(edge, version):
    answer = ask_by_hand(edge, "/", version)
    assert answer.startswith(b"HTTP/1.1 400")
    assert b"Sec-WebSocket-Version" in answer


def test_a_silent_socket_is_pinged_and_then_dropped(edge):
    head, _, frames = ask_by_hand(edge, "/pinged").partition(b"\r\n\r\n")
    assert b"s3pPLMBiTxaQ9kYGzzhZRbK+xOo=" in head  # the example of RFC 6455
    assert frames == b"\x89\0"


def test_at_the_limit_of_connections_idle_ones_make_room_and_sockets_stay(edge):
    def counts(connection):
        connection.request("GET", "/")
        return [int(count) for count in connection.getresponse().read().split()]

    with ExitStack() as stack:
        clients = [stack.enter_context(connect(edge.url)) for _ in range(6)]
        browsers = [stack.enter_context(closing(http.client.HTTPConnection(*edge.address))) for _ in range(8)]
        assert max(sum(counts(browser)) for browser in browsers) <= 10
        for client in clients:
            client.send("count")
            assert client.recv(10) == "1"
    with closing(http.client.HTTPConnection(*edge.address)) as browser:
        eventually(lambda: counts(browser) == [1, 0])  # nothing is kept of those that have gone
