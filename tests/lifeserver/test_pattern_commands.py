import gzip
import io
import json
import os
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from tests.support.samples import GOSPER_GUN

GLIDER = "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"


@pytest.fixture
def run(monkeypatch):
    """Run a command on standard input, with no database allowed, and return what it printed and what it noted."""

    def run(command, data, *arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data.encode())))
        out, err = io.StringIO(), io.StringIO()
        call_command(command, "-", *arguments, stdout=out, stderr=err)
        return out.getvalue(), err.getvalue()

    return run


def test_evolve_converts_by_default(run):
    assert run("evolve", "!Name: Glider\n.O.\n..O\nOOO\n") == (GLIDER, "")
    assert run("evolve", GLIDER, "--format", "cells")[0] == "!Name: Glider\n.O.\n..O\nOOO\n"


@pytest.mark.parametrize("generations", ["1024", "1,024", "2^10"])
def test_evolve_prints_the_result_with_its_position(run, generations):
    assert run("evolve", GLIDER, "--generations", generations)[0] == f"#CXRLE Pos=256,256 Gen=1024\n{GLIDER}"


@pytest.mark.parametrize("generations", ["-1", "ten", "1.5", "2^", "9^9999999999"])
def test_evolve_refuses_what_is_no_number_of_generations(run, generations):
    with pytest.raises(CommandError, match="not a whole number"):
        run("evolve", GLIDER, f"--generations={generations}")


def test_population_prints_csv_that_counts_on_from_the_files_generation(run):
    printed = run("population", "#CXRLE Gen=10\nx = 3, y = 3\nb2o$2o$bo!", "--generations", "2^3", "--step", "4")
    assert printed == ("generation,population\n10,5\n14,8\n18,18\n", "")


def test_notices_stay_out_of_the_result(run):
    out, err = run("evolve", "x = 2, y = 1, rule = LifeHistory\nAB!")
    assert out == "x = 1, y = 1, rule = B3/S23\no!\n"
    assert "marks were dropped" in err


def test_marks_are_kept_on_request(run):
    marked = "x = 2, y = 1, rule = LifeHistory\nAB!\n"
    assert run("evolve", marked, "--states", "all") == (marked, "")


def test_a_table_is_looked_up_in_a_folder(run, tmp_path):
    table = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"
    (tmp_path / "Fade.rule").write_text(table)
    cell = "x = 1, y = 1, rule = Fade\nA!"
    assert run("evolve", cell, "--rules", str(tmp_path), "--generations", "1")[0].endswith(f"B!\n\n{table}")
    with pytest.raises(CommandError, match=r"'Fade' is not known.*--rules"):
        run("evolve", cell)


def test_identify_answers_in_words_or_in_json(run):
    out, _ = run("identify", "3o$bo!")
    assert out.startswith("settles at generation 9 with 12 cells")
    assert "4  blinker  xp2_7" in out
    assert json.loads(run("identify", GLIDER, "--json")[0])["apgcode"] == "xq4_153"
    assert "heat:        4.0\n  volatility:  0.8\n  rotor:       4\n" in run("identify", "3o!")[0]
    assert "output in each period:\n        1  glider" in run("identify", GOSPER_GUN)[0]


@pytest.mark.parametrize("command", ["evolve", "identify"])
def test_a_bad_file_is_an_error_that_names_it(run, command, tmp_path):
    with pytest.raises(CommandError, match=r"^standard input: Line 1, column 1: Unexpected 'h'"):
        run(command, "hello")
    with pytest.raises(CommandError, match=r"missing\.rle: No such file"):
        call_command(command, str(tmp_path / "missing.rle"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_and_the_output_does_not(tmp_path):
    file = tmp_path / "glider.rle.gz"
    file.write_bytes(gzip.compress(GLIDER.replace("S23", "S23:T8,8").encode()))
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "lifeserver", "evolve", file, "--generations", "32"]
    environment = {**os.environ, "TERM": "xterm", "LIFESERVER_DATA_DIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment) as process:
        os.close(terminal)
        shown = b""
        while b"Evolving" not in shown:
            shown += os.read(screen, 4096)  # raises once the command has ended without showing it
        out, _ = process.communicate()
    os.close(screen)
    assert out.decode() == "#CXRLE Pos=-1,-1 Gen=32\n" + GLIDER.replace("S23", "S23:T8,8")


def test_identify_says_what_came_back_on_a_grid_or_that_nothing_did(run):
    torus = GLIDER.replace("B3/S23", "B3/S23:T8,8")
    assert "on its grid: period 32 from generation 0" in run("identify", torus)[0]
    assert "on its grid: nothing came back in the time" in run("identify", torus, "--seconds", "0")[0]
