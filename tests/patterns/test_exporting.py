"""An account's export survives import."""

import gzip
import json
import unicodedata
import zipfile

import pytest
from django.core.management import CommandError

from patterns import services
from patterns.collections.models import Collection
from patterns.collections.services import create_collection
from patterns.computing import work
from patterns.exporting import export_zip
from patterns.models import SavedPattern
from tests.support.importing import run, zip_of
from tests.support.library import BLINKER, BLOCK
from tests.support.samples import GLIDER

pytestmark = pytest.mark.django_db(transaction=True)

TABLE = b"x = 2, y = 1, rule = Fade\nAB!\n@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n"
HISTORY = b"x = 3, y = 1, rule = LifeHistory\nABC!"


def save(person, source, all_states=False, **fields):
    facts = work.describe(source, all_states=all_states)
    return services.save_pattern(source, owner=person.user, facts=facts, **fields)


@pytest.fixture
def files(ada, bob, settings):
    """Those of Ada's export."""
    his, gone = save(bob, BLOCK.encode(), visibility="public"), save(bob, BLINKER.encode())
    said = {"name": "Žluťoučký 滑翔機", "description": "Two\n\nlines", "discoverer": "R. Guy", "tags": ["b c", "a"]}
    glider = save(ada, f"#N Other\r\n{GLIDER}\r\n".encode("utf-16"), visibility="public", **said)
    fork = services.fork_pattern(glider, owner=ada.user, name="Same bytes", visibility="private")
    save(ada, gzip.compress(f"#O Someone\n#C Deleted\n{BLINKER}".encode()), description="", discoverer="", parent=his)
    save(ada, TABLE + b"1,0,0,0,0,2\n", name="Table", hidden=True)
    save(ada, HISTORY, name="As Life")
    save(ada, HISTORY, all_states=True, name="With marks")
    entries = [{"slug": each.slug, "note": f"Note {n}"} for n, each in enumerate([fork, gone, his, glider])]
    create_collection(ada.user, name="Lesson", description="One", visibility="public", patterns=entries)
    gone.delete()
    settings.APPROVAL = True
    save(ada, BLOCK.encode(), name="Waits", visibility="public")
    with export_zip(ada.user) as file, zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def all_of(person):
    """Every column but those that are local to a database."""
    local = ("id", "owner_id", "parent_id", "submitted", "_state")

    def row(shared):
        return {name: value for name, value in vars(shared).items() if name not in local} | {
            "waits": shared.awaits_approval
        }

    patterns = [
        row(each) | {"source": each.source, "parent": each.parent and each.parent.slug}
        for each in SavedPattern.objects.filter(owner=person.user)
    ]
    collections = [
        row(each) | {"entries": list(each.entries.values_list("pattern__slug", "note"))}
        for each in Collection.objects.filter(owner=person.user)
    ]
    return patterns, collections


def forget(person):
    before = all_of(person)
    person.user.collections.all().delete()
    person.user.patterns.all().delete()
    return before


def zipped(folder, files):
    (path := folder / "export.zip").write_bytes(zip_of(files))
    return path


