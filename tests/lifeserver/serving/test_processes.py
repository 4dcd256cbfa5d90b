"""`serve --processes`, beside the shared deployment's worker."""

import time
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlsplit

import httpx
import psutil
import pytest
from django.core.management import CommandError, call_command
from websockets import ConnectionClosed

from lifeserver.client import ApiError, Client
from tests.support.clients import NO_TLS, Person
from tests.support.deployment import SERVE, STARTUP_SECONDS, WebProcess
from tests.support.probes import fetch, metrics
from tests.support.services import accepts_connections, eventually, free_port

MOST_SOCKETS = 4


class Group(WebProcess):
    def __init__(self, cluster, folder):
        self.metrics_port = free_port()
        settings = {"LIFESERVER_RATE_LIMITS": "on", "LIFESERVER_MAX_SOCKETS": str(MOST_SOCKETS)}
        command = [*SERVE, "--processes", "2", "--metrics", str(self.metrics_port)]
        super().__init__({**cluster.environment, **settings}, folder / "log", command)

    def is_ready(self):
        return "Lifeserver is at" in self.log.read_text()

    def family(self):
        return psutil.Process(self.popen.pid).children()

    def children(self):
        """Those that serve. Python has a helper of its own among them."""
        return [child for child in self.family() if "--multiprocessing-fork" in child.cmdline()]

    @contextmanager
    def only(self, chosen):
        """New connections go to that child, since the other is frozen."""
        [other] = set(self.children()) - {chosen}
        other.suspend()
        try:
            eventually(lambda: other.status() == psutil.STATUS_STOPPED)
            yield
        finally:
            other.resume()

    def viewers(self):
        return metrics(self.metrics_port).get("lifeserver_viewers")


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.fixture(scope="module")
def group(cluster, tmp_path_factory):
    group = Group(cluster, tmp_path_factory.mktemp("processes")).start()
    yield group
    group.stop()


@contextmanager
def seated(group, person, room, each):
    """So many sockets on each process."""
    eventually(lambda: group.viewers() == 0)
    with ExitStack() as stack:
        sockets = []
        for child in group.children():
            with group.only(child):
                sockets += [stack.enter_context(person.connect(room, url=group.url)) for _ in range(each)]
        for socket in sockets:
            socket.until("key")
        yield sockets


def test_without_redis_it_is_refused_in_a_sentence():
    with pytest.raises(CommandError, match="set REDIS_URL"):
        call_command("serve", "--processes", "2")


def test_both_serve_one_room_and_one_port_has_the_metrics_of_both(group, cluster):
    ada = Person(cluster.url)
    with seated(group, ada, ada.new_room(), each=1) as (here, there):
        assert there.catch_up(here.do("paint", cells=[[1, 2]])).cells == {(1, 2)}
        lines = fetch(f"http://127.0.0.1:{group.metrics_port}/metrics").text.splitlines()
    assert {'lifeserver_viewers{process="0"} 1.0', 'lifeserver_viewers{process="1"} 1.0'} <= set(lines)
    assert sum(line.startswith("lifeserver_job_wait_seconds ") for line in lines) == 1
    assert group.log.read_text().count("Lifeserver is at") == 1


def test_a_rate_limit_counts_across_them(group, cluster, settings):
    most, _ = settings.RATES["rooms"]

    def statuses_within_one_minute():
        minute, statuses = time.time() // 60, []
        headers = {"Authorization": f"Bearer {Person(cluster.url).token}"}
        for child, count in zip(group.children(), (most, 1), strict=True):
            with group.only(child), httpx.Client(headers=headers, timeout=60, verify=NO_TLS) as http:
                statuses += [http.post(f"{group.url}/api/v1/rooms/", json=[]).status_code for _ in range(count)]
        return time.time() // 60 == minute and statuses

    assert eventually(statuses_within_one_minute, 120) == [400] * most + [429]


def test_once_full_newcomers_are_told_so_and_those_inside_notice_nothing(group, cluster):
    owner, inside, newcomer = (Person(cluster.url) for _ in range(3))
    room = owner.new_room()
    with seated(group, inside, room, each=MOST_SOCKETS // 2) as sockets:
        page = fetch(f"{group.url}/r/{room}")
        assert (page.status_code, page.headers["retry-after"]) == (503, "15")
        assert "This server is full" in page.text
        with newcomer.connect(room, url=group.url) as socket:
            error = socket.receive()
            assert (error["code"], error["retry_after"]) == ("full", 15)
            with pytest.raises(ConnectionClosed, match="4503"):
                socket.receive()
        with Client(group.url, patience=1) as script, pytest.raises(ApiError, match="This server is full"):
            next(script.room(room).watch())

        for path in ("/healthz", "/gallery", f"/r/{room}", f"/api/v1/rooms/{room}/board/"):
            assert fetch(group.url + path, headers=owner.http.headers).is_success, path
        with owner.connect(room, url=group.url) as own:
            painted = own.do("paint", cells=[[1, 2]])
            assert all(socket.catch_up(painted).cells == {(1, 2)} for socket in sockets)

        sockets[0].close()
        eventually(lambda: fetch(f"{group.url}/r/{room}").is_success)
        with newcomer.connect(room, url=group.url) as socket:
            socket.until("key")


def test_a_process_that_dies_is_replaced_and_its_places_are_free_again(group, cluster):
    ada = Person(cluster.url)
    room = Person(cluster.url).new_room()
    with seated(group, ada, room, each=MOST_SOCKETS // 2) as sockets:
        dead, survivor = group.children()
        dead.kill()
        eventually(lambda: "ended with status -9" in group.log.read_text())
        assert sockets[-1].do("step")["type"] == "ack"
        [new] = eventually(lambda: set(group.children()) - {survivor})
        with group.only(new):
            assert httpx.get(f"{group.url}/r/{room}", timeout=STARTUP_SECONDS, verify=NO_TLS).is_success


def test_sigterm_sends_viewers_away_and_ends_them_all(group, cluster):
    ada, family = Person(cluster.url), group.family()
    with seated(group, ada, ada.new_room(), each=1) as sockets:
        group.popen.terminate()
        for socket in sockets:
            with pytest.raises(ConnectionClosed, match="1001"):
                socket.during(20)
    assert group.popen.wait(20) == 0
    eventually(lambda: all(map(has_ended, family)))
    assert "Traceback" not in group.log.read_text()


def test_a_killed_supervisor_leaves_no_orphans(cluster, tmp_path):
    group = Group(cluster, tmp_path).start()
    family = group.family()
    group.kill()
    eventually(lambda: all(map(has_ended, family)))
    assert not accepts_connections(urlsplit(group.url).port)
