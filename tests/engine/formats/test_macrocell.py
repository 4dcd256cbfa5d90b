import subprocess
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import LifeError, Pattern, Rule, read_pattern, write_pattern
from tests.support.corpus import corpus_bytes, each_entry
from tests.support.naive import live_cells
from tests.support.services import needs_golly

GLIDER = ".*$..*$***$"
coordinates = st.integers(-40, 40) | st.integers(-(10**6), 10**6)
cell_lists = st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=30)


def through_golly(text, folder, suffix, generation=0):
    """The pattern that bgolly saves in the format `suffix` after reading the text."""
    source, saved = folder / "source.txt", folder / f"saved.{suffix}"
    source.write_text(text)
    command = ["bgolly", "-a", "HashLife", "-m", str(generation), "-o", saved, source]
    subprocess.run(command, check=True, capture_output=True)
    return read_pattern(saved.read_bytes())


def test_the_middle_of_the_root_is_at_0_1():
    pattern = read_pattern(f"[M2]\n{GLIDER}\n4 0 0 0 1\n")
    assert live_cells(pattern) == {(1, 1), (2, 2), (0, 3), (1, 3), (2, 3)}


@settings(max_examples=40)
@given(cell_lists, st.integers(-(10**30), 10**30), st.integers(0, 10**30))
def test_everything_about_a_pattern_survives_a_round_trip(cells, x, generation):
    credits = {"name": "Über 4 0 1", "author": "A. N. Other", "comments": ("#R B2/S", "", "  4 1 1 1 1", "[M2]")}
    pattern = Pattern.from_cells(cells, "B2-a/S12", x=x, generation=generation, **credits)
    again = read_pattern(write_pattern(pattern, "mc"))
    assert live_cells(again) == live_cells(pattern)
    assert replace(again, body=pattern.body) == pattern


def test_an_empty_pattern_keeps_its_rule_and_grid():
    again = read_pattern(write_pattern(read_pattern("x = 0, y = 0, rule = B36/S23:T20,10\n!"), "mc"))
    assert (again.population, str(again.rule), str(again.grid)) == (0, "B36/S23", ":T20,10")


@each_entry(lambda entry: entry["format"] == "mc" and entry["population"])
def test_a_real_file_survives_a_round_trip(entry):
    pattern = read_pattern(corpus_bytes(entry["file"]))
    assert read_pattern(write_pattern(pattern, "mc")) == pattern


@needs_golly
@settings(max_examples=15)
@given(cell_lists)
def test_golly_reads_the_same_cells_at_the_same_place(tmp_path_factory, cells):
    folder = tmp_path_factory.mktemp("golly")
    pattern = Pattern.from_cells(cells, "B36/S23", generation=7, name="Dots", comments=("long " * 5000,))
    for written in ("mc", "rle"):  # RLE's Pos= is the independent witness to where cells lie
        text = write_pattern(pattern if written == "mc" else replace(pattern, comments=()), written)
        saved = through_golly(text, folder, "mc", generation=7)
        assert (live_cells(saved), saved.rule, saved.generation) == (set(cells), pattern.rule, 7)
    assert through_golly(write_pattern(pattern, "mc"), folder, "rle", generation=7).body == pattern.body


@pytest.mark.parametrize(
    "text",
    [
        f"#C before\n\n[M2] (golly 4.0)\n#R B36/S23\n#G 5\n{GLIDER}\n4 0 0 0 1",
        f"[M2]\r\n#RB36/S23\r\n#G5\r\n  {GLIDER} \r\n\r\n4\t0  0\u00a00 1 \r\n#C after\r\n",
        "[M2]\n#R 23/36\n#G 5\n*$\n$\n.*......$..*$***\n4 2 0 0 3\n4 1 1 1 1\n4 0 0 0 0\n5 0 0 6 0\n4 2 0 0 3\n",
    ],
    ids=["comments first", "odd spacing", "unused and empty nodes"],
)
def test_untidy_files_read_as_a_clean_one(text):
    pattern = read_pattern(text)
    assert (pattern.rule, pattern.generation) == (Rule.parse("HighLife"), 5)
    assert live_cells(pattern) == live_cells(read_pattern(f"[M2]\n{GLIDER}\n4 0 0 0 1"))


def test_a_file_of_one_square_is_that_square():
    assert read_pattern(f"[M2]\n{GLIDER}").cells().tolist() == [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]


@pytest.mark.parametrize(
    ("line", "column", "words"),
    [
        ("4 1 0 2 0", 7, "before it is defined"),
        ("4 999999999999 0 0 0", 3, "before it is defined"),
        ("5 0 1 0 0", 5, "has level 3"),
        ("3 1 0 0 0", 1, "4 or more"),
        ("999999999999 0 0 0 0", 1, "limit is 2\\^1024"),
        ("1 0 2 1 0", 1, "level is 4 or more"),
        ("4 1 0 0", 1, "five numbers"),
        ("4 -1 0 0 0", 1, "five numbers"),
        ("4 " + "9" * 5000 + " 0 0 0", 1, "five numbers"),
        ("*$.........*$", 11, "8 rows of 8"),
        ("$$$$$$$$*$", 9, "8 rows of 8"),
        ("#G soon", 2, "Gen cannot be read"),
        ("#R Codd", 2, "Codd"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_line_is_refused_with_its_place(line, column, words):
    with pytest.raises(LifeError, match=words) as refusal:
        read_pattern(f"[M2]\n{GLIDER}\n{line}\n")
    assert (refusal.value.line, refusal.value.column) == (3, column)


def test_a_chain_of_nodes_is_refused_where_it_gets_too_deep():
    chain = [f"{level} {level - 3} 0 0 0" for level in range(4, 5000)]
    assert read_pattern("\n".join(["[M2]", GLIDER, *chain[:1021]])).x == -(2**1023)
    with pytest.raises(LifeError, match="limit is 2") as refusal:
        read_pattern("\n".join(["[M2]", GLIDER, *chain]))
    assert refusal.value.line == 1024


def test_a_file_of_too_many_lines_is_refused():
    with pytest.raises(LifeError, match="2,000,000 lines"):
        read_pattern("[M2]\n" + "$\n" * 3_000_000)


nodes = st.builds("{} {} {} {} {}".format, st.integers(3, 6), *[st.integers(0, 2)] * 4)


@settings(max_examples=200)
@given(st.lists(nodes | st.text(".*$", max_size=12) | st.text("#RGN 4-[M2]x", max_size=5), max_size=5))
def test_any_lines_give_a_consistent_pattern_or_the_engines_own_error(lines):
    with suppress(LifeError):
        pattern = read_pattern("\n".join(["[M2]", GLIDER, *lines]))
        assert len(pattern.cells()) == pattern.population
