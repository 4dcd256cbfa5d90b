"""Grids of 0 and 1, apgcodes, and RLE that has been through mail or chat."""

import io
import json
import quopri

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import LifeError, identify, read_pattern
from engine.errors import PatternTooLarge, UnreadablePattern
from engine.formats import read_if_light
from tests.support.naive import cells_from
from tests.support.strategies import seeded

GLIDER = cells_from(".O.", "..O", "OOO")
ARRAY = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])
CSV = "0,1,0\n0,0,1\n1,1,1\n"
RLE = "#N Glider\nx = 3, y = 3, rule = B36/S23\nbo$2b\no$3o!\n"


def saved(array, **options):
    np.savetxt(file := io.StringIO(), array, **options)
    return file.getvalue()


def shape_of(pattern):
    return set(map(tuple, pattern.cells().tolist()))


GRIDS = {
    "JSON": "[[0,1,0],[0,0,1],[1,1,1]]",
    "indented JSON": json.dumps(ARRAY.tolist(), indent=2),
    "JSON object": json.dumps({"name": "Glider 1", "size": [3, 3], "cells": ARRAY.astype(bool).tolist()}),
    "strings": '["010", "001", "111"]',
    "strings on lines": "glider = [\n  '010',\n  '001',\n  '111',\n]",
    "quoted cells": str(ARRAY.astype(str).tolist()),
    "Python": "x = [\n    [0, 1, 0],  # 1 cell\n    [0, 0, 1],\n    [1, 1, 1],\n]\n",
    "tuples": "((0, 1, 0), (0, 0, 1), (1, 1, 1))",
    "printed rows": "[0, 1, 0]\n[0, 0, 1]\n[1, 1, 1]\n",
    "C": "int grid[3][3] = {{0,1,0}, // top\n{0,0,1},{1,1,1}};",
    "NumPy call": "x = np.array([[0,1,0],[0,0,1],[1,1,1]])",
    "NumPy print": str(ARRAY),
    "NumPy floats": str(ARRAY.astype(float)),
    "NumPy booleans": str(ARRAY.astype(bool)),
    "NumPy repr": f"Out[1]: {ARRAY.astype(np.uint8)!r}",
    "savetxt": saved(ARRAY),
    "exponents": saved(ARRAY, fmt="%.2E", delimiter=","),
    "savetxt with a header": saved(ARRAY, delimiter=",", header="Glider"),
    "MATLAB": "[0 1 0; 0 0 1; 1 1 1]",
    "MATLAB on lines": "A = [0, 1, 0;\n     0, 0, 1;\n     1, 1, 1];",
    "R": "     [,1] [,2] [,3]\n[1,]    0    1    0\n[2,]    0    0    1\n[3,]    1    1    1\n",
    "R's CSV": '"","V1","V2","V3"\n"1",0,1,0\n"2",0,0,1\n"3",1,1,1\n',
    "pandas print": "   0  1  2\n0  0  1  0\n1  0  0  1\n2  1  1  1",
    "pandas CSV": ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1\n",
    "pandas CSV without its index": f"0,1,2\n{CSV}",
    "CSV": CSV,
    "CSV from Excel": b"\xef\xbb\xbf" + CSV.replace("\n", "\r\n").encode(),
    "semicolons": "sep=;\n" + CSV.replace(",", ";"),
    "decimal commas": "0,0;1,0;0,0\n0,0;0,0;1,0\n1,0;1,0;1,0",
    "TSV in UTF-16": CSV.replace(",", "\t").encode("utf-16"),
    "quoted CSV": '"0","1","0"\n"0","0","1"\n"1","1","1"',
    "TRUE and FALSE": CSV.replace("0", "FALSE").replace("1", "TRUE"),
    "spaces after commas": "\t0, 1, 0,\n\t0, 0, 1,\n\t1, 1, 1\n",
    "title and margins": "Glider,,,,\n,,,,\n,0,1,0,\n,0,0,1,\n,1,1,1,\n,,,,\n",
    "headings": f"A,B,C\n{CSV}",
    "blank for dead": ",1,\n,,1\n1,1,1\n",
    "blank for dead, in TSV": "\t1\n\t\t1\n1\t1\t1",
    "double spacing": CSV.replace("\n", "\r\r\n"),
    "spaces": CSV.replace(",", " "),
    "size first": "P1\n3 3\n" + CSV.replace(",", " "),
    "bare digits": "010\n001\n111",
    "digits on one line": "010 001 111",
    "slashes": "010/001/111",
    "line breaks lost": "0,1,0 0,0,1 1,1,1",
    "Markdown": "| a | b | c |\n|---|---|---|\n| 0 | 1 | 0 |\n| 0 | 0 | 1 |\n| 1 | 1 | 1 |",
    "fenced": "Mine:\n```python\n[[0,1,0],[0,0,1],[1,1,1]]\n```",
    "quoted in a reply": "> 010\n> 001\n> 111",
}


