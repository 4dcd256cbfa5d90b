"""docker-compose.yml without Docker: its own commands, environment and health checks, moved onto loopback."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest
import yaml

from lifeserver.serving import capacity
from tests.support.clients import Person
from tests.support.deployment import STARTUP_SECONDS, Deployment
from tests.support.probes import ROOT, documented, fetch, lifeserver, metrics
from tests.support.samples import GLIDER
from tests.support.services import Postgres, eventually, free_port, program

FILE = ROOT / "docker-compose.yml"
SERVICES = yaml.safe_load(FILE.read_text())["services"]


class Stack(ExitStack):
    def __init__(self, folder):
        super().__init__()
        program("redis-server")
        self.folder, self.postgres, self.processes = folder, Postgres(), {}
        self.ports = {port: free_port() for port in (8000, 9100, 9101, 6379)} | {5432: self.postgres.port}
        self.url = f"http://127.0.0.1:{self.ports[8000]}"
        path = os.pathsep.join([str(Path(sys.executable).parent), str(self.postgres.bin), os.environ["PATH"]])
        settings = {name: self.localise(value) for name, value in SERVICES["web"]["environment"].items()}
        self.environment = Deployment(folder, PATH=path, **settings).environment

    def localise(self, text):
        text = re.sub(r"\$\{\w+:-(.*?)\}", r"\1", re.sub(r"\$\{\w+:\?.*?\}", "secret", text))
        text = re.sub(r"0\.0\.0\.0|(?<=[@/])(postgres|redis)(?=:\d)", "127.0.0.1", text)
        return re.sub(r"\b\d{4}\b", lambda port: str(self.ports[int(port[0])]), text)

    def start(self, name, command=None):
        arguments = shlex.split(command or self.localise(SERVICES[name]["command"]))
        with (self.folder / f"{name}.log").open("ab") as log:
            process = subprocess.Popen(arguments, env=self.environment, cwd=self.folder, stdout=log, stderr=log)
        self.processes[name] = process
        self.callback(process.wait)
        self.callback(process.kill)

    def stop(self, name):
        self.processes[name].terminate()
        assert self.processes.pop(name).wait(15) == 0

    def is_healthy(self, name):
        kind, *command = map(self.localise, SERVICES[name]["healthcheck"]["test"])
        assert kind == "CMD"
        assert all(process.poll() is None for process in self.processes.values()), self.logs()
        return subprocess.run(command, env=self.environment, capture_output=True).returncode == 0

    def wait_for(self, *names):
        for name in names:
            eventually(lambda name=name: self.is_healthy(name), STARTUP_SECONDS, 0.3)

    def is_down(self, *parts):
        response = fetch(f"{self.url}/readyz")
        down = {part for part, state in response.json().items() if state == "down"}
        return response.status_code == 503 and down == {"status", *parts}

    def sql(self, statement, database="lifeserver"):
        with psycopg.connect(self.postgres.url(database), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def logs(self):
        return "\n".join(log.read_text() for log in self.folder.glob("*.log"))


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    """Two web processes and a worker, started at the same moment on an empty database."""
    with Stack(tmp_path_factory.mktemp("compose")) as stack:
        stack.postgres.start()
        stack.callback(stack.postgres.remove)
        user = SERVICES["postgres"]["environment"]["POSTGRES_USER"]  # of which the image makes a role and a database
        stack.sql(f"CREATE ROLE {user} LOGIN SUPERUSER", "postgres")
        stack.sql(f"CREATE DATABASE {user} OWNER {user}", "postgres")
        stack.start("redis")
        stack.wait_for(*SERVICES["web"]["depends_on"])
        stack.start("web"), stack.start("worker"), stack.start("second", "lifeserver serve --port 0")
        stack.wait_for("worker", "web")
        eventually(lambda: stack.logs().count("Lifeserver is at") == 2, STARTUP_SECONDS)
        stack.stop("second")
        yield stack


def test_the_file_is_valid_and_has_no_default_secret():
    check = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.compose-spec", FILE]
    subprocess.run(check, check=True)
    assert set(SERVICES) == {"web", "worker", "redis", "postgres"}
    assert SERVICES["web"]["environment"] == SERVICES["worker"]["environment"]
    assert SERVICES["postgres"]["environment"]["POSTGRES_PASSWORD"].startswith("${POSTGRES_PASSWORD:?")
    assert [port[:10] for service in SERVICES.values() for port in service.get("ports", [])] == ["127.0.0.1:"]


def test_the_web_service_may_open_a_file_for_each_socket_that_it_would_let_in():
    needed = capacity.SOCKETS_PER_PROCESS + capacity.FOR_REQUESTS + capacity.OWN_FILES
    assert SERVICES["web"]["ulimits"]["nofile"] >= needed


def test_the_image_by_itself_runs_the_web_command():
    command = yaml.safe_load(re.search("^CMD (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)[1])
    assert SERVICES["web"]["command"].startswith(shlex.join(command))


def test_processes_that_start_together_migrate_and_load_the_presets_once(stack):
    assert not re.search("Traceback|ERROR", stack.logs())
    [(count, distinct)] = stack.sql("SELECT count(*), count(DISTINCT (app, name)) FROM django_migrations")
    assert count == distinct
    assert Person(stack.url).http.get("patterns/", params={"preset": True}).json()["results"]


def test_web_and_worker_each_report_their_metrics_but_not_on_the_public_port(stack):
    ada = Person(stack.url)
    with ada.connect(ada.new_room()) as socket:
        socket.catch_up(socket.do("play"))
        socket.until("step")
        socket.send("resync")
        socket.until("key")
        web, worker = metrics(stack.ports[9100]), metrics(stack.ports[9101])
    assert (web["lifeserver_viewers"], web["lifeserver_rooms"]) == (1, 0)
    assert min(web["lifeserver_resyncs_total"], web["lifeserver_request_seconds_count"]) >= 1
    assert min(worker["lifeserver_rooms"], worker["lifeserver_tick_lateness_seconds_count"]) >= 1
    assert fetch(f"{stack.url}/metrics").status_code == 404


def test_readiness_names_each_part_that_is_down_and_recovers(stack):
    ada = Person(stack.url)
    stack.stop("worker")
    assert ada.http.post("identify/", params={"wait": False}, content=GLIDER).status_code == 202
    eventually(lambda: stack.is_down("worker"))
    queue = metrics(stack.ports[9100])
    assert (queue["lifeserver_jobs"], queue["lifeserver_job_wait_seconds"] > 1) == (1, True)
    assert not stack.is_healthy("worker")

    stack.stop("redis"), stack.postgres.stop()
    assert stack.is_down("database", "redis", "worker")
    assert not any(map(stack.is_healthy, ("redis", "postgres", "web")))
    assert fetch(f"{stack.url}/healthz").status_code == 200
    assert re.fullmatch(".*Cannot use the database: .*\n", lifeserver("worker", environment=stack.environment).stderr)

    stack.postgres.start(), stack.start("redis"), stack.start("worker")
    stack.wait_for("worker", "web")
    eventually(lambda: metrics(stack.ports[9101])["lifeserver_jobs"] == 0, 60)
    assert "Traceback" not in stack.logs()


def test_the_manuals_backup_restores_what_was_there_then(stack):
    def run(start):
        subprocess.run(
            documented("deployment.md", start), shell=True, env=stack.environment, cwd=stack.folder, check=True
        )

    ada = Person(stack.url)
    room = ada.new_room()
    ada.do(room, "stamp", rle=GLIDER), ada.do(room, "step", generations=8)
    board = ada.board(room)
    run("pg_dump")
    ada.do(room, "clear")

    stack.stop("web"), stack.stop("worker")
    stack.sql("DROP DATABASE lifeserver WITH (FORCE)", "postgres"), stack.sql("CREATE DATABASE lifeserver", "postgres")
    run("pg_restore")
    stack.start("web"), stack.start("worker")
    stack.wait_for("worker", "web")
    assert ada.board(room)["rle"] == board["rle"]
    assert ada.do(room, "rewind", generation=4)["population"] == 5
    assert ada.new_room()
