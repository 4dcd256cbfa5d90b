from io import BytesIO

import pytest
from PIL import Image

from engine import read_pattern
from engine.pictures import render
from jobs.models import Job
from tests.support.library import job_in
from tests.support.samples import GLIDER

QUERY = "theme=light&generation=3&until=5&grid_lines=false&width=300"
OPTIONS = {"theme": "light", "generation": 3, "until": 5, "grid_lines": False, "width": 300}


@pytest.mark.parametrize(("kind", "type"), [("png", "image/png"), ("svg", "image/svg+xml"), ("gif", "image/gif")])
def test_render_and_a_download_give_what_the_library_gives(runner, ada, visitor, shelve, kind, type):
    path = f"/p/{shelve(ada).slug}.{kind}?{QUERY}"
    jobs = ada.send(f"render/?kind={kind}&wait=false&{QUERY}", GLIDER), ada.get(f"{path}&wait=false")
    for answer in (*(ada.get(job_in("done", ada, job.json())["result"]["url"]) for job in jobs), visitor.get(path)):
        assert (answer["Content-Type"], answer.content) == (type, render(read_pattern(GLIDER), kind, **OPTIONS))


def test_a_picture_to_order_is_drawn_once_and_leaves_the_card_alone(runner, ada, shelve):
    path = f"/p/{shelve(ada).slug}.png"
    first, again, card = (ada.get(path + query) for query in ("?width=64", "?width=64&v=2", "?v=2"))
    assert first["ETag"] == again["ETag"] != card["ETag"]
    assert [Image.open(BytesIO(each.content)).width for each in (first, again, card)] == [64, 64, 480]
    assert Job.objects.filter(work="patterns.picture").count() == 1


@pytest.mark.parametrize("query", ["theme=white", "generation=x", "step=2", "until=1000&step=1"])
def test_bad_options_are_refused_before_there_is_a_job(ada, shelve, query):
    slug = shelve(ada).slug
    assert ada.send(f"render/?{query}", GLIDER).status_code == ada.get(f"/p/{slug}.svg?{query}").status_code == 400
    assert not Job.objects.filter(work="patterns.picture").exists()
