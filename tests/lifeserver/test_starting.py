import io
import logging
import os
import re
import resource
import signal
import subprocess
import sys
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

import numba
import psutil
import pytest
import segno
from numba.core import event
from websockets import ConnectionClosed

from lifeserver.startup import CompilerNotice
from tests.support.clients import Person
from tests.support.deployment import STARTUP_SECONDS, Deployment
from tests.support.probes import fetch, lifeserver
from tests.support.samples import GLIDER
from tests.support.services import accepts_connections, eventually

HOST = "127.0.0.2"  # loopback, but not an address that the server allows unasked


@pytest.mark.skipif(sys.platform != "linux", reason="needs all of 127/8, and /proc")
def test_a_lesson_from_the_printed_code_to_ctrl_c(tmp_path):
    def as_in_a_terminal():
        os.setsid()
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 4096))

    log = tmp_path / "log"
    with log.open("w") as output:
        process = psutil.Popen(
            [sys.executable, "-m", "lifeserver", "serve", "--lan", "--host", HOST, "--port", "0"],
            env=Deployment(tmp_path, PYTHONIOENCODING="utf-8").environment,
            stdout=output,
            stderr=subprocess.STDOUT,
            preexec_fn=as_in_a_terminal,
        )
    try:
        url = eventually(lambda: re.search(r"Lifeserver is at (\S+)/", log.read_text()), STARTUP_SECONDS)[1]
        assert urlsplit(url).hostname == HOST
        segno.make_qr(f"{url}/").terminal(code := io.StringIO(), compact=True, border=2)
        assert code.getvalue() in log.read_text()
        assert process.rlimit(resource.RLIMIT_NOFILE) == (4096, 4096)
        assert not accepts_connections(urlsplit(url).port)  # on 127.0.0.1

        teacher = Person(url)
        preset = teacher.http.get("patterns/", params={"preset": True}).json()["results"][0]
        room = teacher.new_room()
        links = teacher.http.get(f"rooms/{room}/links/", headers={"Host": "localhost"}).json()
        assert links["editor"]["url"].startswith(f"{url}/join#")
        for path in (f"/r/{room}", f"/p/{preset['slug']}"):
            assert f'"{url}{path}"' in fetch(url + path, headers={"Host": "localhost"}).text

        with teacher.connect(room) as socket:
            socket.do("stamp", rle=GLIDER), socket.do("play")
            children = process.children(recursive=True)
            os.killpg(process.pid, signal.SIGINT)
            with pytest.raises(ConnectionClosed, match="1001"):
                socket.during(10)
        assert process.wait(15) == 0
        assert "Released room" in log.read_text()
        assert not re.search("Traceback|Warning|WARNING|ERROR", log.read_text())
        assert children
        eventually(lambda: all(not child.is_running() or child.status() == "zombie" for child in children))
    finally:
        process.poll() is None and process.kill()


def test_the_version_is_our_own(server):
    project = tomllib.loads(Path(__file__).parents[2].joinpath("pyproject.toml").read_text())["project"]
    assert server.manage("--version").strip() == project["version"]


def test_a_port_in_use_is_one_line(server):
    port = urlsplit(server.url).port
    result = lifeserver("serve", "--port", port, environment=server.environment)
    assert result.returncode == 1
    assert re.fullmatch(rf".*Cannot listen on 127.0.0.1:{port}: Address already in use. .*--port.*\n", result.stderr)


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("LIFESERVER_PUBLIC_URL", "life.example.org", "like https://"),
        ("LIFESERVER_MAX_SOCKETS", "12,000", "a plain number"),
        ("LIFESERVER_MAX_SOCKETS", "-1", "a plain number"),
    ],
)
def test_a_faulty_setting_is_one_line(server, name, value, advice):
    result = lifeserver("serve", environment={**server.environment, name: value})
    assert result.returncode == 1
    assert re.fullmatch(f"{name} must be {advice}.*\n", result.stderr)


def test_compiling_is_announced_once_and_only_when_it_happens(caplog):
    caplog.set_level(logging.INFO, "lifeserver")
    first, second = numba.njit(lambda: 1), numba.njit(lambda: 2)
    for _ in range(2):
        with event.install_listener("numba:compile", CompilerNotice()):
            first(), second()
    assert caplog.text.count("Compiling the engine") == 1


def test_an_unknown_host_is_refused_and_the_log_names_the_setting(server):
    assert fetch(server.url, headers={"Host": "other.test"}).status_code == 400
    assert "add 'other.test' to LIFESERVER_ALLOWED_HOSTS." in server.logs()
    assert "DisallowedHost(" not in server.logs()


def test_probes_are_answered_by_any_name(server):
    assert fetch(f"{server.url}/healthz", headers={"Host": "10.1.2.3"}).json() == {"status": "ok"}
    ready = fetch(f"{server.url}/readyz", headers={"Host": "10.1.2.3"})
    assert (ready.status_code, ready.json()) == (200, {"status": "ok", "database": "ok", "worker": "ok"})


def test_each_installation_makes_a_secret_of_its_own(server, settings):
    key = settings.DATA_DIR / "secret_key"
    assert key.read_text() == settings.SECRET_KEY != (server.folder / "data" / "secret_key").read_text()
    assert len(settings.SECRET_KEY) >= 50
    assert not key.stat().st_mode & 0o077