def unzipped(folder, files):
    for name, data in files.items():
        (file := folder / "export" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
    return folder / "export"


def by_macos(folder, files):
    files = {unicodedata.normalize("NFD", f"Export 2/{name}"): data for name, data in files.items()}
    return zipped(folder, files | {f"__MACOSX/{name}": b"\0" for name in files} | {"Export 2/.DS_Store": b"\0"})


def by_windows(folder, files):
    names = {name: f"Export/{name}".replace("/", "\\").encode("ascii", "replace").decode() for name in files}
    return zipped(folder, {names[name]: data for name, data in files.items()})


def in_a_folder(folder, files):
    return unzipped(folder, {"backups/monday.zip": zip_of(files)})


@pytest.mark.parametrize("form", [zipped, unzipped, by_macos, by_windows, in_a_folder])
def test_all_comes_back_as_it_was_and_only_once(ada, files, tmp_path, form):
    path, before = form(tmp_path, files), forget(ada)
    assert run(path, "--owner", "ada") == ["1 collection added, 0 already here.", "7 added, 0 already here, 0 refused."]
    assert run(path, "--owner", "ada") == [
        "0 collections added, 1 already here.",
        "0 added, 7 already here, 0 refused.",
    ]
    assert all_of(ada) == before


def test_so_does_all_that_release_0_1_0_exported(ada, files, tmp_path):
    fields = ("file", "name", "discoverer", "description", "slug", "tags", "visibility", "rule", "kind", "apgcode")
    records = json.loads(files["patterns.json"])["patterns"]
    index = {"version": 1, "patterns": [{name: each[name] for name in (*fields, "created")} for each in records]}
    before, _ = forget(ada)
    run(zipped(tmp_path, files | {"patterns.json": json.dumps(index)}), "--owner", "ada")
    assert all_of(ada) == ([each | {"parent": None, "hidden": False, "waits": False} for each in before], [])


def test_it_finds_the_classics_before_the_server_has_ever_started(ada, files, tmp_path):
    index = json.loads(files["patterns.json"])
    index["patterns"][0]["parent"] = index["collections"][0]["patterns"][0]["slug"] = "glider"
    forget(ada)
    run(zipped(tmp_path, files | {"patterns.json": json.dumps(index)}), "--owner", "ada")
    assert ada.user.collections.get().entries.first().pattern.slug == "glider"
    assert ada.user.patterns.filter(parent__slug="glider").count() == 1


def test_beside_the_originals_it_gets_links_of_its_own(ada, files, person, tmp_path):
    eve, before = person("eve"), all_of(ada)
    assert run(zipped(tmp_path, files), "--owner", "ada")[-1] == "0 added, 7 already here, 0 refused."
    run(zipped(tmp_path, files), "--owner", "eve")
    assert run(zipped(tmp_path, files), "--owner", "eve")[-1] == "0 added, 7 already here, 0 refused."
    fork = eve.user.patterns.get(name="Same bytes")
    assert fork.parent.owner == eve.user
    assert eve.user.collections.get().entries.first().pattern == fork
    assert all_of(ada) == before


@pytest.mark.parametrize(
    ("index", "arguments", "cause"),
    [
        (None, [], "Give --owner"),
        ('{"version": 1, "patterns": [', ["--owner", "ada"], "not valid JSON"),
        ('{"version": 1, "patterns": 7}', ["--owner", "ada"], "not the list of an account's export"),
        ('{"version": 2}', ["--owner", "ada"], "A later Lifeserver"),
    ],
)
def test_nothing_is_loaded_without_knowing_who_may_see_it(ada, files, tmp_path, index, arguments, cause):
    forget(ada)
    with pytest.raises(CommandError, match=cause):
        run(zipped(tmp_path, files | {"patterns.json": index or files["patterns.json"]}), *arguments)
    assert SavedPattern.objects.count() == 1


def test_half_of_an_export_publishes_nothing_and_makes_no_hollow_collections(ada, files, tmp_path):
    forget(ada)
    folder = unzipped(tmp_path, files)
    assert "Import the zip or the folder that holds both" in run(folder / "patterns.json", "--owner", "ada")[0]
    assert run(folder / "patterns", "--owner", "ada")[-1] == "0 added, 0 already here, 7 refused."
    assert all_of(ada) == ([], [])
    assert run(folder / "patterns", "--owner", "ada", "--visibility", "private")[-1].endswith(" 0 refused.")


def test_a_damaged_record_costs_only_its_own_pattern(ada, files, tmp_path):
    index = json.loads(files["patterns.json"])
    index["patterns"][0]["visibility"] = "secret"
    del files[index["patterns"][1]["file"]], index["patterns"][2]
    forget(ada)
    printed = run(zipped(tmp_path, files | {"patterns.json": json.dumps(index)}), "--owner", "ada")
    assert [line.partition(".life: ")[2] for line in printed[:3]] == [
        "patterns.json has no proper visibility for it.",
        "This file is missing from the export.",
        "patterns.json says nothing of it.",
    ]
    assert printed[-1] == "4 added, 0 already here, 3 refused."
