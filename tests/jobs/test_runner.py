"""The runner in this process, with real job processes."""

import errno
from datetime import timedelta
from types import SimpleNamespace

import psutil
import pytest
from django.db import transaction
from django.utils import timezone

from common.errors import Refusal
from engine import LifeError
from jobs import limits, payloads, queue
from jobs import process as process_module
from jobs import runner as runner_module
from jobs.models import Job, Piece
from jobs.results import finish
from jobs.work import unwatched
from lifeserver import health
from patterns import services
from patterns.computing import work
from tests.support.library import ENDLESS
from tests.support.samples import GLIDER, GOSPER_GUN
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
    eventually(lambda: Job.objects.filter(state="queued", spent__gte=limits.SHORT_SECONDS).count() == 2, 20)
    assert [queue.wait(job, seconds=0).state for job in greedy] == ["running", "running", "queued", "queued"]
    assert not Job.objects.filter(state="queued", attempts__gt=0).exists()


def test_short_work_is_done_while_long_jobs_fill_the_worker_and_the_queue(runner):
    for guest in range(12):
        endless(f"guest {guest}")
        endless(f"guest {guest}")
    assert queue.run(work.gif, GLIDER.encode(), asker="guest 0").startswith(b"GIF89a")
    assert ended(queue.submit(work.evolve, b"3o!", {"generations": 1}, asker="another")).state == "done"
    assert Job.objects.filter(state="queued", spent=0).exists()  # so neither waited for the others to be tried


def test_a_job_that_had_to_make_way_gets_its_turn_in_the_long_lane(runner, settings):
    settings.JOB_PROCESSES = 1
    first = endless("one")
    process_of(runner, first)
    second = endless("another")
    eventually(lambda: Job.objects.filter(pk=second.pk, state="queued", spent__gt=0).exists(), 20)
    queue.cancel(first)
    eventually(lambda: (slot := runner.slots.get(second)) and slot.is_long)


def test_large_sources_and_outputs_go_in_pieces_which_are_then_swept_away(runner, monkeypatch):
    monkeypatch.setattr(payloads, "PIECE_BYTES", 100)
    source = f"#C {'long ' * 100}\n{GOSPER_GUN}".encode()
    job = ended(queue.submit(work.evolve, source, {"generations": 0}, asker="someone"))
    runner_module.sweep()
    assert len(job.output) <= 100
    assert set(Piece.objects.values_list("attempt", flat=True)) == {1}
    assert queue.outcome_of(job) == work.evolve(source, unwatched, 0)
    job.delete()
    runner_module.sweep()
    assert not Piece.objects.exists()


def test_a_runner_that_can_start_no_process_says_so_and_loses_no_job(runner, monkeypatch):
    def no_memory(*_, **__):
        raise OSError(errno.ENOMEM, "Cannot allocate memory")

    monkeypatch.setattr(health, "worker", SimpleNamespace(is_open=True))
    assert health.ready().status_code == 200
    with monkeypatch.context() as patch:
        patch.setattr(process_module.JobProcess, "__init__", no_memory)
        job = queue.submit(work.identify, b"3o!", asker="someone")
        eventually(runner_module.broken.is_set)
        assert b'"worker": "down"' in health.ready().content
    runner.wake()
    job = ended(job)
    assert (job.state, job.attempts, runner_module.broken.is_set()) == ("done", 1, False)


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


def test_work_that_never_got_a_turn_is_not_blamed(transactional_db, monkeypatch):
    monkeypatch.setattr(queue, "PATIENCE_SECONDS", 0.05)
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
        return Job.objects.create(state=state, source=b"", attempts=1, touched=timezone.now() - timedelta(seconds=age))

    lost, alive, recent, waiting = job("running", 10), job("running", 1), job("done", 3000), job("queued", 9000)
    job("failed", 4000)
    runner_module.sweep()
    finish(lost, LifeError("A runner that wakes up too late is not heard."))
    expected = {lost.pk: "queued", alive.pk: "running", recent.pk: "done", waiting.pk: "queued"}
    assert dict(Job.objects.values_list("pk", "state")) == expected
