"""Asking for work, and waiting for it."""

import asyncio
import json
import logging
import time
from contextlib import suppress
from typing import Any

from asgiref.sync import async_to_sync
from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models.functions import Now
from taskiq.exceptions import SendTaskError

from common.errors import Refusal
from jobs import limits, payloads
from jobs.models import Job, Piece
from jobs.registry import registered
from jobs.tasks import look_for_jobs
from jobs.work import Outcome, Work, is_servers_fault, name_of

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 45  # for what cannot be answered with a job: a download, a picture, the reading of an upload


def announce() -> None:
    async def send() -> None:
        await asyncio.wait_for(look_for_jobs.kiq(), 1)

    try:
        async_to_sync(send)()
    except (SendTaskError, TimeoutError):
        logger.warning("The task queue cannot be reached; jobs wait until a worker looks for them.")


def enqueue(
    work: Work, source: bytes = b"", arguments: dict[str, Any] | None = None, *, most: int | None = None, **fields: Any
) -> Job:
    """Queue a job with these fields, unless its asker has `most` like it. It may be part of a transaction."""
    if name_of(work) not in registered:
        raise LookupError(f"{name_of(work)} has not been registered as work.")
    is_small = len(source) <= payloads.PIECE_BYTES
    job = Job(work=name_of(work), arguments=arguments or {}, source=source if is_small else None, **fields)
    with transaction.atomic():
        alike = Job.objects.filter(state__in=Job.UNFINISHED, priority=job.priority, asker=job.asker)
        if most and alike.count() >= most:
            detail = f"You have {most} unfinished jobs. Wait for one, or cancel it."
            raise Refusal("too_many_jobs", detail, retry_after=2)
        job.save(force_insert=True)
    if not is_small:
        row = Job.objects.filter(pk=job.pk)
        try:
            row.update(source=payloads.store(job, Piece.SOURCE, source))
        except DatabaseError:
            with suppress(DatabaseError):  # the sweep will see to it
                row.delete()
            raise
    if job.priority < Job.Priority.BULK:  # nobody waits for those
        transaction.on_commit(announce)
    return job


def submit(
    work: Work, source: bytes, arguments: dict[str, Any] | None = None, *, asker: str, owner_id: int | None = None
) -> Job:
    """Queue a job that the asker will poll."""
    most = limits.JOBS_PER_PERSON if owner_id else limits.JOBS_PER_ADDRESS
    return enqueue(work, source, arguments, most=most, asker=asker, owner_id=owner_id)


def run(
    work: Work, source: bytes, arguments: dict[str, Any] | None = None, *, asker: str, seconds: float = PATIENCE_SECONDS
) -> Any:
    """Have the work done in a job process, and return its dict or bytes, or raise its error as a Refusal.

    It is killed with `out_of_time` once it has run for `seconds`, and is `busy` if it never gets its turn.
    This blocks, so call it from a sync thread, outside any transaction.
    """
    job = enqueue(
        work, source, arguments, most=limits.BLOCKING_JOBS_PER_ASKER, asker=asker, priority=Job.Priority.BLOCKING
    )
    try:
        job = wait(job, seconds=PATIENCE_SECONDS, running_seconds=0)
        if job.state == Job.State.RUNNING:
            job = wait(job, seconds=seconds)
        if job.state == Job.State.RUNNING:
            raise Refusal("out_of_time", f"This takes more than the {seconds:g} s that it may.")
        return outcome_of(job)
    finally:
        Job.objects.filter(pk=job.pk).delete()  # its runner sees this at its next heartbeat, and kills the process


@transaction.atomic
def demand(work: Work, subject: str, arguments: dict[str, Any], *, asker: str, most: int | None = None) -> Job:
    """The job that makes this from a subject, at the front of the queue. All who ask share one, and its result."""
    jobs = Job.objects.filter(subject=subject, work=name_of(work)).defer("output")
    job = next((job for job in jobs if job.arguments == arguments), None)
    if job is None:
        return enqueue(work, b"", arguments, most=most, subject=subject, asker=asker, priority=Job.Priority.BLOCKING)
    row = Job.objects.filter(pk=job.pk)
    if job.error and is_servers_fault(job.error):
        row.update(state=Job.State.QUEUED, error=None, source=b"", attempts=0)
        job.state = Job.State.QUEUED
    if job.state in Job.UNFINISHED:
        row.update(priority=Job.Priority.BLOCKING, asker=asker)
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
        pause = min(pause * 1.3, 0.1)
        state = rows.values_list("state", flat=True).first()
        if state == Job.State.RUNNING and running_seconds is not None:
            deadline = min(deadline, time.monotonic() + running_seconds)
    if latest := rows.defer("source").first():
        return latest
    raise Refusal("not_found", "This was deleted while it was being worked on.")


def outcome_of(job: Job) -> Outcome:
    """What a job made, which is empty if its app took that over. Raises a Refusal unless it is done."""
    if job.error:
        raise Refusal(**job.error)
    if job.state != Job.State.DONE:
        raise Refusal("busy", "The server is busy with other work. Try again shortly.", retry_after=5)
    output = payloads.load(job, job.attempts, job.output or b"")
    return dict(json.loads(output)) if job.output_is_json else output


def cancel(job: Job) -> None:
    """Its runner sees this at its next heartbeat, and kills the process."""
    unfinished = Job.objects.filter(pk=job.pk, state__in=Job.UNFINISHED)
    unfinished.update(state=Job.State.CANCELLED, source=None, touched=Now())
