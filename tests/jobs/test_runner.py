"""The runner in this process, with real job processes."""

from datetime import timedelta

import psutil
import pytest
from django.db import transaction
from django.utils import timezone

from common.errors import Refusal
from engine import LifeError
from jobs import limits, queue
from jobs import runner as runner_module
from jobs.models import Job
from jobs.results import finish
from patterns import services
from patterns.computing import work
from tests.support.library import ENDLESS
from tests.support.samples import GLIDER
from tests.support.services import eventually


def endless(asker="someone"):
    return queue.submit(work.evolve, ENDLESS["json"]["source"].encode(), ENDLESS["params"], asker=asker)


def process_of(runner, job):
    return psutil.Process(eventually(lambda: runner.running.get(job)).process.pid)


def ended(job):
    return queue.wait(job, seconds=20)


def test_cancelling_kills_the_niced_process(runner):
    job = endless()
    process = process_of(runner, job)
    assert process.nice() > psutil.Process().nice()
    eventually(lambda: process.nice() >= 10)
    queue.cancel(job)
    process.wait(5)
    assert ended(job).state == "cancelled"


def test_one_askers_long_jobs_leave_room_for_others(runner):
    greedy = [endless() for _ in range(4)]
    assert queue.run(work.identify, GLIDER.encode(), asker="another")["apgcode"] == "xq4_153"
    assert [queue.wait(job, seconds=0).state for job in greedy] == ["running", "running", "queued", "queued"]


def test_running_work_gives_its_dict_its_bytes_or_its_error_and_leaves_no_row(runner):
    assert queue.run(work.evolve, b"3o!", {"generations": 1}, asker="someone")["height"] == 3
    assert queue.run(work.png, b"3o!", asker="someone").startswith(b"\x89PNG")
    with pytest.raises(Refusal) as refusal:
        queue.run(work.identify, b"bo$?", asker="someone")
    assert (refusal.value.code, refusal.value.facts) == ("unreadable_pattern", {"line": 1, "column": 4})
    assert not Job.objects.exists()


def test_work_is_killed_at_the_callers_time_limit(runner):
    with pytest.raises(Refusal) as refusal:
        queue.run(work.evolve, ENDLESS["json"]["source"].encode(), ENDLESS["params"], asker="someone", seconds=2)
    assert refusal.value.code == "out_of_time"
    eventually(lambda: not runner.running, 5)


def test_work_that_never_got_a_turn_is_not_blamed(transactional_db):
    with pytest.raises(Refusal) as refusal:
        queue.run(work.identify, b"3o!", asker="someone", seconds=0.05)
    assert refusal.value.code == "busy"


def test_a_job_that_overruns_is_killed(runner, monkeypatch):
    monkeypatch.setattr(runner_module, "GRACE_SECONDS", -limits.JOB_SECONDS)
    assert ended(endless()).error["code"] == "out_of_time"


def test_a_job_whose_process_keeps_dying_is_given_up(runner):
    job = endless()
    for attempt in range(1, limits.JOB_ATTEMPTS + 1):
        eventually(lambda attempt=attempt: Job.objects.filter(attempts=attempt).exists())
        process_of(runner, job).kill()
    assert ended(job).error["code"] == "job_lost"


def test_stopping_hands_jobs_back(runner):
    job = endless()
    process = process_of(runner, job)
    runner.stop()
    process.wait(5)
    assert Job.objects.values_list("state", "attempts").get() == ("queued", 0)


def test_a_pattern_whose_analysis_was_lost_in_a_crash_is_still_classified(runner):
    with transaction.atomic():
        pattern = services.save_pattern(GLIDER.encode(), owner=None)
        pattern.jobs.update(state="running", attempts=1, touched=timezone.now() - timedelta(minutes=1))
    eventually(lambda: pattern.refresh_from_db() or pattern.apgcode == "xq4_153")


@pytest.mark.django_db
def test_the_sweep_picks_up_lost_jobs_and_forgets_old_ones():
    def job(state, age):
        return Job.objects.create(state=state, attempts=1, touched=timezone.now() - timedelta(seconds=age))

    lost, alive, recent, waiting = job("running", 10), job("running", 1), job("done", 3000), job("queued", 9000)
    job("failed", 4000)
    runner_module.sweep()
    finish(lost, LifeError("A runner that wakes up too late is not heard."))
    expected = {lost.pk: "queued", alive.pk: "running", recent.pk: "done", waiting.pk: "queued"}
    assert dict(Job.objects.values_list("pk", "state")) == expected
