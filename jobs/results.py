"""What becomes of a job's outcome."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from common.errors import body_of
from engine import LifeError
from jobs.models import Job
from jobs.registry import registered
from jobs.work import Outcome


def still_held(job: Job) -> QuerySet[Job]:
    """The job's row, unless it has been cancelled, deleted or handed to another runner."""
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts)


@transaction.atomic
def finish(job: Job, outcome: Outcome | LifeError) -> None:
    on_finish = registered[job.work].on_finish if job.subject and job.work in registered else None
    ending: dict[str, Any] = {"state": Job.State.DONE, "progress": 1}
    if isinstance(outcome, LifeError):
        ending = {"state": Job.State.FAILED, "error": body_of(outcome)}
    elif not on_finish:
        ending["output" if isinstance(outcome, bytes) else "result"] = outcome
    if still_held(job).update(**ending, source=None, touched=Now()) and on_finish:
        on_finish(job, outcome)
