"""Each release's data opens whole, through the migrations since. So do its backup, and its move to PostgreSQL."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from django.core.management import CommandError, call_command

from engine import evolve, read_pattern, write_pattern
from tests.releases import RELEASES
from tests.releases.visits import Visitor, as_much_as, new_data_folder
from tests.support.deployment import Deployment
from tests.support.library import BLOCK, R_PENTOMINO
from tests.support.probes import documented, fetch
from tests.support.samples import GOSPER_GUN
from tests.support.services import eventually


@pytest.fixture(scope="module", params=RELEASES, ids=lambda release: release.name)
def upgraded(request, tmp_path_factory):
    """Today's server on that release's data. A replay changes rooms, so the tests replay on copies."""
    release, folder = request.param, tmp_path_factory.mktemp("release")
    with closing(sqlite3.connect(new_data_folder(folder) / "lifeserver.sqlite3")) as database:
        database.executescript((release / "database.sql").read_text("utf-8"))
    with Deployment(folder) as server:
        server.recording = json.loads((release / "visits.json").read_bytes())
        yield server


def replay(recording, url):
    visitor = Visitor(url, recording["credentials"])
    assert len(recording["visits"]) > 50
    for visit in recording["visits"]:
        assert as_much_as(visit["answer"], visitor.visit(*visit["request"])) == visit["answer"], visit["request"]


def test_a_backup_of_the_upgraded_data_gives_every_answer_that_the_release_gave(upgraded, tmp_path):
    upgraded.manage("backup", tmp_path / "data")
    with Deployment(tmp_path) as restored:
        replay(upgraded.recording, restored.url)


def test_moved_to_postgresql_as_the_manual_says_it_gives_them_too(upgraded, cluster, tmp_path):
    url = cluster.postgres.create_database(f"moved_{upgraded.folder.name}")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for start, database in {"lifeserver dumpdata": "", "lifeserver migrate": url}.items():
        environment = {**upgraded.environment, "PATH": path, "DATABASE_URL": database}
        subprocess.run(documented("deployment.md", start), shell=True, env=environment, cwd=tmp_path, check=True)
    with Deployment(tmp_path, DATABASE_URL=url, LIFESERVER_DATA_DIR=str(upgraded.folder / "data")) as moved:
        replay(upgraded.recording, moved.url)


def test_its_abandoned_guest_expires_unasked(upgraded):
    eventually(lambda: "Expired 0 empty rooms and 1 abandoned guests" in upgraded.logs())
    assert (
        fetch(f"{upgraded.url}/api/v1/me/", headers=upgraded.recording["credentials"]["abandoned"]).status_code == 401
    )


def test_a_backup_overwrites_nothing(db, tmp_path):
    (earlier := tmp_path / "lifeserver.sqlite3").write_text("Monday's")
    with pytest.raises(CommandError, match="File exists"):
        call_command("backup", tmp_path)
    assert earlier.read_text() == "Monday's"


def test_its_patterns_become_findable_by_name_mechanism_and_first_generations(upgraded):
    api = httpx.Client(
        base_url=f"{upgraded.url}/api/v1/", headers=upgraded.recording["credentials"]["guest"], timeout=60
    )

    def found(rle, generations):
        source = write_pattern(evolve(read_pattern(rle), generations))
        return {row["preset"] and row["slug"] for row in api.post("patterns/search/", content=source).json()["results"]}

    assert api.get("patterns/?q=gliders&preset=true").json()["results"][0]["slug"] == "glider"
    assert found(R_PENTOMINO, 1) == {"r-pentomino"}
    eventually(lambda: found(GOSPER_GUN, 1000) == {"gosper-glider-gun", False}, 120)  # False for people's own


def test_its_patterns_become_findable_by_their_parts(upgraded):
    def with_blocks():
        address, headers = (
            f"{upgraded.url}/api/v1/patterns/search/?part=true",
            upgraded.recording["credentials"]["guest"],
        )
        rows = httpx.post(address, content=BLOCK, headers=headers, timeout=60).json()["results"]
        return {row["preset"] for row in rows if (row["population"], row["match_count"]) == (36, 2)}

    eventually(lambda: with_blocks() == {True, False}, 120)  # the Gosper gun as a preset, and as someone's own
