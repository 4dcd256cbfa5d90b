from io import BytesIO

import pytest
from PIL import Image

from jobs import limits
from jobs.models import Job
from tests.support.library import R_PENTOMINO, job_in
from tests.support.samples import GLIDER, GOSPER_GUN


def test_evolve_gives_the_corner_relative_to_the_inputs(runner, visitor):
    moved = visitor.send("evolve/?generations=4", f"#CXRLE Pos=-70,9 Gen=5\nx = 3, y = 3\n{GLIDER}").json()
    assert moved["rle"] == f"x = 3, y = 3, rule = B3/S23\n{GLIDER}\n"
    assert (moved["x"], moved["y"], moved["population"], moved["generation"]) == (1, 1, 5, 9)
    assert visitor.send(f"evolve/?generations={4 * 10**15}", GLIDER).json()["x"] == 10**15
    assert not Job.objects.exists()


def test_evolve_runs_on_the_grid_that_the_file_names(runner, visitor):
    once_round = visitor.send("evolve/?generations=32", f"x = 3, y = 3, rule = B3/S23:T8,8\n{GLIDER}").json()
    assert (once_round["x"], once_round["y"], once_round["population"]) == (0, 0, 5)
    assert once_round["grid"] == {"topology": "torus", "width": 8, "height": 8, "x": 3, "y": 3}
    refusal = visitor.send("evolve/?generations=1", f"x = 3, y = 3, rule = B3/S23:K8*,8*\n{GLIDER}")
    assert (refusal.status_code, refusal.json()["code"]) == (400, "unsupported_grid")


def test_a_result_too_large_for_rle_still_has_its_figures(runner, visitor):
    job = visitor.send(f"evolve/?generations={30 * 10**8}&wait=false", GOSPER_GUN).json()
    result = job_in("done", visitor, job)["result"]
    assert (result["rle"], result["population"], len(result["notices"])) == (None, 36 + 5 * 10**8, 1)


def test_a_small_paste_is_read_with_no_worker(visitor):
    read = visitor.send("evolve/", "!Name: Blinker\nOOO\n").json()
    assert (read["name"], read["width"], read["rle"]) == ("Blinker", 3, "x = 3, y = 1, rule = B3/S23\n3o!\n")


@pytest.mark.parametrize("path", ["evolve/?generations=-1", "evolve/?generations=x", "render/?kind=bmp"])
def test_a_bad_query_is_refused(visitor, path):
    assert visitor.send(path, GLIDER).json()["code"] == "invalid"


def test_identify_gives_the_census(runner, visitor):
    job = visitor.send("identify/?wait=false", R_PENTOMINO).json()
    found = job_in("done", visitor, job)["result"]
    assert (found["kind"], found["generation"], found["population"]) == ("settles", 1103, 116)
    assert {"name": "glider", "apgcode": "xq4_153", "count": 6} in found["census"]


def test_render_answers_with_the_picture_or_with_a_job_that_links_to_it(runner, ada, bob):
    assert Image.open(BytesIO(ada.send("render/?width=200", GLIDER).content)).size == (200, 150)
    url = job_in("done", ada, ada.send("render/?kind=gif&wait=false", GLIDER).json())["result"]["url"]
    assert Image.open(BytesIO(ada.get(url).content)).n_frames == 4
    assert bob.get(url).status_code == 404


def test_a_failed_job_says_why(runner, visitor):
    failed = job_in("failed", visitor, visitor.send("identify/?wait=false", "bo$?").json())
    assert (failed["result"], failed["error"]["code"], failed["error"]["column"]) == (None, "unreadable_pattern", 4)


def test_a_job_is_its_owners_alone(ada, bob, visitor):
    answer = ada.send("identify/?wait=false", GLIDER)
    assert (answer.status_code, answer.json()["state"]) == (202, "queued")
    for client in (bob, visitor):
        assert client.get(answer["Location"]).status_code == client.delete(answer["Location"]).status_code == 404
    assert ada.delete(answer["Location"]).json()["state"] == "cancelled"


def test_a_person_has_only_so_many_unfinished_jobs(ada, bob):
    jobs = [ada.send("identify/?wait=false", GLIDER) for _ in range(limits.JOBS_PER_PERSON + 1)]
    assert (jobs[-1].status_code, jobs[-1].json()["code"], jobs[-1]["Retry-After"]) == (429, "too_many_jobs", "2")
    assert bob.send("identify/?wait=false", GLIDER).status_code == 202
    ada.delete(jobs[0]["Location"])
    assert ada.send("identify/?wait=false", GLIDER).status_code == 202
