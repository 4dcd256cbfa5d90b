"""Asking for work, and waiting for it."""

import asyncio
import logging
import time
from typing import Any

from asgiref.sync import async_to_sync
from django.db import connection, transaction
from django.db.models.functions import Now
from taskiq.exceptions import SendTaskError

from patterns import limits
from patterns.api.errors import ApiError
from patterns.models import Job, SavedPattern
from patterns.pictures import Behaviour
from patterns.tasks import look_for_jobs

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 45  # for what cannot be answered with a job: a download, a picture, the reading of an upload


def announce() -> None:
    async def send() -> None:
        await asyncio.wait_for(look_for_jobs.kiq(), 1)

    try:
        async_to_sync(send)()
    except (SendTaskError, TimeoutError):
        logger.warning("The task queue cannot be reached; jobs wait until a worker looks for them.")


def submit(work: str, source: bytes, *, asker: str, owner_id: int | None = None, **arguments: Any) -> Job:
    most = limits.JOBS_PER_PERSON if owner_id else limits.JOBS_PER_ADDRESS
    with transaction.atomic():
        if Job.objects.filter(state__in=Job.UNFINISHED, priority=Job.Priority.AWAITED, asker=asker).count() >= most:
            detail = f"You have {most} unfinished jobs. Wait for one, or cancel it."
            raise ApiError(429, "too_many_jobs", detail, retry_after=2)
        transaction.on_commit(announce)
        return Job.objects.create(work=work, source=source, arguments=arguments, asker=asker, owner_id=owner_id)


def queue_analysis(pattern: SavedPattern, *, in_bulk: bool = False) -> Job:
    """Call this in the transaction that saves the pattern, so that no crash can leave one without the other."""
    if in_bulk:  # nobody waits for these
        return Job.objects.create(work="study", pattern=pattern, asker="import", priority=Job.Priority.BULK)
    transaction.on_commit(announce)
    asker = f"uploads:{pattern.owner_id}"
    return Job.objects.create(work="study", pattern=pattern, asker=asker, priority=Job.Priority.BACKGROUND)


def file_arguments(pattern: SavedPattern) -> dict[str, Any]:
    return {"identity": {key: pattern.identity[key] for key in Behaviour._fields if key in pattern.identity}}


def demand(pattern: SavedPattern, work: str, arguments: dict[str, Any]) -> Job:
    """The job that makes this from a pattern, at the front of the queue. All who ask share one, and its result."""
    with transaction.atomic():
        jobs = pattern.jobs.filter(work=work).defer("output")
        job = next((job for job in jobs if job.arguments == arguments), None)
        if job is None:
            transaction.on_commit(announce)
            return Job.objects.create(work=work, pattern=pattern, arguments=arguments, asker=work)
        if Job.objects.filter(pk=job.pk, priority__gt=Job.Priority.AWAITED).update(priority=Job.Priority.AWAITED):
            transaction.on_commit(announce)
        return job


def wait(job: Job, *, seconds: float, running_seconds: float | None = None) -> Job:
    """The job as it is when it has finished, or has run for `running_seconds`, or after `seconds` in all."""
    rows, deadline, pause = Job.objects.filter(pk=job.pk), time.monotonic() + seconds, 0.005
    state: str | None = job.state
    while state in Job.UNFINISHED and time.monotonic() < deadline:
        if connection.vendor == "postgresql" and not connection.in_atomic_block:
            connection.close()  # back to the pool, which a page of new thumbnails would otherwise empty
        time.sleep(pause)
        pause = min(pause * 1.3, 0.2)
        state = rows.values_list("state", flat=True).first()
        if state == Job.State.RUNNING and running_seconds is not None:
            deadline = min(deadline, time.monotonic() + running_seconds)
    if latest := rows.defer("source").first():
        return latest
    raise ApiError(404, "not_found", "This was deleted while it was being worked on.")


def raise_unless_done(job: Job) -> None:
    if job.error:
        raise ApiError(503 if job.error["code"] == "job_lost" else 400, **job.error)
    if job.state != Job.State.DONE:
        raise ApiError(503, "busy", "The server is busy with other work. Try again shortly.", retry_after=5)


def result_of(work: str, source: bytes, *, asker: str, owner_id: int | None = None) -> dict[str, Any]:
    """Have the work done in a job process, and wait for it."""
    job = wait(submit(work, source, asker=asker, owner_id=owner_id), seconds=PATIENCE_SECONDS)
    Job.objects.filter(pk=job.pk).delete()
    raise_unless_done(job)
    return dict(job.result or {})


def cancel(job: Job) -> None:
    """Its runner sees this at its next heartbeat, and kills the process."""
    unfinished = Job.objects.filter(pk=job.pk, state__in=Job.UNFINISHED)
    unfinished.update(state=Job.State.CANCELLED, source=None, touched=Now())
