"""Lifeserver as real processes, in either deployment."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import httpx

from tests.support.probes import fetch
from tests.support.services import Postgres, Redis, eventually, free_port

STARTUP_SECONDS = 180  # the first start compiles the engine
SERVE = ("lifeserver", "serve")
INHERITED_SETTINGS = ("DJANGO_", "LIFESERVER_", "REDIS_URL", "DATABASE_URL")


class Process:
    """One `python -m` command, logging to a file."""

    def __init__(self, arguments, environment, log):
        self.arguments, self.environment, self.log = arguments, environment, log

    def start(self):
        with self.log.open("ab") as log:
            command = [sys.executable, "-m", *self.arguments]
            self.popen = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
            self.log_start = log.tell()
        eventually(self.has_started, STARTUP_SECONDS)
        return self

    def has_started(self):
        assert self.popen.poll() is None, self.log.read_text()
        return self.is_ready()

    def is_ready(self):
        return b"Worker is ready" in self.log.read_bytes()[self.log_start :]

    def kill(self):
        self.popen.kill()
        self.popen.wait()

    def stop(self):
        self.popen.send_signal(signal.SIGCONT)
        self.popen.terminate()
        try:
            self.popen.wait(10)
        finally:
            self.kill()


class WebProcess(Process):
    def __init__(self, environment, log, command=SERVE):
        port = free_port()
        super().__init__([*command, "--port", str(port)], environment, log)
        self.url = f"http://127.0.0.1:{port}"

    def is_ready(self):
        try:
            return fetch(f"{self.url}/healthz").is_success
        except httpx.TransportError:
            return False


class Deployment(ExitStack):
    """`serve` alone, or with `distributed`, `serve` and `worker` over a Redis and a PostgreSQL of their own."""

    def __init__(self, folder, *, distributed=False, **settings):
        super().__init__()
        self.folder, self.distributed = folder, distributed
        self.webs, self.workers = [], []
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(INHERITED_SETTINGS)},
            "LIFESERVER_DATA_DIR": str(folder / "data"),
            "LIFESERVER_RATE_LIMITS": "off",
            **settings,
        }

    def __enter__(self):
        try:
            if self.distributed:
                self.start_services()
            self.url = self.add_web().url
            if self.distributed:
                self.add_worker()
        except BaseException:
            self.close()
            raise
        return self

    def start_services(self):
        self.redis, self.postgres = Redis(), Postgres()
        self.redis.start()
        self.callback(self.redis.stop)
        self.postgres.start()
        self.callback(self.postgres.remove)
        self.environment.update(REDIS_URL=self.redis.url, DATABASE_URL=self.postgres.create_database("lifeserver"))

    def add_web(self, command=SERVE):
        return self.launch(self.webs, WebProcess(self.environment, self.folder / f"web-{len(self.webs)}.log", command))

    def add_worker(self):
        log = self.folder / f"worker-{len(self.workers)}.log"
        return self.launch(self.workers, Process(["lifeserver", "worker"], self.environment, log))

    def launch(self, processes, process):
        processes.append(process)
        self.callback(process.stop)
        return process.start()

    def manage(self, *arguments):
        """Run a one-off command against this deployment's data, and return what it printed."""
        command = [sys.executable, "-m", "lifeserver", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, check=True, stdout=subprocess.PIPE, text=True).stdout

    def logs(self):
        return "\n".join(process.log.read_text() for process in self.webs + self.workers)
