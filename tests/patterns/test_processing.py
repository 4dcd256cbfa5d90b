"""A failure of the server's own is never a pattern's result, and nor is its hurry."""

import pytest

from common.errors import Refusal
from engine.errors import OutOfMemory
from jobs.models import Job
from jobs.results import finish
from patterns import services
from patterns.processing import queue_pictures, resume_analyses, unfinished_analyses
from tests.support.samples import GLIDER

LOST = Refusal("job_lost", "This job was lost 3 times, and has been given up.")


def fail(jobs, error):
    jobs.update(state="running", attempts=3)
    finish(jobs.get(), error)


@pytest.mark.parametrize("error", [LOST, OutOfMemory("The server is short of it.", temporary=True)])
def test_an_analysis_that_the_server_failed_is_queued_again_once(ada, error):
    pattern = services.save_pattern(GLIDER.encode(), owner=ada.user)
    fail(pattern.jobs, error)
    assert ada.get(f"patterns/{pattern.slug}/").json()["kind"] is None
    resume_analyses()
    resume_analyses()
    assert pattern.jobs.filter(state="queued").count() == 1


def test_a_pattern_that_is_itself_too_much_is_undetermined(ada):
    pattern = services.save_pattern(GLIDER.encode(), owner=ada.user)
    fail(pattern.jobs, OutOfMemory("This needs too much."))
    assert ada.get(f"patterns/{pattern.slug}/").json()["summary"] == "This needs too much."


def test_a_picture_that_the_server_failed_to_draw_is_drawn_when_next_asked_for(transactional_db, request, ada, shelve):
    pattern = shelve(ada)
    queue_pictures(pattern, in_bulk=True)
    fail(pattern.jobs, LOST)
    request.getfixturevalue("runner")
    assert ada.get(f"/p/{pattern.slug}.png").content.startswith(b"\x89PNG")


def test_deleting_a_pattern_deletes_its_jobs(ada):
    services.save_pattern(GLIDER.encode(), owner=ada.user).delete()
    assert not Job.objects.exists()


def test_what_an_imports_first_look_leaves_undetermined_gets_a_longer_one_after_all_the_others(ada):
    def answer(pattern, **identity):
        jobs = unfinished_analyses().filter(subject=pattern.subject)
        jobs.update(state="running")
        finish(job := jobs.get(), {"identity": identity, "phases": []})
        pattern.refresh_from_db()
        return job.arguments

    hard, easy = (services.save_pattern(GLIDER.encode(), owner=None, in_bulk=True) for _ in range(2))
    assert answer(hard, kind="undetermined") == {"seconds": 1}
    resume_analyses()
    assert [job.subject for job in unfinished_analyses()] == [easy.subject]
    answer(easy, kind="spaceship")
    assert [job.subject for job in unfinished_analyses()] == [hard.subject]
    hard.files.create(role="png", data=b"framed for what is undetermined")
    assert answer(hard, kind="gun", period=30) == {}
    assert (hard.kind, hard.is_outdated, hard.files.filter(role="png").exists()) == ("gun", False, False)
    assert not unfinished_analyses().exists()


def test_a_filter_by_what_analysis_finds_says_how_many_still_wait(ada, bob, client, shelve):
    shelve(ada)
    assert bob.get("patterns/?kind=gun").json()["awaiting_analysis"] == 0
    for name, visibility, tags in [("One", "public", ["a"]), ("Two", "public", []), ("Three", "private", [])]:
        services.save_pattern(GLIDER.encode(), owner=ada.user, name=name, visibility=visibility, tags=tags)
    counts = {"kind=gun": 2, "period=0": 2, "min_period=3&tag=a": 1, "speed=c/4": 2, "q=two+p30": 1, "q=c/4": 2}
    for query, count in (counts | {"": None, "tag=a&kind=": None, "q=two": None}).items():
        assert bob.get(f"patterns/?{query}").json().get("awaiting_analysis") == count, query
    assert ada.get("patterns/?kind=gun").json()["awaiting_analysis"] == 3
    assert "2 patterns are still waiting for analysis" in client.get("/gallery?kind=gun").text
    assert "1 pattern is still waiting" in client.get("/gallery?max_period=9&tag=a").text
    assert "still waiting" not in client.get("/gallery").text
