"""The thread that claims jobs from the database, starts their processes, and watches over them."""

import asyncio
import logging
import multiprocessing.connection
import threading
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import F
from django.db.models.functions import Now

from engine.errors import LifeError, OutOfTime
from jobs import limits, tasks
from jobs.models import Job
from jobs.process import JobProcess, wait_until_warm
from jobs.registry import preloaded, registered
from jobs.results import finish, still_held

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 0.5
LOOK_SECONDS = 1
SWEEP_SECONDS = 3
LOST_AFTER = timedelta(seconds=6)
GRACE_SECONDS = 10  # beyond the time limit, at which work stops by itself
PROCESSES_PER_ASKER = 2


@asynccontextmanager
async def run_jobs() -> AsyncIterator[None]:
    """Run jobs in this process's children for as long as the block lasts."""
    runner = Runner()
    runner.start()
    try:
        yield
    finally:
        await asyncio.to_thread(runner.stop)


def give_up_or_retry(job: Job) -> None:
    if job.attempts >= limits.JOB_ATTEMPTS:
        finish(job, LifeError(f"This job was lost {job.attempts} times, and has been given up.", code="job_lost"))
    else:
        still_held(job).update(state=Job.State.QUEUED, progress=0)


def sweep() -> None:
    """Pick up jobs whose runner has gone silent, and forget old ones."""
    running = Job.objects.filter(state=Job.State.RUNNING).only("attempts", "subject", "work", "priority")
    for job in running.filter(touched__lt=Now() - LOST_AFTER):
        logger.warning("Job %s was lost in attempt %d", job, job.attempts)
        give_up_or_retry(job)
    finished = Job.objects.filter(state__in=set(Job.State) - set(Job.UNFINISHED))
    old = finished.filter(touched__lt=Now() - timedelta(seconds=limits.JOB_KEPT_SECONDS))
    if old.exists():  # a delete would take SQLite's write lock even to delete nothing
        old.delete()


class Runner(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="jobs", daemon=True)
        self.running: dict[Job, JobProcess] = {}
        self.alarm, self.bell = multiprocessing.Pipe(duplex=False)
        self.is_ringing = self.is_warm = self.is_stopping = False
        self.last_heartbeat = self.last_sweep = 0.0

    def wake(self) -> None:
        if not self.is_ringing:  # so that the pipe never fills
            self.is_ringing = True
            self.bell.send_bytes(b"")

    def stop(self) -> None:
        self.is_stopping = True
        self.wake()
        if self.is_warm:
            self.join(5)

    def run(self) -> None:
        tasks.listeners.add(self.wake)
        while not self.is_stopping:
            try:
                self.tick()
            except Exception as error:  # whatever is wrong with the database or one job, the others must go on
                logger.warning("Jobs are held up: %r", error, exc_info=not isinstance(error, DatabaseError))
                connection.close()
                time.sleep(LOOK_SECONDS)
        tasks.listeners.discard(self.wake)
        self.hand_back()
        connection.close()

    def tick(self) -> None:
        if not self.is_warm:
            wait_until_warm(preloaded)
            self.is_warm = True
            return
        self.collect()
        now = time.monotonic()
        if now - self.last_heartbeat >= HEARTBEAT_SECONDS:
            self.last_heartbeat = now
            self.heartbeat()
        if now - self.last_sweep >= SWEEP_SECONDS:
            self.last_sweep = now
            sweep()
        while len(self.running) < settings.JOB_PROCESSES and (job := self.next_job()):
            self.begin(job)
        pipes = [self.alarm, *(process.pipe for process in self.running.values())]
        multiprocessing.connection.wait(pipes, HEARTBEAT_SECONDS if self.running else LOOK_SECONDS)
        while self.alarm.poll():
            self.alarm.recv_bytes()
        self.is_ringing = False

    def collect(self) -> None:
        for job, process in list(self.running.items()):
            is_late = time.monotonic() - process.started > limits.JOB_SECONDS + GRACE_SECONDS
            if not process.has_ended() and not is_late:
                continue
            self.running.pop(job).kill()  # first, so that an outcome which cannot be stored counts as a lost attempt
            if process.outcome is not None:
                finish(job, process.outcome)
            elif is_late:
                finish(job, OutOfTime(f"This took longer than the {limits.JOB_SECONDS} s that a job may."))
            else:
                logger.warning("The process of job %s died in attempt %d", job, job.attempts)
                give_up_or_retry(job)

    def heartbeat(self) -> None:
        for job, process in list(self.running.items()):
            if not still_held(job).update(touched=Now(), progress=process.progress):
                self.running.pop(job).kill()

    def next_job(self) -> Job | None:
        """The oldest of the most urgent, such that neither one asker nor the background takes every process."""
        shares = Counter(job.asker for job in self.running)
        priorities = Counter(job.priority for job in self.running)
        if priorities[Job.Priority.BACKGROUND] + priorities[Job.Priority.BULK] >= max(1, settings.JOB_PROCESSES // 2):
            least_urgent = Job.Priority.AWAITED
        else:
            least_urgent = Job.Priority.BACKGROUND if priorities[Job.Priority.BULK] else Job.Priority.BULK
        waiting = Job.objects.filter(state=Job.State.QUEUED, priority__lte=least_urgent, work__in=registered)
        sated = [asker for asker, count in shares.items() if count >= PROCESSES_PER_ASKER]
        waiting = waiting.exclude(asker__in=sated).exclude(pk__in=[job.pk for job in self.running])
        return waiting.defer("source").order_by("priority", "created").first()

    def begin(self, job: Job) -> None:
        row = Job.objects.filter(pk=job.pk)
        unclaimed = row.filter(state=Job.State.QUEUED, attempts=job.attempts)
        if not unclaimed.update(state=Job.State.RUNNING, attempts=job.attempts + 1, touched=Now()):
            return
        job.attempts += 1
        work, source_of, _ = registered[job.work]
        source = source_of(job.subject) if source_of and job.subject else row.values_list("source", flat=True).first()
        if source is None:  # it has just been cancelled, or its subject is gone
            still_held(job).delete()
        else:
            self.running[job] = JobProcess(work, bytes(source), job.arguments)

    def hand_back(self) -> None:
        """Leave unfinished jobs to another runner at once, and without a mark against them."""
        for process in self.running.values():
            process.kill()
        for job in self.running:
            still_held(job).update(state=Job.State.QUEUED, progress=0, attempts=F("attempts") - 1)
