import gzip
import shutil
from io import StringIO

import pytest
from django.core.management import CommandError

from patterns.models import SavedPattern
from tests.support.importing import run, zip_of
from tests.support.library import BLINKER, BLOCK, R_PENTOMINO
from tests.support.samples import GLIDER


@pytest.fixture
def folder(tmp_path):
    files = {
        "glider.rle": f"#N The glider\n{GLIDER}".encode(),
        "small/blinker.rle.gz": gzip.compress(BLINKER.encode()),
        "small/copy.rle": f"#N The glider\n{GLIDER}".encode(),
        "notes.txt": b"hello",
        "odd.rle": f"x = 2, y = 2, rule = NoSuchRule\n{BLOCK}".encode(),
        ".DS_Store": b"\0",
    }
    (tmp_path / "life" / "small").mkdir(parents=True)
    for name, data in files.items():
        (tmp_path / "life" / name).write_bytes(data)
    return tmp_path / "life"


@pytest.mark.parametrize("zipped", [False, True], ids=["folder", "zip"])
def test_it_reports_what_it_refused_and_a_second_run_adds_nothing(runner, folder, zipped):
    path = shutil.make_archive(folder, "zip", folder) if zipped else folder
    *refusals, summary = run(path, "--tag", "Archive")
    notes, odd = sorted(refusals)
    assert summary == "2 added, 1 already here, 2 refused."
    assert odd.startswith("Refused odd.rle: ")
    assert "NoSuchRule" in odd
    assert notes.startswith("Refused notes.txt: Line 1, column 1: ")
    assert run(path, "--wait", stderr=(progress := StringIO()))[-1] == "0 added, 3 already here, 2 refused."
    assert progress.getvalue().endswith("\n2 of 2 analysed.\n")
    found = sorted(SavedPattern.objects.listed().values_list("name", "kind", "tags"))
    assert found == [("The glider", "spaceship", ["archive"]), ("blinker", "oscillator", ["archive", "small"])]


@pytest.mark.parametrize("zipped", [False, True], ids=["folder", "zip"])
def test_a_pattern_takes_the_nearest_rule_file_of_the_name_that_it_needs(transactional_db, tmp_path, zipped):
    table = "@RULE Fade\n@TABLE\nn_states:{}\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"
    files = {
        "rules/Fade.rule": table.format(3).encode(),
        "own/Fade.rule": table.format(4).encode(),
        "own/four.rle.gz": gzip.compress(b"x = 2, y = 1, rule = Fade\nAC!"),
        "rules/three.rle": b"x = 2, y = 1, rule = Fade:T9,9\nAB!",
        "tree.mc": b"[M2]\n#R Fade\n1 1 2 0 0\n",
    }
    for name, data in files.items():
        (file := tmp_path / "all" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
    path = shutil.make_archive(tmp_path / "all", "zip", tmp_path / "all") if zipped else tmp_path / "all"
    assert run(path) == ["3 added, 0 already here, 0 refused."]
    assert run(path) == ["0 added, 3 already here, 0 refused."]
    keys = dict(SavedPattern.objects.values_list("name", "rule_key"))
    assert keys["three"] != keys["four"]


def test_it_can_import_for_an_account(transactional_db, folder, ada):
    run(folder, "--owner", "ada", "--visibility", "private")
    assert set(SavedPattern.objects.values_list("owner", "visibility")) == {(ada.user.pk, "private")}
    with pytest.raises(CommandError, match="no account named eve"):
        run(folder, "--owner", "eve")
    with pytest.raises(CommandError, match="no folder or file"):
        run(folder / "missing")


def tags_by_name():
    return dict(SavedPattern.objects.values_list("name", "tags"))


@pytest.mark.parametrize("form", ["folder", "zip", "zip around the folder"])
def test_subfolders_become_tags_and_zips_within_are_opened(transactional_db, tmp_path, form):
    table = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"
    inner = {
        "Tables\\fading.rle": "x = 2, y = 1, rule = Fade\nAB!",
        "Tables\\": "",
        "Fade.rule": table,
        "__MACOSX/._Fade.rule": "\0",
        "README.txt": "Week 1",
        "more.zip": zip_of({"r.rle": R_PENTOMINO}),
    }
    files = {
        "glider.rle": GLIDER.encode(),
        f"Still Lifes/Cafe\u0301, small/{'x' * 50}/block.rle": BLOCK.encode(),
        "Other/set.ZIP": zip_of(inner),
        "Other/broken.zip": zip_of(inner)[:100],
        "deep.zip": zip_of({"2.zip": zip_of({"3.zip": zip_of({"4.zip": zip_of({"b.rle": BLINKER})})})}),
    }
    for name, data in files.items():
        (file := tmp_path / "all" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
    path, roots = tmp_path / "all", {"zip": [tmp_path / "all"], "zip around the folder": [tmp_path, "all"]}
    path = shutil.make_archive(path, "zip", *roots[form]) if form in roots else path
    *refusals, summary = run(path, stderr=(progress := StringIO()))
    broken, deep = sorted(refusals)
    assert broken.endswith("Other/broken.zip: File is not a zip file")
    assert "4.zip: This zip lies within 3 others" in deep
    assert summary == "4 added, 0 already here, 2 refused."
    assert progress.getvalue().startswith("0 of 4 analysed. A running server does the rest")
    still = ["still lifes", "café small", "x" * 40]
    assert tags_by_name() == {"glider": [], "block": still, "fading": ["other", "tables"], "r": ["other"]}


def test_names_that_macos_did_not_mark_as_utf8_are_read_as_that(transactional_db, tmp_path):
    (path := tmp_path / "a.zip").write_bytes(zip_of({"XX/YY.rle": GLIDER}).replace(b"XX/YY", "é/ü".encode()))
    run(path)
    assert tags_by_name() == {"ü": ["é"]}
