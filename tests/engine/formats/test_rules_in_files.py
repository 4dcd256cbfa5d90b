"""MCell, marks, and rule tables that come with a pattern."""

import gzip

import pytest

from engine import Box, Rule, read_pattern, write_pattern
from engine.errors import UnreadablePattern, UnsupportedRule
from engine.formats import read_if_light

TABLE = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"
RLE = "x = 3, y = 1, rule = Fade\nA.B!\n"
MARKED = "x = 5, y = 1, rule = LifeHistory\nABCDE!\n"


def states_of(pattern):
    return pattern.body.array().tolist()


WITH_A_TABLE = {
    "after": RLE + TABLE,
    "straight after": RLE.strip() + TABLE,
    "before": f"{TABLE}\n{RLE}",
    "from Windows, gzipped": gzip.compress((RLE + TABLE).replace("\n", "\r\n").encode()),
    "in a post": f"See:\n[code]{RLE}[/code]\nwith\n[code]{TABLE}[/code]\nBye",
    "first in a post": f"The rule:\n```\n{TABLE}```\nand\n```\n{RLE}```",
    "after MCell": f"#MCell 4.20\n#GOLLY Fade\n#L A.B\n{TABLE}",
}


@pytest.mark.parametrize("data", WITH_A_TABLE.values(), ids=WITH_A_TABLE)
def test_a_table_travels_with_its_pattern(data):
    pattern = read_pattern(data)
    assert (states_of(pattern), pattern.rule, pattern.notices) == ([[1, 0, 2]], Rule.parse(TABLE), ())


@pytest.mark.parametrize("format", ["rle", "mc"])
def test_a_table_is_written_back_after_its_pattern(format):
    pattern = read_pattern(RLE + TABLE)
    assert write_pattern(pattern, format).endswith(f"\n\n{TABLE}")
    assert read_pattern(write_pattern(pattern, format)) == pattern


def test_a_table_that_is_lacking_is_asked_for_by_name():
    with pytest.raises(UnsupportedRule) as refusal:
        read_pattern(RLE + TABLE.replace("Fade", "Other"))
    assert refusal.value.facts == {"line": 1, "column": 22, "missing_rule": "Fade"}


def test_a_fault_in_a_table_has_its_line_in_the_file():
    with pytest.raises(UnsupportedRule) as refusal:
        read_pattern(f"#C One\n{RLE}\n{TABLE}1,0,0\n")
    assert refusal.value.line == 11


def test_a_table_alone_is_no_pattern_and_one_that_is_not_named_is_not_used():
    with pytest.raises(UnreadablePattern, match="rule table, and no pattern"):
        read_pattern(TABLE)
    assert "'Fade' was not used" in read_pattern(f"3o!\n{TABLE}").notices[0]


def test_a_folder_gives_tables_but_never_another_life(tmp_path):
    for name in ("Fade", "WireWorld", "Life"):
        (tmp_path / f"{name}.rule").write_text(TABLE.replace("Fade", name))
    states = [
        read_pattern(f"x = 1, y = 1, rule = {name}\nA!", rules=tmp_path).rule.states
        for name in ("Fade", "WireWorld", "Life")
    ]
    assert states == [3, 3, 2]
    (tmp_path / "inner").mkdir()
    with pytest.raises(UnsupportedRule, match="not known"):
        read_pattern(RLE.replace("Fade", "../Fade"), rules=tmp_path / "inner")


def test_reading_and_writing_compile_no_table(monkeypatch):
    monkeypatch.setattr("engine.rule.tables.family._compiled", None)
    assert TABLE in write_pattern(read_if_light(RLE + TABLE, all_states=True))


@pytest.mark.parametrize("format", ["rle", "mc"])
@pytest.mark.parametrize("read", [read_pattern, read_if_light])
def test_only_life_history_loses_its_marks_and_only_by_default(read, format):
    text = write_pattern(read_pattern(MARKED.replace("!", "40$B!"), all_states=True), format)
    assert read(text, all_states=True).states().tolist() == [1, 2, 3, 4, 5, 2]
    flat = read(text)
    assert (states_of(flat), str(flat.rule), len(flat.notices)) == ([[1, 0, 1, 0, 1]], "B3/S23", 1)
    assert read(text.replace("LifeHistory", "B36/S23History")).population == 6


def test_mcell_puts_its_cells_in_the_middle_of_its_board():
    text = (
        "#MCell 4.20\r\n#GAME Generations\r\n#RULE /2/30\r\n#BOARD 20x11\r\n#WRAP 1\r\n#D Hi\r\n#L A.2\r\n#L B$aA\r\n"
    )
    pattern = read_pattern(text)
    assert (states_of(pattern), pattern.comments) == ([[1, 0, 2, 2], [25, 0, 0, 0]], ("Hi",))
    assert (str(pattern.rule), str(pattern.grid), pattern.box) == ("/2/30", ":T20,11", Box(-2, 0, 4, 2))
    assert str(read_pattern(text.replace("#WRAP 1", "")).grid) == ":P20,11"


def test_mcells_own_table_for_history_is_known():
    table = "#RULE 1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2,\n#RULE 0,4"
    pattern = read_pattern(f"#MCell 4.20\n#GAME Rules table\n{table}\n#L ABCHE", all_states=True)
    assert (str(pattern.rule), states_of(pattern)) == ("LifeHistory", [[1, 2, 5, 4, 3]])


@pytest.mark.parametrize(
    ("lines", "cause"),
    [("#GAME Cyclic CA\n#RULE R1/T3/C3/NM\n#L A", "game 'Cyclic CA'"), ("#RULE 23/3\n#L AB", "no state 2"),
     ("#BOARD big\n#L A", "board's size"), ("#RULE 23/3", "no #L lines")],
)  # fmt: skip
def test_what_mcell_cannot_give_is_refused(lines, cause):
    with pytest.raises((UnreadablePattern, UnsupportedRule), match=cause):
        read_pattern(f"#MCell 4.20\n{lines}")
