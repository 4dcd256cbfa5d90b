"""Doing a search's jobs by hand, in the test's own process, so that a test chooses their order and their fate."""

from functools import cache

from django.db.models import F

from engine.soups import Soups, merge, search
from jobs.models import Job
from jobs.results import finish
from patterns.searches.services import start_search
from patterns.searches.shards import numbers_of

SEED = "k_tests"


@cache
def census_of(numbers, rule="B3/S23", symmetry="C1", seed=SEED):
    return search(Soups.parse(rule, symmetry, seed), numbers)


def started(owner, soups, rule="B3/S23", symmetry="C1", seed=SEED, **fields):
    return start_search(Soups.parse(rule, symmetry, seed), soups, owner=owner, **fields)


def claim(search):
    """Its oldest waiting shard, as a runner would hold it."""
    if job := search.shards.filter(state="queued").order_by("created").first():
        Job.objects.filter(pk=job.pk).update(state="running", attempts=F("attempts") + 1)
        job.refresh_from_db()
    return job


def run(shard, *, most=None, rate=20):
    """Count all its soups, or the first `most`, as if they had run at that rate."""
    census = census_of(numbers_of(shard)[:most], *(shard.arguments[key] for key in ("rule", "symmetry", "seed")))
    finish(shard, {"census": census, "seconds": census["soups"] / rate})


def run_all(search):
    while shard := claim(search):
        run(shard)
    search.refresh_from_db()
    return search


def whole_census(search):
    search.refresh_from_db()
    return merge([search.census(search.finds.all())])
