"""Jobs in both real deployments."""

import random

import httpx
import psutil

from tests.support.library import ENDLESS, GLIDER_TURNED_AND_LATER, guest_client, job_in
from tests.support.samples import GLIDER
from tests.support.services import eventually


def test_short_work_is_answered_directly_to_anyone(deployment):
    with httpx.Client(base_url=f"{deployment.url}/api/v1/", timeout=60) as api:
        moved = api.post("evolve/?generations=4", content=GLIDER)
        assert (moved.status_code, moved.json()["x"], moved.json()["y"]) == (200, 1, 1)
        found = api.post("identify/", content=GLIDER).json()
        assert [found[key] for key in ("kind", "period", "dx", "dy", "apgcode")] == ["spaceship", 4, 1, 1, "xq4_153"]


def test_long_work_is_a_job_to_poll_and_cancel(deployment):
    api = guest_client(deployment)
    answer = api.post("evolve/", **ENDLESS)
    assert (answer.status_code, answer.json()["state"], answer.json()["result"]) == (202, "running", None)
    assert api.delete(f"jobs/{answer.json()['id']}/").json()["state"] == "cancelled"


def test_the_library_works_from_the_first_start(deployment):
    api = guest_client(deployment)
    saved = api.post("patterns/", json={"source": GLIDER_TURNED_AND_LATER, "name": "Zéphyr\0", "tags": "a_b"}).json()
    assert [duplicate["slug"] for duplicate in saved["duplicates"]][:1] == ["glider"]
    for query in ({"q": "ZEPH"}, {"tag": "a_b"}):
        assert [row["slug"] for row in api.get("patterns/", params=query).json()["results"]] == [saved["slug"]]
    assert api.post(f"patterns/{saved['slug']}/like/").json()["likes"] == 1
    assert api.get(saved["animation"]).content.startswith(b"GIF89a")
    assert api.post(f"patterns/{saved['slug']}/fork/").json()["apgcode"] == "xq4_153"
    assert api.delete(f"patterns/{saved['slug']}/").status_code == 204


def test_a_long_rule_fits_the_database_and_its_indexes(deployment):
    api, weights = guest_client(deployment), random.Random(1).randbytes(99 * 99).hex()  # which do not compress
    saved = api.post("patterns/", content=f"x = 1, y = 1, rule = R49,C0,S2-3,B3,NW{weights}\no!").json()
    assert len(saved["rule"]) > 19_000
    found = api.get("patterns/", params={"rule": saved["rule_key"]}).json()["results"]
    assert [row["rule"] for row in found] == [saved["rule"]]
    api.delete(f"patterns/{saved['slug']}/")


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_after_kill_9_job_processes_die_and_their_work_is_picked_up_again(deployment):
    host, api = (deployment.workers or deployment.webs)[0], guest_client(deployment)
    lost = api.post("evolve/", params={**ENDLESS["params"], "wait": False}, json=ENDLESS["json"]).json()
    eventually(lambda: api.get(f"jobs/{lost['id']}/").json()["progress"], 60)
    children = psutil.Process(host.popen.pid).children(recursive=True)
    assert len(children) >= 2
    host.kill()
    try:
        eventually(lambda: all(map(is_gone, children)), 10)
    finally:
        host.start()

    eventually(lambda: f"{lost['id']} was lost" in deployment.logs(), 60)
    job_in("running", api, lost)
    api.delete(f"jobs/{lost['id']}/")
    assert api.post("identify/", content=GLIDER).json()["apgcode"] == "xq4_153"
