"""How a job ends, or goes back into the queue."""

import json
import logging
from datetime import timedelta
from typing import Any

from django.db import Error as DatabaseError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from common.errors import Refusal, body_of
from common.storage import disk_fault
from engine import LifeError
from jobs import limits, payloads
from jobs.models import Job
from jobs.registry import registered
from jobs.work import Outcome

logger = logging.getLogger(__name__)

LOST_AFTER = timedelta(seconds=6)
ARRIVES_WITHIN = timedelta(minutes=10)  # a source, unless its web process has died


def still_held(job: Job) -> QuerySet[Job]:
    """The job's row, unless it has been cancelled, deleted or handed to another runner."""
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts)


def finish(job: Job, outcome: Outcome | LifeError) -> None:
    on_finish = registered[job.work].on_finish if job.subject and job.work in registered else None
    ending: dict[str, Any] = {"state": Job.State.DONE, "progress": 1}
    if isinstance(outcome, LifeError):
        ending = {"state": Job.State.FAILED, "error": body_of(outcome)}
    elif not on_finish:
        output = outcome if isinstance(outcome, bytes) else json.dumps(outcome).encode()
        ending.update(output=payloads.store(job, job.attempts, output), output_is_json=isinstance(outcome, dict))
    with transaction.atomic():
        if still_held(job).update(**ending, source=None, touched=Now()) and on_finish:
            on_finish(job, outcome)


def finish_or_say_why_not(job: Job, outcome: Outcome | LifeError) -> None:
    """A disk that has no room for an outcome often has room for saying so."""
    try:
        finish(job, outcome)
    except DatabaseError as error:
        if not (fault := disk_fault(error)):
            raise
        finish(job, fault)


def give_up_or_retry(job: Job) -> None:
    if job.attempts >= limits.JOB_ATTEMPTS:
        finish(job, Refusal("job_lost", f"This job was lost {job.attempts} times, and has been given up."))
    else:
        still_held(job).update(state=Job.State.QUEUED, progress=0)


def hand_back(job: Job, spent: float = 0) -> None:
    """Put a job back in the queue, without a mark against it."""
    still_held(job).update(state=Job.State.QUEUED, progress=0, attempts=job.attempts - 1, spent=max(job.spent, spent))


def sweep() -> None:
    """Pick up jobs whose runner has gone silent, and forget old ones."""
    running = Job.objects.filter(state=Job.State.RUNNING).only("attempts", "subject", "work", "priority")
    for job in running.filter(touched__lt=Now() - LOST_AFTER):
        logger.warning("Job %s was lost in attempt %d", job, job.attempts)
        give_up_or_retry(job)
    ended = Q(
        state__in=set(Job.State) - set(Job.UNFINISHED), touched__lt=Now() - timedelta(seconds=limits.JOB_KEPT_SECONDS)
    )
    never_arrived = Q(state=Job.State.QUEUED, source=None, created__lt=Now() - ARRIVES_WITHIN)
    old = Job.objects.filter(ended | never_arrived)
    if old.exists():  # a delete would take SQLite's write lock even to delete nothing
        old.delete()
    payloads.delete_unused()
