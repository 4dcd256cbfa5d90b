import gzip

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from engine import read_pattern, write_pattern
from engine.limits import MAX_BYTES
from patterns import limits, services
from patterns.models import Like, PatternFile, SavedPattern
from tests.support.library import BLINKER, GLIDER_TURNED_AND_LATER
from tests.support.samples import GLIDER, GOSPER_GUN
from tests.support.services import eventually

CREDITED = f"#N Glider\r\n#O Richard K. Guy\r\n#C It flies.\r\nx = 3, y = 3\r\n{GLIDER}"


def test_a_file_comes_as_a_body_a_multipart_file_or_json(runner, ada):
    packed = gzip.compress(GLIDER.encode())
    answers = [
        ada.send("patterns/?name=A&tags=x,y", GLIDER),
        ada.post("patterns/?name=A&tags=x&tags=y", packed, content_type="application/octet-stream"),
        ada.post("patterns/?name=A&tags=X, y", GLIDER, content_type="application/x-www-form-urlencoded"),  # curl's
        ada.post("patterns/", {"file": SimpleUploadedFile("g.gz", packed), "name": "A", "tags": ["x", "y"]}),
        ada.post("patterns/", {"source": GLIDER, "name": "A", "tags": ["x", "#y", "x"]}, format="json"),
    ]
    for answer in answers:
        saved = answer.json()
        assert answer.status_code == 201, saved
        assert (saved["name"], saved["tags"], saved["rule"]) == ("A", ["x", "y"], "B3/S23")
        assert (saved["width"], saved["height"], saved["population"]) == (3, 3, 5)
    assert len({answer.json()["slug"] for answer in answers}) == 5


@pytest.mark.parametrize("format", ["rle", "cells", "lif", "mc"])
def test_every_format_is_saved_and_its_bytes_are_kept(runner, ada, format):
    file = b"\xef\xbb\xbf" + write_pattern(read_pattern(CREDITED), format).replace("\n", "\r\n").encode()
    saved = ada.send("patterns/", file).json()
    assert (saved["name"], saved["discoverer"], saved["description"]) == ("Glider", "Richard K. Guy", "It flies.")
    assert ada.get(f"patterns/{saved['slug']}/source/").getvalue() == file


def test_the_worker_classifies_and_draws_an_upload_unasked(runner, ada):
    slug = ada.send("patterns/", GOSPER_GUN).json()["slug"]
    eventually(lambda: PatternFile.objects.filter(role__in=["png", "gif"]).count() == 2)
    saved = ada.get(f"patterns/{slug}/").json()
    assert (saved["kind"], saved["period"], saved["identity"]["period"]) == ("gun", 30, 30)


def test_a_pattern_that_cannot_be_analysed_is_kept_and_says_why(runner, ada):
    slug = ada.send("patterns/", "x = 1, y = 1, rule = /0/3\no!").json()["slug"]
    eventually(lambda: ada.get(f"patterns/{slug}/").json()["kind"] == "undetermined")
    assert "B0" in ada.get(f"patterns/{slug}/").json()["summary"]
    assert ada.get(f"/p/{slug}.gif").status_code == 200


def test_an_upload_says_that_the_object_is_here_in_another_phase_and_orientation(runner, ada, bob, shelve):
    first = shelve(bob)
    shelve(bob, BLINKER)
    shelve(bob, f"x = 3, y = 3, rule = B36/S23\n{GLIDER}")
    saved = ada.send("patterns/", GLIDER_TURNED_AND_LATER).json()
    assert (saved["kind"], saved["apgcode"], saved["speed"]) == ("spaceship", "xq4_153", "c/4 diagonal")
    assert [duplicate["slug"] for duplicate in saved["duplicates"]] == [first.slug]
    assert [row["slug"] for row in ada.get(f"patterns/{saved['slug']}/duplicates/").json()["results"]] == [first.slug]


def test_bad_files_are_refused_with_their_cause_and_nothing_is_saved(ada):
    unreadable = ada.send("patterns/", "x = 3, y = 3\nbo$2b?o!")
    assert (unreadable.status_code, unreadable.json()["line"], unreadable.json()["column"]) == (400, 2, 6)
    assert ada.send("patterns/", "").json()["code"] == "no_file"
    assert ada.post("patterns/", [1], format="json").json()["code"] == "no_file"
    assert ada.send("patterns/", b"o" * (MAX_BYTES + 1)).status_code == 413
    assert ada.send(f"patterns/?name={'n' * 121}", GLIDER).json()["detail"].startswith("The name may have")
    assert ada.send(f"patterns/?tags={','.join('abcdefghijklm')}", GLIDER).json()["detail"].startswith("The tags ")
    assert not SavedPattern.objects.exists()


def test_saving_needs_a_person_and_listing_needs_an_account(visitor, person, shelve):
    guest = person("guest", is_guest=True)
    assert visitor.send("patterns/", GLIDER).status_code == 401
    slug = shelve(guest, visibility="unlisted").slug
    for refusal in (
        guest.send("patterns/?visibility=public", GLIDER),
        guest.patch(f"patterns/{slug}/", {"visibility": "public"}, format="json"),
        guest.post(f"patterns/{slug}/fork/", {"visibility": "public"}, format="json"),
    ):
        assert (refusal.status_code, refusal.json()["code"]) == (403, "account_needed")


