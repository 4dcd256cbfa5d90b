"""Cutting a search into jobs, and counting each of them once.

The transaction that ends a job also counts its census and queues the next ones. So a crash leaves either all of that or
none of it, and in that case the job is run again. A job's row is always locked before its search's.
"""

import json
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.utils import timezone

from common.errors import body_of
from engine import LifeError
from engine.soups import Census, is_explosive, merge
from engine.soups.census import TRIAL
from jobs import queue, registry
from jobs.models import Job
from jobs.work import Outcome, is_servers_fault
from patterns.searches import limits
from patterns.searches.models import SUBJECT_PREFIX, Find, Search
from patterns.searches.work import search_soups

# Shards start short, for a page that fills in at once, and grow, since each has to load kernels and learn the ash.
SHORTEST_SECONDS, LONGEST_SECONDS = 1, 6
PATIENCE = 2  # how many times its planned length a shard runs, before it leaves the rest of its soups to another
FEWEST_SOUPS = 10
WAITING = 2  # shards in the queue. One more than each that ends, so that a search spreads until no worker takes more
MOST_SETBACKS = 10


def register_work() -> None:
    registry.register(search_soups, source_of=source_of, on_finish=finish_shard)


def unfinished_search(subject: str) -> Any:
    return Search.objects.unfinished().filter(pk=subject.removeprefix(SUBJECT_PREFIX))


def source_of(subject: str) -> bytes | None:
    """A shard needs only its arguments, but is dropped if its search has ended."""
    return b"" if unfinished_search(subject).exists() else None


def begin(search: Search) -> None:
    """Queue the soups that tell whether the rule is explosive. Call this in the transaction that saves the search."""
    hand_out(search, TRIAL, LONGEST_SECONDS)
    search.save()


def hand_out(search: Search, count: int, seconds: float) -> None:
    numbers = range(search.handed_out, min(search.handed_out + count, search.soups))
    search.handed_out = numbers.stop
    queue_shard(search, numbers, PATIENCE * seconds)


def queue_shard(search: Search, numbers: range, seconds: float) -> None:
    arguments = {"rule": search.rule, "symmetry": search.symmetry, "seed": search.seed}
    queue.enqueue(
        search_soups,
        arguments={**arguments, "start": numbers.start, "stop": numbers.stop, "seconds": seconds},
        subject=search.subject,
        asker=f"searches:{search.owner_id}",
        # Someone is watching for the first results, so those do not wait for other searches.
        priority=Job.Priority.BACKGROUND if numbers.start < TRIAL else Job.Priority.IDLE,
    )


def numbers_of(shard: Job) -> range:
    return range(shard.arguments["start"], shard.arguments["stop"])


def finish_shard(shard: Job, outcome: Outcome | LifeError) -> None:
    if not (search := unfinished_search(shard.subject).select_for_update().first()):
        return
    search.updated = timezone.now()
    if isinstance(outcome, LifeError):
        retry_or_fail(search, shard, body_of(outcome))
    elif isinstance(outcome, dict):
        census, seconds = outcome["census"], outcome["seconds"]
        count(search, census, seconds)
        if rest := numbers_of(shard)[census["soups"] :]:
            queue_shard(search, rest, shard.arguments["seconds"])
        go_on(search, rate=census["soups"] / seconds)
    search.save()


def retry_or_fail(search: Search, shard: Job, error: dict[str, Any]) -> None:
    """A shard watches its own clock, so one that is out of time was starved of the processor."""
    search.setbacks += 1
    if (is_servers_fault(error) or error["code"] == "out_of_time") and search.setbacks < MOST_SETBACKS:
        queue_shard(search, numbers_of(shard), shard.arguments["seconds"])
    else:
        search.state, search.error = Job.State.FAILED, error
        cancel_shards(search)


def count(search: Search, census: Census, seconds: float) -> None:
    """Add a shard's census to its search's. Only the finds that it shares are read."""
    known = search.census(search.finds.filter(key__in=[Find.key_of(each["apgcode"]) for each in census["census"]]))
    merged = merge([known, census])
    Find.objects.bulk_create(
        [Find.of(search, entry) for entry in merged["census"]],
        update_conflicts=True,
        unique_fields=["search", "key"],
        update_fields=["count", "samples"],
    )
    search.soups_done, search.longest, search.undetermined = merged["soups"], merged["longest"], merged["undetermined"]
    search.undetermined_count = len(search.undetermined)
    search.census_bytes += bytes_of(merged) - bytes_of(known)
    search.started = search.started or search.updated - timedelta(seconds=seconds)
    search.spent += seconds
    search.state, search.setbacks = Job.State.RUNNING, 0


def bytes_of(census: Census) -> int:
    return len(json.dumps([census["census"], census["undetermined"]]))


def go_on(search: Search, rate: float) -> None:
    """Keep the queue filled. A search that stops early still counts all that it handed out, so it has no gaps."""
    if search.soups_done < min(TRIAL, search.soups):
        return
    search.stopped = search.stopped or reason_to_stop(search)
    seconds = min(SHORTEST_SECONDS + search.spent / 4, LONGEST_SECONDS)
    for _ in range(WAITING - search.shards.filter(state=Job.State.QUEUED).count()):
        if not search.stopped and search.handed_out < search.soups:
            hand_out(search, max(round(rate * seconds), FEWEST_SOUPS), seconds)
    if search.soups_done == search.handed_out:
        search.state = Job.State.DONE


def reason_to_stop(search: Search) -> str:
    if is_explosive(search.census(Find.objects.none())):
        return Search.Stop.EXPLOSIVE
    if search.handed_out == search.soups:
        return ""
    if search.census_bytes > limits.CENSUS_BYTES:
        return Search.Stop.CENSUS_FULL
    return Search.Stop.OUT_OF_TIME if search.spent > 3600 * limits.allowance_of(search.owner).hours else ""


@receiver(pre_delete, sender=Search)
def cancel(instance: Search, **_: Any) -> None:
    """What it has counted stays. Before a delete, this also keeps a shard from adding finds to what is going."""
    unfinished_search(instance.subject).update(state=Job.State.CANCELLED, updated=timezone.now())
    cancel_shards(instance)


def cancel_shards(search: Search) -> None:
    """Once the search is no longer locked, since a shard that is ending waits for that."""
    shards = search.shards.only("pk")
    transaction.on_commit(lambda: list(map(queue.cancel, shards)))


def soups_under_way(search: Search) -> int | None:
    """About how many soups its running shards have done so far, or None if none is running."""
    running = search.shards.filter(state=Job.State.RUNNING).only("arguments", "progress")
    return int(sum(shard.progress * len(numbers_of(shard)) for shard in running)) if running else None
