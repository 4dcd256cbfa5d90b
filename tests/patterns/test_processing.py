"""A failure of the server's own is never a pattern's result."""

import pytest

from common.errors import Refusal
from engine.errors import OutOfMemory
from jobs.models import Job
from jobs.results import finish
from patterns import services
from patterns.processing import queue_pictures, resume_analyses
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
