"""Which job gets a process. Nothing here does any I/O.

Nobody can tell what work will cost before it runs. So a worker has two lanes: in the long one a job keeps its process
until it ends, and the short one takes what finds no room there, for as long as it may yet prove short. Idle jobs
run beside both, so that no other job ever waits for one.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from jobs.limits import LONG_PROCESSES_PER_ASKER, SHORT_PROCESSES, SHORT_SECONDS
from jobs.models import Job

GRACE_SECONDS = 0.25  # before which no job loses its process
MAY_BE_SHORT = Q(priority=Job.Priority.BLOCKING) | Q(priority__lt=Job.Priority.BULK, spent__lt=SHORT_SECONDS)


@dataclass
class Slot:
    job: Job
    started: float
    is_long: bool


def long_lane_takes(slots: Sequence[Slot], size: int) -> tuple[Job.Priority | None, list[str]]:
    """The least urgent priority that may enter, or None if it is full, and the askers who have their share of it."""
    jobs = [slot.job for slot in slots if slot.is_long and slot.job.priority != Job.Priority.IDLE]
    sated = [asker for asker, count in Counter(job.asker for job in jobs).items() if count >= LONG_PROCESSES_PER_ASKER]
    unawaited = [job.priority for job in jobs if job.priority > Job.Priority.AWAITED]
    if len(jobs) >= size:
        return None, sated
    if len(unawaited) < max(1, size // 2):
        return Job.Priority.BULK, sated
    # Bulk work may fill that half, so one background job may go beyond it, if a process is left for awaited ones.
    may_pass = Job.Priority.BACKGROUND not in unawaited and len(unawaited) + 1 < size
    return Job.Priority.BACKGROUND if may_pass else Job.Priority.AWAITED, sated


def has_room_for_idle(slots: Sequence[Slot], size: int, cores: int) -> bool:
    """Idle jobs get half as many processes as the long lane, and leave a core to rooms and one to each other job.

    One may always run, or a worker that is never without work would never get to them.
    """
    idle = sum(slot.job.priority == Job.Priority.IDLE for slot in slots)
    return not idle or (idle < size // 2 and len(slots) < cores - 1)


def has_overstayed(slot: Slot, now: float) -> bool:
    """A job that holds a request open cannot wait for the long lane, so it stays until its process is needed."""
    return not slot.is_long and slot.job.priority != Job.Priority.BLOCKING and now - slot.started > SHORT_SECONDS


def next_in_short_lane(waiting: Sequence[Job], slots: Sequence[Slot], now: float) -> tuple[Job, Slot | None] | None:
    """Which of those that MAY_BE_SHORT to start there, if any, and the one that must make way for it.

    Untried jobs come first, then those of whoever asks least of the lane, and then the newest. So a newcomer never
    waits for a backlog to be tried, whether one person has sent it or many.
    """
    lane = [slot for slot in slots if not slot.is_long]
    demands = Counter(job.asker for job in (*waiting, *(slot.job for slot in lane)) if not job.spent)

    def rank(job: Job) -> tuple[bool, int, bool, float]:
        return job.spent > 0, demands[job.asker], job.priority != Job.Priority.BLOCKING, -job.created.timestamp()

    def makes_way(slot: Slot, job: Job) -> bool:
        is_rival = (slot.job.asker, slot.job.priority) != (job.asker, job.priority)
        return now - slot.started > (GRACE_SECONDS if is_rival and rank(job) < rank(slot.job) else SHORT_SECONDS)

    if (job := min(waiting, key=rank, default=None)) is None:
        return None
    if len(lane) < SHORT_PROCESSES:
        return job, None
    # Only an untried job displaces another, or a few long ones would keep each other from ever ending.
    displaceable = [] if job.spent else [slot for slot in lane if makes_way(slot, job)]
    # The longest-running is the least likely to be short, but a polled job loses less than a request would.
    displaceable.sort(key=lambda slot: (slot.job.priority == Job.Priority.BLOCKING, slot.started))
    return (job, displaceable[0]) if displaceable else None
