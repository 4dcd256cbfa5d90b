"""Every soup is counted once, whatever becomes of the jobs."""

import random

import pytest
from django.db import OperationalError

from common.errors import Refusal
from engine.errors import OutOfMemory
from engine.soups import merge
from jobs.limits import JOB_ATTEMPTS
from jobs.models import Job
from jobs.results import finish, give_up_or_retry, hand_back
from patterns.searches import limits, shards
from patterns.searches.models import Find, Search
from tests.support.searching import census_of, claim, run, run_all, started, whole_census

SOUPS = 240


def crash_while_counting(shard, monkeypatch):
    def crash(*_, **__):
        raise OperationalError("The database has gone.")

    with monkeypatch.context() as patch:
        patch.setattr(Search, "save", crash)  # by when the finds and the next shards have been written
        with pytest.raises(OperationalError):
            run(shard)
    give_up_or_retry(shard)


@pytest.mark.parametrize("seed", range(3))
def test_the_census_is_the_engines_whatever_befalls_the_shards(ada, monkeypatch, seed):
    chance, search, held, ended = random.Random(seed), started(ada.user, SOUPS), [], []
    fates = [
        lambda shard: run(shard, rate=chance.uniform(3, 20)),
        lambda shard: run(shard, most=chance.randint(1, 60), rate=10),
        lambda shard: crash_while_counting(shard, monkeypatch),
        give_up_or_retry,
        lambda shard: finish(shard, Refusal("job_lost", "Lost for the last time.")),
    ]
    while search.shards.exists():
        held += filter(None, (claim(search) for _ in range(chance.randint(1, 3))))
        shard = held.pop(chance.randrange(len(held)))
        chance.choices(fates, weights=[3, 3, 1, 1, 1])[0](shard)
        ended.append(shard)
        run(chance.choice(ended), most=1)  # a worker that was frozen wakes up, and reports
    assert whole_census(search) == census_of(range(SOUPS))
    assert search.state == "done"


def test_the_trial_goes_first_and_alone_and_the_rest_is_idle_work(ada):
    search = started(ada.user, 10**6)
    run(claim(search), most=60)
    assert [(shards.numbers_of(job), job.priority) for job in search.shards] == [
        (range(60, 100), Job.Priority.BACKGROUND)
    ]
    run(claim(search))
    assert [job.priority for job in search.shards] == [Job.Priority.IDLE] * shards.WAITING


def test_a_search_spreads_to_as_many_processes_as_will_take_it(ada):
    search, held = started(ada.user, 10**6), []
    for _ in range(8):
        while len(held) < 6 and (shard := claim(search)):
            held.append(shard)
        run(held.pop(0), rate=0.1)
    assert len(held) == 5
    assert search.shards.filter(state="queued").count() == shards.WAITING


def test_shards_are_sized_by_the_rate_that_was_seen(ada):
    slow, quick = started(ada.user, 10**6), started(ada.user, 10**6)
    run(claim(slow), rate=5)
    run(claim(quick), rate=100_000)
    assert [len(shards.numbers_of(claim(search))) for search in (slow, quick)] == [30, 100_025]


def test_a_census_that_is_too_large_stops_the_search_with_no_gap_in_its_soups(ada, monkeypatch):
    search = started(ada.user, 10**6)
    run(claim(search))
    first, second = claim(search), claim(search)
    search.refresh_from_db()
    monkeypatch.setattr(limits, "CENSUS_BYTES", search.census_bytes - 1)
    run(second)
    run(first, most=3)
    assert whole_census(run_all(search)) == census_of(range(shards.numbers_of(second).stop))
    assert (search.state, search.stopped) == ("done", "census_full")
    assert search.census_bytes == shards.bytes_of(whole_census(search)) - shards.bytes_of(merge())


def test_a_search_stops_when_it_has_had_its_hours(person):
    search = started(person("guest", is_guest=True).user, 10**6)
    run(claim(search), rate=100 / 3601)
    search.refresh_from_db()
    assert (search.state, search.stopped, search.soups_done) == ("done", "out_of_time", 100)


def test_a_search_fails_only_after_many_setbacks_in_a_row(ada):
    search = started(ada.user, SOUPS)
    for _ in range(shards.MOST_SETBACKS * JOB_ATTEMPTS - 1):
        give_up_or_retry(claim(search))
    run(claim(search))
    for _ in range(shards.MOST_SETBACKS):
        assert Search.objects.get().state == "running"
        finish(claim(search), Refusal("out_of_time", "It was starved."))
    assert whole_census(search) == census_of(range(100))
    assert (search.state, search.error["code"]) == ("failed", "out_of_time")


def test_an_error_of_the_work_fails_the_search_and_ends_its_other_shards(ada, django_capture_on_commit_callbacks):
    search = started(ada.user, SOUPS)
    run(claim(search))
    with django_capture_on_commit_callbacks(execute=True):
        finish(claim(search), OutOfMemory("Too much."))
    assert ada.get(f"searches/{search.slug}/").json()["error"] == {"code": "out_of_memory", "detail": "Too much."}
    assert not search.shards.exists()


def test_shards_that_outlive_a_cancelled_search_add_nothing(ada):
    search = started(ada.user, SOUPS)
    run(claim(search))
    running = claim(search)
    shards.cancel(search)  # whose web process dies before it has cancelled the jobs
    run(running)
    assert whole_census(search) == census_of(range(100))
    assert search.state == "cancelled"
    assert shards.source_of(search.subject) is None


def test_a_deleted_persons_search_goes_with_its_finds_and_shards(ada, django_capture_on_commit_callbacks):
    search = started(ada.user, SOUPS)
    run(claim(search))
    hand_back(claim(search))
    with django_capture_on_commit_callbacks(execute=True):
        ada.user.delete()
    assert not (Search.objects.exists())
    assert not (Find.objects.exists())
    assert not (search.shards.exists())
