"""Collections and versions from the Python client, and a collection's zip, on real servers."""

import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from engine import read_pattern
from lifeserver.client import Client
from tests.support.library import BLOCK

MARKED = "x = 3, y = 1, rule = LifeHistory\nABC!"
# A square of 2^25 live cells on a side.
VAST = "[M2]\n" + "********$" * 8 + "\n" + "".join(f"{level}{f' {level - 3}' * 4}\n" for level in range(4, 26))


def test_a_collection_is_made_changed_listed_and_deleted(life, other):
    made = life.create_collection("Lesson", {"glider": "First", life.pattern("toad").url: ""})
    life.add_to_collection(made.url, "block", note="Still", position=1)
    life.update_collection(made.slug, ["toad", "block", {"slug": "glider"}], name="Week 1")
    life.remove_from_collection(made.slug, "toad")
    seen = other.collection(made.url).patterns
    assert [(each.name, each.note) for each in seen] == [("Block", "Still"), ("Glider", "First")]
    assert [(each.name, each.count) for each in life.collections(mine=True)] == [("Week 1", 2)]
    life.delete_collection(made.slug)
    assert list(life.collections(mine=True)) == []


def test_a_saved_pattern_names_its_parent(life):
    second = life.save(BLOCK, parent=life.pattern("glider").url)
    third = life.save(BLOCK, parent=second.slug)
    found = life.versions(second.slug)
    assert ([each.slug for each in found.earlier], [each.slug for each in found.later]) == (["glider"], [third.slug])


def test_a_zip_has_what_its_asker_sees_in_order_and_whole(deployment):
    with Client(deployment.url) as life, Client(deployment.url) as visitor:
        secret = life.save(BLOCK, name="Secret", visibility="private")
        marked = life.save(read_pattern(MARKED, all_states=True), name="../Märks/..")
        notes = {secret.slug: "Secret", marked.slug: "Ünlisted", life.save(VAST, name="Vast").slug: "", "glider": ""}
        made = life.create_collection("Lesson", notes)
        own, theirs = (zipfile.ZipFile(io.BytesIO(each.download_collection(made.slug))) for each in (life, visitor))
    assert own.namelist()[0] == "01-Secret.rle"
    assert theirs.namelist() == ["01-Märks.rle", "02-Vast.mc", "03-Glider.rle", "README.txt"]
    first, second, third, readme = map(theirs.read, theirs.namelist())
    assert read_pattern(first, all_states=True).states().tolist() == [1, 2, 3]
    assert read_pattern(second).population == 2**50
    assert third == httpx.get(f"{deployment.url}/p/glider.rle", timeout=60).content
    assert ("Ünlisted" in readme.decode(), b"Secret" in readme, secret.slug in readme.decode()) == (True, False, False)


def test_patterns_that_are_added_at_the_same_moment_all_stay(cluster):
    slugs = ["glider", "block", "toad", "blinker", "pulsar", "beehive"]
    with Client(cluster.url) as life, ThreadPoolExecutor(len(slugs)) as pool:
        made = life.create_collection("Busy")
        list(pool.map(lambda slug: life.add_to_collection(made.slug, slug), slugs))
        assert sorted(each.slug for each in life.collection(made.slug).patterns) == sorted(slugs)


def test_patterns_are_named_in_any_of_the_usual_ways(life):
    toad = life.pattern("toad")
    assert list(life.rooms(mine=True)) == []
    for patterns in ("toad", toad, {toad: "Hop"}, zip([toad.url], ["Hop"], strict=True)):
        [entry] = life.create_collection("One", patterns).patterns
        assert (entry.slug, entry.note) == ("toad", "" if patterns in ("toad", toad) else "Hop")
    assert life.create_collection("Again", {entry: "Skip"}).patterns[0].note == "Skip"
    assert life.room(life.create_room(pattern=toad.url)).board().population == 6
    with pytest.raises(TypeError, match="Use `save` first"):
        life.create_collection("Unsaved", [read_pattern(BLOCK)])


@pytest.mark.parametrize(
    ("patterns", "sentence"),
    [
        ([{"slug": "glider", "note": None}], "The note of each of the patterns cannot be empty."),
        (["glider"], "Each of the patterns must be an object."),
        ("glider", "The patterns must be a list."),
    ],
)
def test_a_fault_within_a_list_is_said_in_a_sentence(server, life, patterns, sentence):
    life.me()
    fields, headers = {"name": "Ships", "patterns": patterns}, {"Authorization": f"Bearer {life.token}"}
    assert httpx.post(f"{server.url}/api/v1/collections/", json=fields, headers=headers).json()["detail"] == sentence
