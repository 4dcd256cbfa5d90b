"""The thread that claims jobs from the database, starts their processes, and watches over them."""

import asyncio
import logging
import multiprocessing.connection
import os
import threading
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import QuerySet
from django.db.models.functions import Now

from engine.errors import OutOfTime
from jobs import limits, payloads, scheduling, tasks
from jobs.models import Job, Piece
from jobs.process import GivingWay, JobProcess, can_run_jobs
from jobs.registry import preloaded, registered
from jobs.results import finish_or_say_why_not, give_up_or_retry, hand_back, still_held, sweep
from jobs.scheduling import Slot

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 0.5
LOOK_SECONDS = 1
CONTENDED_LOOK_SECONDS = 0.1
SWEEP_SECONDS = 3
RETRY_SECONDS = 5  # while no process can be started
GRACE_SECONDS = 10  # beyond the time limit, at which work stops by itself
MOST_CANDIDATES = 300
STORING_THREADS = 3
GIVING_WAY: dict[int, GivingWay] = {
    Job.Priority.BLOCKING: GivingWay(seconds=4),  # later, so that a request does not share equally with endless jobs
    Job.Priority.BULK: GivingWay(seconds=0),  # there may be one on every core, for hours
    Job.Priority.IDLE: GivingWay(seconds=0, niceness=13),  # half a long job's share; any less would starve it
}

broken = threading.Event()  # set while this process cannot run jobs at all


@asynccontextmanager
async def run_jobs() -> AsyncIterator[None]:
    """Run jobs in this process's children for as long as the block lasts."""
    runner = Runner()
    runner.start()
    try:
        yield
    finally:
        await asyncio.to_thread(runner.stop)


def survive(duty: Callable[..., None], *arguments: Any) -> bool:
    """Whatever is wrong with the database or one job, the others must go on. Say whether all went well."""
    try:
        duty(*arguments)
    except Exception as error:
        logger.warning("Jobs are held up: %r", error, exc_info=not isinstance(error, DatabaseError))
        connection.close()
        return False
    return True


