"""The jobs that release 0.1.0 left in its queue are carried out after the upgrade."""

import httpx
import pytest

from tests.support.deployment import Deployment
from tests.support.library import job_in
from tests.support.services import eventually

QUEUED, DRAWN, EVOLVED = (f"0b0e7a4c-5f0e-4f0b-9d55-3c1f4f0a2b6{digit}" for digit in "123")
AS_THE_RELEASE_LEFT_IT = f"""
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

apps = MigrationExecutor(connection).migrate([("patterns", "0001_initial")]).apps
Job, Pattern, File = (apps.get_model("patterns", name).objects for name in ("Job", "SavedPattern", "PatternFile"))

def pattern(slug, source=b"3o!", **fields):
    row = Pattern.create(slug=slug, name=slug, rule="B3/S23", width=3, height=1, population=3, source_bytes=3, **fields)
    File.create(pattern=row, role="source", data=source)
    return row

Job.create(id="{QUEUED}", work="evolve", source=b"bo$2bo$3o!", arguments={{"generations": 8}}, asker="address:1")
Job.create(id="{DRAWN}", work="png", state="done", output=b"a picture", asker="address:1")
Job.create(work="study", pattern=pattern("waiting"), priority=1, asker="uploads:None")
Job.create(id="{EVOLVED}", work="evolve", state="done", result={{"x": 7}}, asker="address:1")

lost = {{"kind": "undetermined", "summary": "This job was lost 3 times, and has been given up."}}
File.create(pattern=pattern("failed", kind="undetermined", identity=lost), role="gif", data=b"with no loop")
too_wide = {{"kind": "undetermined", "summary": "too large to follow, as the release found"}}
pattern("hard", b"2o2000000000bo!", kind="undetermined", identity=too_wide)
"""


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def api(request, tmp_path_factory):
    folder, settings = tmp_path_factory.mktemp("release"), {}
    if request.param == "postgresql":
        settings["DATABASE_URL"] = request.getfixturevalue("cluster").postgres.create_database("released_jobs")
    server = Deployment(folder, **settings)
    server.manage("shell", "--no-imports", "-c", AS_THE_RELEASE_LEFT_IT)
    with server, httpx.Client(base_url=f"{server.url}/api/v1/", timeout=60) as client:
        yield client


def test_a_queued_job_is_done_under_its_old_id(api):
    assert job_in("done", api, {"id": QUEUED})["result"]["x"] == 2


def test_a_finished_job_keeps_its_picture(api):
    picture = api.get(api.get(f"jobs/{DRAWN}/").json()["result"]["url"])
    assert (picture.headers["Content-Type"], picture.content) == ("image/png", b"a picture")


def test_a_finished_job_keeps_its_result(api):
    assert api.get(f"jobs/{EVOLVED}/").json()["result"] == {"x": 7}


def test_an_analysis_that_the_release_failed_is_done_again_with_its_pictures(api):
    eventually(lambda: api.get("patterns/failed/").json()["apgcode"] == "xp2_7", 30)
    assert api.get(api.get("patterns/failed/").json()["animation"]).content.startswith(b"GIF89a")
    assert api.get("patterns/hard/").json()["summary"] == "too large to follow, as the release found"


def test_a_queued_analysis_reaches_its_pattern(api):
    eventually(lambda: api.get("patterns/waiting/").json()["apgcode"] == "xp2_7", 30)
