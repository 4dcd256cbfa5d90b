"""Processes and services that die, freeze and restart while people edit. benchmarks/load times the recoveries."""

import re
import signal
from contextlib import contextmanager

import psycopg

from tests.support.clients import Person
from tests.support.deployment import Deployment
from tests.support.services import eventually


def query(fleet, sql, *values):
    with psycopg.connect(fleet.environment["DATABASE_URL"]) as connection:
        return connection.execute(sql, values).fetchall()


def host_of(fleet, room):
    """The worker that took the room over last."""
    [row] = query(fleet, "SELECT id, epoch FROM rooms_room WHERE slug = %s", room)
    [worker] = [w for w in fleet.workers if "Hosting room {} in epoch {}\n".format(*row) in w.log.read_text()]
    return worker


@contextmanager
def frozen(worker):
    worker.popen.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        worker.popen.send_signal(signal.SIGCONT)


def prolong_lease(fleet, room):
    """So that nothing but its holder's lock can free the room. Return the holder."""
    sql = "UPDATE rooms_room SET leased_until = now() + interval '1 hour' WHERE slug = %s RETURNING holder"
    return query(fleet, sql, room)[0][0]


def locks(fleet):
    """The process in PostgreSQL that holds each worker's lock."""
    rows = query(fleet, "SELECT classid, objid, pid FROM pg_locks WHERE locktype = 'advisory'")
    return {f"{high:08x}{low:08x}": pid for high, low, pid in rows}


def deaths(fleet):
    return fleet.logs().count("A worker has died")


def test_rooms_spread_over_the_workers(fleet):
    ada = Person(fleet.url)
    rooms = [ada.new_room() for _ in range(8)]
    for room in rooms:
        ada.do(room, "step")
    assert {host_of(fleet, room) for room in rooms} == set(fleet.workers)


def test_a_killed_workers_rooms_run_again_before_their_leases_end(fleet, editing):
    with editing(fleet) as crowd:
        worker = host_of(fleet, crowd.room)
        with frozen(worker):
            prolong_lease(fleet, crowd.room)
            worker.kill()
    worker.start()


def test_a_terminated_worker_hands_its_rooms_over(fleet, editing):
    with editing(fleet) as crowd:
        worker = host_of(fleet, crowd.room)
        room_id = re.findall(r"Hosting room (\d+)", worker.log.read_text())[-1]
        worker.stop()
    assert worker.popen.returncode == 0
    assert f"Released room {room_id}\n" in worker.log.read_text()
    worker.start()


def test_a_worker_that_wakes_after_its_lease_changes_nothing(fleet, editing):
    with editing(fleet) as crowd:
        worker, deaths_before = host_of(fleet, crowd.room), deaths(fleet)
        with frozen(worker):
            crowd.wait_for_progress()
        for _ in range(5):
            crowd.wait_for_progress()
    assert host_of(fleet, crowd.room) is not worker
    assert deaths(fleet) == deaths_before


def test_a_worker_that_is_wrongly_taken_for_dead_changes_nothing_and_locks_again(fleet, editing):
    with editing(fleet) as crowd:
        worker = host_of(fleet, crowd.room)
        with frozen(worker):
            name = prolong_lease(fleet, crowd.room)
            query(fleet, "SELECT pg_terminate_backend(%s)", locks(fleet)[name])
            crowd.wait_for_progress()
        eventually(lambda: name in locks(fleet))
    assert host_of(fleet, crowd.room) is not worker


def test_people_carry_on_when_a_web_process_is_killed(fleet, editing):
    with editing(fleet):
        fleet.webs[1].kill()
    fleet.webs[1].start()


def check_the_outage_shows(crowd):
    response = crowd.owner.send(crowd.room, "play")
    assert (response.status_code, response.json()["code"]) == (503, "unavailable")
    eventually(lambda: crowd.all(lambda editor: editor.statuses[-1:] == [False]))
    return response.json()


def test_redis_can_restart_empty(fleet, editing):
    with editing(fleet) as crowd:
        fleet.redis.stop()
        try:
            assert check_the_outage_shows(crowd)["id"]
        finally:
            fleet.redis.start()
        eventually(lambda: crowd.all(lambda editor: editor.statuses[-1]))
    newcomer = Person(fleet.url)
    newcomer.do(newcomer.new_room(), "step")


def test_postgres_can_restart(fleet, editing):
    with editing(fleet) as crowd:
        workers, deaths_before = locks(fleet).keys(), deaths(fleet)
        fleet.postgres.stop()
        try:
            check_the_outage_shows(crowd)
        finally:
            fleet.postgres.start()
        eventually(lambda: locks(fleet).keys() == workers)
    assert (len(workers), deaths(fleet)) == (2, deaths_before)


def test_every_acknowledged_edit_and_turn_survives_killing_the_embedded_server(tmp_path, editing):
    with Deployment(tmp_path) as deployment, editing(deployment):
        ada = Person(deployment.url)
        match = ada.http.post("matches/", json={"opponent": "computer", "seed": 1, "clock": 600}).json()["slug"]
        ada.do(match, "turn")
        deployment.webs[0].kill()
        deployment.webs[0].start()
        eventually(lambda: ada.http.get(f"rooms/{match}/match/").json().get("round") == 2, 120)
        assert ada.do(match, "turn")["generation"] == 3
