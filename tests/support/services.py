"""Real Redis and PostgreSQL servers on free loopback ports."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg
import pytest

needs_golly = pytest.mark.skipif(not shutil.which("bgolly"), reason="bgolly is not installed")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(condition, seconds=20, interval=0.05):
    """Poll until the condition returns something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(interval)
    return result


def accepts_connections(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def program(name, *folders):
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    return found or pytest.skip(f"{name} is not installed")


def chromium_options():
    """For Playwright's `launch`. The headless shell is the same engine, at half the cost."""
    offline = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    return {"executable_path": shutil.which("chromium-headless-shell") or program("chromium"), "args": offline}


class Redis:
    def __init__(self):
        self.program = program("redis-server")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        options = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen([self.program, *options], stdout=subprocess.DEVNULL)
        eventually(lambda: accepts_connections(self.port))

    def stop(self):
        self.process.kill()
        self.process.wait()


class Postgres:
    def __init__(self):
        debian_folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self.bin = Path(program("initdb", *debian_folders)).parent
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="lifeserver-postgres-"))
        self.user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        self.run("initdb", "--username=life", "--auth=trust", "--encoding=UTF8", "--no-sync")

    def run(self, name, *arguments):
        command = [self.bin / name, "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}"
        self.run("pg_ctl", "start", "--wait", "-o", options, "-l", self.folder / "log")

    def stop(self):
        self.run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)

    def url(self, database):
        return f"postgres://life@127.0.0.1:{self.port}/{database}"

    def create_database(self, name):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f'CREATE DATABASE "{name}"')
        return self.url(name)
