"""Searches on real servers."""

import signal

import psycopg

from jobs.models import Job
from tests.support.library import guest_client
from tests.support.searching import SEED, census_of
from tests.support.services import eventually

PATIENCE = 200  # seconds, since a search gives way to everything else on the machine
SOUPS = 3000


def ended(api, search):
    path = f"searches/{search['id']}/"
    eventually(lambda: api.get(f"{path}progress/").json()["state"] not in Job.UNFINISHED, PATIENCE, 0.1)
    return api.get(path).json()


def test_an_explosive_rule_stops_after_its_first_soups(server):
    api = guest_client(server)
    search = ended(api, api.post("searches/", json={"rule": "Seeds", "soups": 1_000_000}).json())
    assert (search["state"], search["stopped"], search["soups_done"]) == ("done", "explosive", 100)
    assert len(search["undetermined"]) == search["undetermined_count"] > 50
    assert "This rule explodes" in api.get(f"{server.url}/explore?rule=Seeds").text


def freeze_amid_a_search(worker, api, database):
    """Stop the worker while it holds a later shard of a new search. Returns both, unless the search got away."""
    search = api.post("searches/", json={"soups": SOUPS, "seed": SEED}).json()
    shards = (
        "SELECT job.id, job.state, job.priority FROM jobs_job job JOIN searches_search search"
        " ON job.subject = 'search:' || search.id WHERE slug = %s AND job.state IN ('queued', 'running')"
    )

    def held():
        rows = database.execute(shards, [search["id"]]).fetchall()
        return [job for job, *standing in rows if standing == ["running", Job.Priority.IDLE]], not rows

    eventually(lambda: any(held()), PATIENCE, 0.01)
    worker.popen.send_signal(signal.SIGSTOP)
    # A shard whose row is locked may yet be ended by a commit that the worker has already sent.
    free = "SELECT id FROM jobs_job WHERE id = ANY(%s) AND state = 'running' FOR UPDATE SKIP LOCKED"
    if row := database.execute(free, [held()[0]]).fetchone():
        return search, row[0]
    worker.popen.send_signal(signal.SIGCONT)
    api.delete(f"searches/{search['id']}/")
    return None


def test_a_search_survives_kill_9_with_no_soup_lost_or_counted_twice(cluster):
    worker, api = cluster.workers[0], guest_client(cluster)
    with psycopg.connect(cluster.environment["DATABASE_URL"], autocommit=True) as database:
        try:
            search, shard = eventually(lambda: freeze_amid_a_search(worker, api, database), PATIENCE)
        finally:
            worker.kill()
            worker.start()
        # This spares the seconds in which a silent job is still believed to be running.
        database.execute(
            "UPDATE jobs_job SET touched = touched - interval '1 minute' WHERE id = %s AND attempts = 1", [shard]
        )
    expected, last = census_of(range(SOUPS)), ended(api, search)
    assert f"{shard} was lost" in cluster.logs()
    assert (last["state"], last["soups_done"]) == ("done", SOUPS)
    assert {key: last[key] for key in expected} == expected
