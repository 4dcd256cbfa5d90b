import json
import zipfile
from io import BytesIO

import pytest
from PIL import Image

from engine import read_pattern
from jobs.models import Job
from patterns.exporting import export_zip
from tests.support.library import BLINKER, R_PENTOMINO
from tests.support.samples import GLIDER

FORMATS = ("rle", "cells", "lif", "mc")


def test_every_format_reads_back_and_peoples_text_stays_text(runner, ada, shelve):
    slug = shelve(ada, f"x = 3, y = 3, rule = B36/S23\n{GLIDER}").slug
    said = {"name": '<script>"é"\r\n3o!\0/..', "discoverer": "A\n#r B2/S", "description": "One\nx = 9, y = 9\0\n9o!"}
    assert ada.patch(f"patterns/{slug}/", said, format="json").status_code == 200
    for format in FORMATS:
        answer = ada.get(f"/p/{slug}.{format}")
        pattern = read_pattern(answer.content)
        assert (pattern.cells().tolist(), str(pattern.rule)) == (read_pattern(GLIDER).cells().tolist(), "B36/S23")
        assert (pattern.name, pattern.author) == ('<script>"é" 3o! /..', "A #r B2/S")
        assert pattern.comments == ("One", "x = 9, y = 9", "9o!")
        assert answer["Content-Type"] == "text/plain; charset=utf-8"
        assert answer["Content-Disposition"] == f"attachment; filename*=utf-8''script-%C3%A9-3o.{format}"


@pytest.mark.parametrize(("extension", "follows_the_name"), [("rle", True), ("png", False)])
def test_an_etag_holds_until_the_file_changes(runner, ada, shelve, extension, follows_the_name):
    slug = shelve(ada).slug
    path = f"/p/{slug}.{extension}"
    etag = ada.get(path)["ETag"]
    assert ada.get(path, HTTP_IF_NONE_MATCH=etag).status_code == 304
    ada.patch(f"patterns/{slug}/", {"name": "Renamed"})
    assert ada.get(path, HTTP_IF_NONE_MATCH=etag).status_code == (200 if follows_the_name else 304)


def test_pictures_are_drawn_once_when_first_asked_for(runner, ada, visitor, shelve):
    slug = shelve(ada).slug
    for extension in ("png", "gif", "png", "gif"):
        image = Image.open(BytesIO(visitor.get(f"/p/{slug}.{extension}", HTTP_ACCEPT="image/*").content))
        assert (image.format.lower(), image.size) == (extension, (480, 360))
    assert Job.objects.count() == 2


def test_a_large_pattern_is_converted_by_a_job_or_refused_with_the_reason(runner, ada):
    slug = ada.send("patterns/", "300000o$100000000$o!").json()["slug"]
    assert ada.get(f"patterns/{slug}/").json()["rle"] is None
    assert read_pattern(ada.get(f"/p/{slug}.rle").content).population == 300_001
    assert Job.objects.filter(work="patterns.convert").exists()
    assert ada.get(f"/p/{slug}.cells").json()["code"] == "pattern_too_large"


def test_the_population_series_covers_the_whole_story(runner, ada, shelve):
    series = ada.get(f"patterns/{shelve(ada, R_PENTOMINO).slug}/population/").json()
    assert (series["step"], series["populations"][:3], series["populations"][-1]) == (3, [5, 9, 12], 116)


def test_an_export_holds_ones_own_files_as_uploaded(ada, bob, shelve):
    shelve(ada, BLINKER, name="../../Blinker", visibility="private")
    shelve(bob)
    with export_zip(ada.user) as file, zipfile.ZipFile(file) as archive:
        (entry,) = json.loads(archive.read("patterns.json"))["patterns"]
        assert (entry["name"], archive.read(entry["file"])) == ("../../Blinker", BLINKER.encode())
        assert ".." not in entry["file"]