@pytest.mark.parametrize("data", GRIDS.values(), ids=GRIDS)
def test_a_grid_of_0_and_1_is_read(data):
    assert shape_of(read_pattern(data)) == GLIDER


@seeded(100)
@given(st.integers(2, 12), st.integers(3, 50), st.integers(0, 999))
def test_any_array_is_read_back_however_it_is_printed(height, width, seed):
    array = np.random.default_rng(seed).integers(0, 2, (height, width))
    expected = {(x, y) for y, x in np.argwhere(array).tolist()}
    texts = [str(array), repr(array), str(array.tolist()), saved(array)]
    for text in texts + [saved(array, fmt="%d", delimiter=delimiter) for delimiter in ("", ",", "\t", ";")]:
        pattern = read_pattern(text)
        assert {(x + pattern.x, y + pattern.y) for x, y in shape_of(pattern)} == expected


@pytest.mark.parametrize(
    ("text", "rows"),
    [("[1,1,1]", ["OOO"]), ("[[1,1,1,1]]", ["OOOO"]), ("11\n11", ["OO", "OO"]), ("1,,1\n,,\n,1,", ["O.O", "", ".O"])],
)
def test_small_grids_are_read(text, rows):
    assert shape_of(read_pattern(text)) == cells_from(*rows)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("[[0,0],[0,1],[1,0],[1,1]]", 1, "x and y of cells, or rows"),
        ("[(1,0),(2,1),(0,2),(1,2),(2,2)]", 1, "#Life 1.06"),
        ("0,1\n1,0\n2,1", 1, "#Life 1.06"),
        ("[0,1,0,0,0,1,1,1,1]", 1, "one row of 9 cells or 3 rows of 3"),
        ("0,1,0\n0,1\n1,1,1", 2, "2 cells, and the first has 3"),
        ("10\n1\n111", 2, "first has 2"),
        ("1\t\n\t\t1\n1\t1\t1", 2, "first has"),
        ("0,1,0\n0,0,2\n1,1,1", 2, "'2' is neither"),
        ("Infinity,1,0\n0,0,1\n1,1,1", 1, "'Infinity' is neither"),
        ("#DIV/0!,1,0\n0,0,1\n1,1,1", 1, "'#DIV/0!' is neither"),
        ("0l0\n001\n111", 1, "'0l0' is neither"),
        ("[[0,1,0],\n[0,0,1],\n[1,1,", 3, "breaks off"),
        ("[[0,1,0],\n[0,0,", 2, "breaks off"),
        (str(np.zeros((50, 50), int)), 1, "left out"),
        (str(np.zeros((2, 600), int)), 1, "left out"),
        (f"{CSV}\n{CSV}", 5, "dead row, or may part two grids"),
        (f"{ARRAY}\n{ARRAY}", 4, "second grid"),
        ("xs5_33", 1, "for 5 cells, but it holds 4"),
        ("xq4_15\n3", 2, "more of the apgcode"),
        ("xq4_15y", 1, "never last"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", 1, "holds no cells"),
        ("x = 3, y = 3, rule = B3/S233o$o$bo!", 1, "unclear where the rule ends"),
        ("> x = 3, y = 3\n> bo$2b?o!", 2, r"Unexpected '\?'"),
        ("bo$2b? 2bo$3o!", 1, r"Unexpected '\?'"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(text, line, cause):
    with pytest.raises(UnreadablePattern, match=cause) as refusal:
        read_pattern(text)
    assert refusal.value.line == line


@pytest.mark.parametrize("text", ["1\n" * 10**6, "[1]" * 10**6, "xp2_" + "v" * 10**6], ids=["lines", "lists", "code"])
def test_an_endless_paste_is_refused(text):
    with pytest.raises(PatternTooLarge):
        read_pattern(text)


def test_a_grid_of_many_rows_is_not_light():
    assert read_if_light(CSV).population == 5
    assert read_if_light("1\n" * 1000) is None


@pytest.mark.parametrize(
    "code", ["xs4_33", "xq4_153", "xq4_6frc", "xp15_4r4z4r4", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401",
             "xp30_w33z8kqrqk8zzzx33", "xp8_gk2gb3z11", "xs8_33z66"]
)  # fmt: skip
def test_an_apgcode_gives_the_object_that_has_it(code):
    assert identify(read_pattern(code)).apgcode == code


@pytest.mark.parametrize("text", [" Xq4_153\n", "`xq4_153`", '"xq4_153".', r"xq4\_153", "apgcode: xq4_153"])
def test_an_apgcode_is_read_as_it_is_quoted(text):
    assert shape_of(read_pattern(text)) == cells_from("OOO", "..O", ".O.")


def test_an_apgcode_counts_its_empty_columns():
    assert shape_of(read_pattern("xp2_1w1x1y01yzy11")) == {(x, 0) for x in (0, 3, 7, 12, 57)}


def test_an_apgcodes_address_gives_its_rule():
    pattern = read_pattern("https://catagolue.hatsya.com/object/xq4_153/b36s23")
    assert (pattern.name, pattern.population, str(pattern.rule)) == ("xq4_153", 5, "B36/S23")


def behind(prefix):
    return "".join(prefix + line for line in RLE.splitlines(keepends=True))


MANGLED = {
    "quoted": f"On Monday, Ada wrote:\n{behind('> ')}\nThanks!",
    "quoted twice": behind(">> ").replace(">> o", "> o"),
    "quoted-printable": quopri.encodestring(RLE.replace("\no$", "o$").encode()).replace(b"$2", b"$=\n2"),
    "HTML": "<div>" + RLE.replace(" ", "&nbsp;").replace("\n", "<br>\n").replace("$", "&#36;") + "</div>",
    "Markdown escapes": RLE.replace("$", r"\$").replace("#", r"\#").replace("!", r"\!"),
    "a string from JSON": json.dumps(RLE),
    "on one line": RLE.replace("\n", " "),
    "reflowed": RLE.replace("\n", " ", 2),
    "runs after the rule": RLE.replace("23\nbo$2b", "23 bo\n$2b"),
    "header wrapped": RLE.replace("rule = ", "rule =\n"),
    "header wrapped early": RLE.replace(", rule", ",\nrule").replace("y = ", "y\n= "),
    "rule wrapped": RLE.replace("/", "/\n"),
    "comment wrapped": RLE.replace("\nx", "\n#C It goes on\nand on!\nx"),
    "chat log": behind("[10:31] <ada> ").replace("31] <ada> o", "32] <ada> o"),
    "comment in a program": behind("// "),
    "full-width marks": RLE.replace("!", "\uff01").replace(",", "\uff0c"),
    "direction marks": "\u202a" + RLE.replace("$", "$\u200e"),
    "line separators": RLE.replace("\n", "\u2028"),
}


@pytest.mark.parametrize("data", MANGLED.values(), ids=MANGLED)
def test_rle_is_read_after_mail_or_chat(data):
    pattern = read_pattern(data)
    assert (shape_of(pattern), str(pattern.rule), pattern.name) == (GLIDER, "B36/S23", "Glider")


@pytest.mark.parametrize(
    "text",
    ["Try this: bo$2bo$3o! Nice?", "Hello Bob!\nbo$2bo$3o!", "||bo$2bo$3o!||", "\u201cbo$2bo$3o!\u201d",
     "ada: x = 3, y = 3, rule = B3/S23 bo$2bo$3o!"],
)  # fmt: skip
def test_rle_is_found_in_a_message(text):
    assert shape_of(read_pattern(text)) == GLIDER


def test_a_file_that_can_be_read_is_never_mended():
    assert read_pattern("#C a =3D b &amp; <br>\nbo$2bo$3o!").comments == ("a =3D b &amp; <br>",)


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        (RLE + RLE, "Another starts on line 6"),
        ("bo$2bo$3o! and 2o$2o!", "Another starts on line 1"),
        (f"[code]{RLE}[/code] or\n[code]3o![/code]", "Another starts on line 6"),
        (f"Glider\n{CSV}", "line 1 is no row"),
        ('{"rule": "B36/S23", "cells": [[0,1,1],[1,1,0]]}', "mentions B36/S23"),
    ],
)
def test_what_was_left_out_is_said(text, notice):
    assert [notice in said for said in read_pattern(text).notices] == [True]


def test_words_after_the_end_are_no_second_pattern():
    assert read_pattern(f"{RLE}Bob! It cost 5$! Me too!").notices == ()


@seeded(1000)
@given(
    st.sampled_from([text for text in [*GRIDS.values(), *MANGLED.values(), "xs4_33/b3s23"] if isinstance(text, str)]),
    st.integers(0, 60),
    st.integers(0, 9),
    st.text('01 2,;|\t\n[]()"#.-=\\&<>$o!xyz\0', max_size=4),
)
def test_a_damaged_paste_gives_a_pattern_or_the_engines_own_error(text, at, lost, added):
    try:
        outcome = repr(read_pattern(text[:at] + added + text[at + lost :]))
    except LifeError as error:
        outcome = str(error)
    assert outcome.isprintable()
