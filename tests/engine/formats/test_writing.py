import subprocess
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Grid, LifeError, Pattern, Rule, read_pattern, write_pattern
from engine.errors import PatternTooLarge
from engine.space import Space
from tests.support.naive import live_cells
from tests.support.services import needs_golly
from tests.support.strategies import cell_sets, rules, seeded

FORMATS = ["rle", "cells", "lif", "mc"]
words = st.sampled_from(["Gödel", "3o!", "#N", "Name:", "[code]", "```", "x = 1", "Lifeserver Gen=1", "[M2]", "$"])
lines = st.lists(words, max_size=3).map(" ".join)
patterns = st.builds(
    Pattern.from_cells,
    cell_sets(reach=40, min_size=1).map(list),
    rules(),
    name=lines,
    author=lines,
    comments=st.lists(lines, max_size=3).map(tuple),
    generation=st.sampled_from([0, 7, 2**80]),
    grid=st.sampled_from([None, Space("torus", 100, 90), Space.parse("K100*,90")]),
)


def soup(width, height):
    grid = Grid(width, height, "HighLife")
    grid.randomize(0.5, np.random.default_rng(1))
    return grid.extract()


def everything(pattern):
    return live_cells(pattern), replace(pattern, body=None, notices=())


def test_a_bare_pattern_is_just_a_header_and_runs():
    glider = Pattern.from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2), (12, 5)])
    assert write_pattern(glider) == "x = 13, y = 6, rule = B3/S23\nbo$2bo$3o3$12bo!\n"


@pytest.mark.parametrize("format", FORMATS)
@seeded(60)
@given(patterns)
def test_everything_survives_a_round_trip(format, pattern):
    assert everything(read_pattern(write_pattern(pattern, format))) == everything(pattern)


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_pattern_survives_a_round_trip(format):
    assert read_pattern(write_pattern(Pattern.from_cells([]), format)).population == 0


@pytest.mark.parametrize("format", ["rle", "lif"])
def test_the_farthest_cells_survive_a_round_trip(format):
    corners = Pattern.from_cells([(-(10**18), -(10**18)), (10**18, 10**18)])
    for pattern in (corners, replace(Pattern.from_cells([(0, 0)]), x=2**100)):
        assert read_pattern(write_pattern(pattern, format)) == pattern


def test_a_long_rle_has_short_lines_that_split_no_run():
    pattern = soup(900, 700)
    text = write_pattern(pattern)
    assert all(len(line) <= 70 and line[-1] in "bo$!" for line in text.splitlines()[1:])
    assert read_pattern(text) == pattern


@pytest.mark.parametrize("format", FORMATS)
def test_a_line_break_in_a_name_cannot_add_cells(format):
    pattern = Pattern.from_cells([(0, 0)], name="a\r3o!", author="b\nOOO", comments=("c\n5 5",))
    copy = read_pattern(write_pattern(pattern, format))
    assert (copy.population, copy.name, copy.author, copy.comments) == (1, "a 3o!", "b OOO", ("c", "5 5"))


def test_what_cannot_be_written_is_refused():
    sparse = Pattern.from_cells([(0, 0), (10**6, 10**6)])
    with pytest.raises(PatternTooLarge, match="plaintext"):
        write_pattern(sparse, "cells")
    with pytest.raises(PatternTooLarge, match="over 19,999 cells wide"):
        write_pattern(Pattern.from_cells([(0, 0), (19_999, 0)]), "cells")
    with pytest.raises(LifeError, match="'png' is not one of"):
        write_pattern(sparse, "png")


@needs_golly
@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("rule", ["Life", "HighLife"])
def test_golly_reads_back_the_same_cells(format, rule, tmp_path):
    metadata = {
        "name": "Soup",
        "author": "Ada",
        "comments": ("Wow! 3o$", "", "3o$\u20ac*" * 9000),
        "generation": 5,
        "x": -20,
        "y": 7,
    }
    pattern = replace(soup(90, 40), rule=Rule.parse(rule), **metadata)
    ours, theirs = tmp_path / f"ours.{format}", tmp_path / "theirs.rle"
    ours.write_text(write_pattern(pattern, format))
    subprocess.run(["bgolly", "-a", "HashLife", "-m", "0", "-o", theirs, ours], check=True, capture_output=True)
    copy = read_pattern(theirs.read_bytes())
    assert copy.body == pattern.body
    assert format == "cells" or copy.rule == pattern.rule


@needs_golly
def test_golly_reads_the_widest_plaintext(tmp_path):
    pattern = Pattern.from_cells([(0, 0), (19_998, 0), (19_998, 1)])
    ours, theirs = tmp_path / "ours.cells", tmp_path / "theirs.rle"
    ours.write_text(write_pattern(pattern, "cells"))
    subprocess.run(["bgolly", "-m", "0", "-o", theirs, ours], check=True, capture_output=True)
    assert read_pattern(theirs.read_bytes()).body == pattern.body