class Runner(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="jobs", daemon=True)
        self.running: dict[Job, JobProcess] = {}
        self.slots: dict[Job, Slot] = {}
        # Storing and deleting large files is slow, and no short job may wait for that.
        self.storers = ThreadPoolExecutor(STORING_THREADS, "storing")
        self.storing: dict[Job, Future[None]] = {}
        self.sweeping: Future[None] | None = None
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
            if not survive(self.tick):
                time.sleep(LOOK_SECONDS)
        tasks.listeners.discard(self.wake)
        for job in [self.end(job) for job in list(self.running)]:
            hand_back(job)
        self.storers.shutdown()
        connection.close()

    def tick(self) -> None:
        if not self.is_warm or broken.is_set():
            self.check_health()
            self.is_warm = True
        self.collect()
        now = time.monotonic()
        if now - self.last_heartbeat >= HEARTBEAT_SECONDS:
            self.last_heartbeat = now
            self.heartbeat()
        if now - self.last_sweep >= SWEEP_SECONDS and (self.sweeping is None or self.sweeping.done()):
            self.last_sweep, self.sweeping = now, self.aside(sweep)
        seconds: float = HEARTBEAT_SECONDS if self.running or self.storing else LOOK_SECONDS
        if broken.is_set():
            seconds = HEARTBEAT_SECONDS if self.running or self.storing else RETRY_SECONDS
        elif self.schedule():
            seconds = CONTENDED_LOOK_SECONDS
        multiprocessing.connection.wait([self.alarm, *(process.pipe for process in self.running.values())], seconds)
        while self.alarm.poll():
            self.alarm.recv_bytes()
        self.is_ringing = False

    def check_health(self) -> None:
        """A runner whose processes all die claims nothing, so that its jobs wait for one that works."""
        if can_run_jobs(preloaded):
            broken.clear()
        elif not broken.is_set():
            logger.error("No job can run here: its process dies, or cannot be started. Is memory limited?")
            broken.set()

    def aside(self, duty: Callable[..., None], *arguments: Any) -> Future[None]:
        def call() -> None:
            survive(duty, *arguments)
            connection.close()

        return self.storers.submit(call)

    def collect(self) -> None:
        self.storing = {job: future for job, future in self.storing.items() if not future.done()}
        for job, process in list(self.running.items()):
            is_late = time.monotonic() - self.slots[job].started > limits.JOB_SECONDS + GRACE_SECONDS
            if not process.has_ended() and not is_late:
                continue
            self.end(job)  # first, so that an outcome which cannot be stored counts as a lost attempt
            outcome = process.outcome
            if outcome is None and is_late:
                outcome = OutOfTime(f"This took longer than the {limits.JOB_SECONDS} s that a job may.")
            if outcome is None:
                self.note_death(job)
            elif process.outcome_bytes > payloads.PIECE_BYTES:
                self.storing[job] = self.aside(finish_or_say_why_not, job, outcome)
            else:
                finish_or_say_why_not(job, outcome)

    def note_death(self, job: Job) -> None:
        logger.warning("The process of job %s died in attempt %d", job, job.attempts)
        self.check_health()
        (hand_back if broken.is_set() else give_up_or_retry)(job)

    def heartbeat(self) -> None:
        for job, process in list(self.running.items()):
            if not still_held(job).update(touched=Now(), progress=process.progress):
                self.end(job)
        for job in self.storing:
            still_held(job).update(touched=Now())

    def schedule(self) -> bool:
        """Fill both lanes, and start idle jobs in what they leave. Say whether any job waits for the short lane."""
        for job, slot in list(self.slots.items()):
            slot.is_long = slot.is_long or self.fits_long_lane(job)
            if scheduling.has_overstayed(slot, time.monotonic()):
                self.displace(slot)
        while oldest := self.next_in_long_lane():
            if self.claim(oldest):
                self.begin(oldest, is_long=True)
        hopeful = self.waiting().filter(scheduling.MAY_BE_SHORT).order_by("spent", "priority", "-created")
        waiting = list(hopeful[:MOST_CANDIDATES])
        while choice := scheduling.next_in_short_lane(waiting, list(self.slots.values()), time.monotonic()):
            job, displaced = choice
            waiting.remove(job)
            if self.claim(job):
                if displaced:
                    self.displace(displaced)
                self.begin(job, is_long=False)
        while oldest := self.next_idle():
            if self.claim(oldest):
                self.begin(oldest, is_long=True)
        return bool(waiting)

    def waiting(self) -> QuerySet[Job]:
        queued = Job.objects.filter(state=Job.State.QUEUED, work__in=registered, source__isnull=False)
        return queued.exclude(pk__in=[job.pk for job in (*self.running, *self.storing)]).defer("source", "output")

    def fits_long_lane(self, job: Job) -> bool:
        least_urgent, sated = scheduling.long_lane_takes(list(self.slots.values()), settings.JOB_PROCESSES)
        return least_urgent is not None and job.priority <= least_urgent and job.asker not in sated

    def next_in_long_lane(self) -> Job | None:
        """The oldest of the most urgent."""
        least_urgent, sated = scheduling.long_lane_takes(list(self.slots.values()), settings.JOB_PROCESSES)
        if least_urgent is None:
            return None
        fitting = self.waiting().filter(priority__lte=least_urgent).exclude(asker__in=sated)
        return fitting.order_by("priority", "created").first()

    def next_idle(self) -> Job | None:
        if not scheduling.has_room_for_idle(list(self.slots.values()), settings.JOB_PROCESSES, os.cpu_count() or 1):
            return None
        return self.waiting().filter(priority=Job.Priority.IDLE).order_by("created").first()

    def claim(self, job: Job) -> bool:
        unclaimed = Job.objects.filter(pk=job.pk, state=Job.State.QUEUED, attempts=job.attempts)
        job.attempts += 1
        return bool(unclaimed.update(state=Job.State.RUNNING, attempts=job.attempts, touched=Now()))

    def begin(self, job: Job, *, is_long: bool) -> None:
        if (source := source_of(job)) is None:  # it has just been cancelled, or its subject is gone
            still_held(job).delete()
            return
        giving_way = GIVING_WAY.get(job.priority, GivingWay())
        try:
            self.running[job] = JobProcess(registered[job.work].work, source, job.arguments, giving_way)
        except (OSError, EOFError):
            self.note_death(job)
            raise
        self.slots[job] = Slot(job, time.monotonic(), is_long)

    def displace(self, slot: Slot) -> None:
        hand_back(self.end(slot.job), time.monotonic() - slot.started)

    def end(self, job: Job) -> Job:
        del self.slots[job]
        self.running.pop(job).kill()
        return job


def source_of(job: Job) -> bytes | None:
    if job.subject and (source_of_subject := registered[job.work].source_of):
        return source_of_subject(job.subject)
    last = Job.objects.filter(pk=job.pk).values_list("source", flat=True).first()
    try:
        return None if last is None else payloads.load(job, Piece.SOURCE, last)
    except Job.DoesNotExist:
        return None
