"""The runner in this process, with real job processes."""

from datetime import timedelta

import psutil
import pytest
from django.db import transaction
from django.utils import timezone

from engine import LifeError
from patterns import limits, services
from patterns.jobs import queue
from patterns.jobs import runner as runner_module
from patterns.jobs.results import finish
from patterns.models import Job
from tests.support.library import ENDLESS
from tests.support.samples import GLIDER
from tests.support.services import eventually


def endless(asker="someone"):
    return queue.submit("evolve", ENDLESS["json"]["source"].encode(), asker=asker, **ENDLESS["params"])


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
    assert queue.result_of("identify", GLIDER.encode(), asker="another")["apgcode"] == "xq4_153"
    assert [queue.wait(job, seconds=0).state for job in greedy] == ["running", "running", "queued", "queued"]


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


def test_a_pattern_whose_analysis_was_lost_in_a_crash_is_still_classified(runner, ada):
    with transaction.atomic():
        pattern = services.save_pattern(GLIDER.encode(), owner=ada.user)
        pattern.jobs.update(state="running", attempts=1, touched=timezone.now() - timedelta(minutes=1))
    eventually(lambda: ada.get(f"patterns/{pattern.slug}/").json()["apgcode"] == "xq4_153")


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
