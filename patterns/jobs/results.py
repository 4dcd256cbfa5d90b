"""What becomes of a job's outcome."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from engine import LifeError
from patterns.api.errors import describe
from patterns.computing.work import Outcome
from patterns.jobs.queue import file_arguments
from patterns.models import Job, Kind, PatternFile, Phase, SavedPattern

KEPT_FILES = ("png", "gif", "population")


def still_held(job: Job) -> QuerySet[Job]:
    """The job's row, unless it has been cancelled, deleted or handed to another runner."""
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts)


@transaction.atomic
def finish(job: Job, outcome: Outcome | LifeError) -> None:
    # The pattern is locked before the job, in the same order as by whoever deletes it.
    pattern = SavedPattern.objects.select_for_update().filter(pk=job.pattern_id).first() if job.pattern_id else None
    ending: dict[str, Any]
    match outcome:
        case LifeError():
            ending = {"state": Job.State.FAILED, "error": describe(outcome)}
        case bytes():
            is_kept = pattern and job.work in KEPT_FILES
            ending = {"state": Job.State.DONE, "progress": 1, "output": None if is_kept else outcome}
        case _:
            ending = {"state": Job.State.DONE, "progress": 1, "result": outcome}
    if not still_held(job).update(**ending, source=None, touched=Now()) or pattern is None:
        return
    if job.work == "study":
        refusal = {"identity": {"kind": Kind.UNDETERMINED, "summary": str(outcome)}, "phases": []}
        keep_study(pattern, outcome if isinstance(outcome, dict) else refusal)
        queue_pictures(pattern, in_bulk=job.priority == Job.Priority.BULK)
    elif job.work in KEPT_FILES and isinstance(outcome, bytes):
        PatternFile.objects.get_or_create(pattern=pattern, role=job.work, defaults={"data": outcome})


def classify(pattern: SavedPattern, identity: dict[str, Any]) -> None:
    pattern.identity = identity
    pattern.period = identity.get("period")
    for name in ("kind", "speed", "apgcode", "fingerprint"):
        value = identity.get(name) or ""
        setattr(pattern, name, value if len(value) <= SavedPattern._meta.get_field(name).max_length else "")  # type: ignore[union-attr, operator]


def keep_study(pattern: SavedPattern, study: dict[str, Any]) -> None:
    classify(pattern, study["identity"])
    pattern.save()
    Phase.objects.bulk_create(Phase(pattern=pattern, shape=shape) for shape in study["phases"])


def queue_pictures(pattern: SavedPattern, *, in_bulk: bool) -> None:
    """An import's GIFs wait until someone asks, since thousands of them would fill the disk unseen."""
    for work in ("png",) if in_bulk else ("png", "gif"):
        arguments = file_arguments(pattern)
        Job.objects.create(work=work, pattern=pattern, arguments=arguments, asker=work, priority=Job.Priority.BULK)
