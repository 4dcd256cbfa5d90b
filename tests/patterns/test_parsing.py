"""An upload is parsed once, and by a web process only if that is light work."""

import gzip

import pytest

import engine.formats
from engine import read_pattern
from engine.storage import pack_pattern
from jobs.models import Job
from jobs.registry import registered
from jobs.results import finish
from jobs.runner import source_of
from jobs.work import unwatched
from patterns.api import library
from patterns.downloads import CONTENT_TYPES
from patterns.models import PatternFile, SavedPattern
from tests.support.samples import GLIDER, GOSPER_GUN

MARK = "#C Uploaded"
UPLOAD = f"{MARK}\n{GLIDER}"


@pytest.fixture
def parses(monkeypatch):
    """The uploads that have been parsed to their end. Analysis also reads the classics that it compares them with."""
    texts, read = [], engine.formats.read_with

    def counted(data, options):
        pattern = read(data, options)
        if MARK in str(data):
            texts.append(data)
        return pattern

    monkeypatch.setattr(engine.formats, "read_with", counted)
    return texts


@pytest.fixture
def jobs_here(monkeypatch):
    """Whoever waits for a job does all that are queued, in this process, where their parses can be counted."""

    def wait(awaited, **_):
        while Job.objects.filter(state="queued").update(state="running", attempts=1):
            for job in Job.objects.filter(state="running"):
                finish(job, registered[job.work].work(source_of(job), unwatched, **job.arguments))
        return Job.objects.get(pk=awaited.pk)

    monkeypatch.setattr(library.queue, "wait", wait)


def use_in_every_way(client, slug):
    paths = [f"patterns/{slug}/", f"patterns/{slug}/population/", *(f"/p/{slug}.{each}" for each in CONTENT_TYPES)]
    answers = [client.get(path) for path in paths]
    assert [answer.status_code for answer in answers] == [200] * len(paths)
    return [answer.content for answer in answers]


@pytest.mark.parametrize("padding", [0, 2**18], ids=["light", "heavy"])
def test_an_upload_is_parsed_once_whatever_is_then_done_with_it(ada, parses, jobs_here, padding):
    saved = ada.send("patterns/", UPLOAD + " " * padding).json()
    assert saved["apgcode"] == "xq4_153"
    use_in_every_way(ada, saved["slug"])
    use_in_every_way(ada, ada.post(f"patterns/{saved['slug']}/fork/").json()["slug"])
    assert SavedPattern.objects.get(slug=saved["slug"]).read().population == 5
    assert len(parses) == 1


def test_a_search_by_file_parses_it_once(ada, parses, jobs_here):
    assert ada.send("patterns/search/", UPLOAD).status_code == 200
    assert len(parses) == 1


def test_a_pattern_with_no_parsed_form_gives_the_same_answers(ada, jobs_here):
    slug = ada.send("patterns/", f"#N Gun\n#O Gosper\n#C A comment\n#CXRLE Pos=-3,8 Gen=7\n{GOSPER_GUN}").json()["slug"]
    answers = use_in_every_way(ada, slug)
    PatternFile.objects.exclude(role="source").delete()
    Job.objects.all().delete()
    assert use_in_every_way(ada, slug) == answers


def test_the_parsed_form_cannot_be_uploaded(ada, jobs_here):
    assert ada.send("patterns/", pack_pattern(read_pattern(GLIDER))).json()["code"] == "unreadable_pattern"


@pytest.mark.parametrize(
    "source",
    [b"16000000o!", b"16000#\n000o!", b"999o$" * 999, gzip.compress(b"b" * 10**6)],
    ids=["one run", "split by a comment", "many runs", "gzip"],
)
def test_a_short_file_that_is_much_work_is_left_to_a_job(ada, parses, monkeypatch, source):
    monkeypatch.setattr(library.queue, "wait", lambda job, **_: job)
    assert ada.send("evolve/", source).status_code == 202
    assert ada.send("patterns/", source).json()["code"] == "busy"
    assert not parses


def test_an_ordinary_paste_needs_no_job(visitor):
    assert visitor.send("evolve/", "o99999999b3o!").json()["population"] == 4