def test_renaming_keeps_the_slug_and_the_cells_never_change(ada, shelve):
    path = f"patterns/{shelve(ada, name='Old', tags=['kept']).slug}/"
    before = ada.get(path).json()
    assert ada.patch(path, {"name": "New", "population": 9}, format="json").json() == {**before, "name": "New"}
    assert ada.put(path, {"source": BLINKER}, format="json").json()["code"] == "cells_never_change"
    assert [len(ada.get("patterns/", {"q": word}).json()["results"]) for word in ("old", "new")] == [0, 1]


def test_only_the_owner_changes_or_deletes(ada, bob, visitor, shelve):
    path = f"patterns/{shelve(ada).slug}/"
    assert [client.patch(path, {"name": "Mine"}).status_code for client in (visitor, bob, ada)] == [401, 403, 200]
    assert [client.delete(path).status_code for client in (visitor, bob, ada, ada)] == [401, 403, 204, 404]


def test_a_fork_credits_its_parent_and_outlives_it(ada, bob, shelve):
    parent = shelve(ada, name="Original", tags=["ship"])
    fork = bob.post(f"patterns/{parent.slug}/fork/").json()
    assert fork["parent"] == {"slug": parent.slug, "name": "Original", "owner": {"name": "ada", "username": "ada"}}
    assert (fork["mine"], fork["visibility"], fork["tags"], fork["apgcode"]) == (True, "unlisted", ["ship"], "xq4_153")
    ada.delete(f"patterns/{parent.slug}/")
    assert bob.get(f"patterns/{fork['slug']}/").json() == {**fork, "parent": None}


def test_a_like_counts_once_and_goes_with_its_person(ada, bob, shelve):
    path = f"patterns/{shelve(ada).slug}/"
    assert [client.post(f"{path}like/").json()["likes"] for client in (ada, bob, bob)] == [1, 2, 2]
    assert ada.delete(f"{path}like/").json() == {"liked": False, "likes": 1}
    assert [client.get("patterns/").json()["results"][0]["liked"] for client in (ada, bob)] == [False, True]
    bob.user.delete()
    assert ada.get(path).json()["likes"] == 0


def test_a_guest_who_logs_in_keeps_patterns_and_likes(ada, bob, person, shelve):
    guest = person("guest", is_guest=True)
    saved, both, one = shelve(guest, visibility="private"), shelve(bob), shelve(bob)
    for client, pattern in ((guest, both), (ada, both), (guest, one)):
        client.post(f"patterns/{pattern.slug}/like/")
    services.transfer(guest.user, ada.user)
    guest.user.delete()
    assert ada.get(f"patterns/{saved.slug}/").json()["mine"]
    assert Like.objects.filter(person=ada.user).count() == 2
    assert [row["likes"] for row in bob.get("patterns/").json()["results"]] == [1, 1]


@pytest.mark.parametrize("allowance", [limits.Allowance(1, 10), limits.Allowance(10, 0)])
def test_a_person_keeps_only_so_much(ada, shelve, monkeypatch, allowance):
    slug = shelve(ada).slug
    monkeypatch.setattr(limits, "ACCOUNT_ALLOWANCE", allowance)
    for refusal in (ada.send("patterns/", GLIDER), ada.post(f"patterns/{slug}/fork/")):
        assert (refusal.status_code, refusal.json()["code"]) == (403, "too_many_patterns")


@pytest.mark.parametrize(
    ("file_name", "source", "name"),
    [
        ("my glider.cells", "! glider.cells\n.O\n..O\nOOO", "my glider"),
        ("25p3h1v0.1.RLE.GZ", "3o!", "25p3h1v0.1"),
        ("other.rle", "#N Blinker\n3o!", "Blinker"),
        ("blob", "3o!", "Untitled pattern"),
    ],
)
def test_a_file_with_no_name_line_is_called_after_the_file(ada, file_name, source, name):
    file = SimpleUploadedFile(file_name, source.encode())
    assert ada.post("patterns/", {"file": file}).json()["name"] == name


def test_a_pattern_with_no_cells_is_saved_with_a_notice_and_an_empty_file_is_not(ada):
    assert ada.send("patterns/", "x = 0, y = 0\n!").json()["notices"] == ["This pattern has no live cells."]
    assert ada.post("patterns/", {"file": SimpleUploadedFile("a.rle", b"")}).json()["code"] == "unreadable_pattern"


@pytest.mark.parametrize(
    ("route", "fields", "detail"),
    [
        (
            "patterns/",
            {"source": "3o!", "tags": ["x" * 41, "y" * 41]},
            "Each of the tags may have up to 40 characters.",
        ),
        ("patterns/", {"source": "3o!", "tags": list("abcdefghijklm")}, "The tags may be up to 12 in number."),
        ("patterns/", {"source": "3o!", "visibility": "odd"}, 'The visibility cannot be "odd".'),
        ("patterns/", {"source": "3o!", "name": None}, "The name cannot be empty."),
        ("rooms/", {"width": "wide"}, "The width must be a whole number."),
        ("evolve/", {"source": "3o!", "generations": -1}, "The generations must be at least 0."),
    ],
)
def test_a_bad_field_is_explained_in_a_sentence(ada, route, fields, detail):
    answer = ada.post(route, fields, format="json").json()
    assert (answer["code"], answer["detail"], len(answer["fields"])) == ("invalid", detail, 1)
