"""A server that is short of memory or of disk."""

import os
import resource
import sys

import httpx
import psutil
import pytest

from tests.support.deployment import Deployment
from tests.support.library import guest_client
from tests.support.samples import GLIDER
from tests.support.services import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It limits another process, as only Linux can.")

LIMITED = """
import resource
from lifeserver.cli import main

if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (2 * 2**30, 2 * 2**30))
    main()
"""


@pytest.fixture(scope="module")
def limited(tmp_path_factory):
    """`serve` under a hard limit of 2 GiB."""
    folder = tmp_path_factory.mktemp("limited")
    (folder / "limited.py").write_text(LIMITED)
    server = Deployment(folder)
    server.environment["PYTHONPATH"] = os.pathsep.join([str(folder), *sys.path])
    server.url = server.add_web(("limited", "serve")).url
    yield server
    server.close()


@pytest.fixture
def fill_disk(limited):
    """Returns a function after which no file of the server's can be written past its first bytes."""
    process = psutil.Process(limited.webs[0].popen.pid)
    before = process.rlimit(resource.RLIMIT_FSIZE)
    yield lambda: process.rlimit(resource.RLIMIT_FSIZE, (16, before[1]))
    process.rlimit(resource.RLIMIT_FSIZE, before)
    eventually(lambda: httpx.get(f"{limited.url}/readyz").status_code == 200)


def test_jobs_run_under_a_hard_memory_limit_below_their_own(limited):
    api = guest_client(limited)
    saved = api.post("patterns/", content=GLIDER).json()
    eventually(lambda: api.get(f"patterns/{saved['slug']}/").json()["apgcode"] == "xq4_153", 120)
    assert api.get(saved["animation"]).content.startswith(b"GIF89a")


def test_a_server_that_cannot_write_is_not_ready_and_blames_its_disk(limited, fill_disk):
    api = guest_client(limited)
    commands = f"rooms/{api.post('rooms/', json={}).json()['slug']}/commands/"
    fill_disk()
    eventually(lambda: httpx.get(f"{limited.url}/readyz").json()["database"] == "down")
    for answer in (
        httpx.get(f"{limited.url}/readyz"),
        api.post("patterns/", content=GLIDER),
        api.post("patterns/", content=GLIDER + " " * 2**22),
        api.post("identify/", content=GLIDER),
        api.post(commands, json={"type": "paint", "cells": [[0, 0]]}),
    ):
        assert answer.status_code == 503
        assert "disk" in answer.json()["detail"]
    read = api.get("patterns/glider/")  # SQLite may have to write its log's index even to read
    assert read.status_code == 200 or "disk" in read.json()["detail"]
