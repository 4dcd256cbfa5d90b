import gzip
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import LifeError, read_pattern
from engine.errors import PatternTooLarge, UnreadablePattern, UnsupportedRule
from engine.limits import MAX_BYTES, MAX_COMMENT_LINES
from tests.support.corpus import corpus_bytes, digest, each_entry
from tests.support.naive import cells_from, live_cells
from tests.support.strategies import seeded

GLIDER = cells_from(".O.", "..O", "OOO")
HEADER = "x = 3, y = 3, rule = B3/S23\n"
RLE = f"#N Glider\n{HEADER}bo$2bo$3o!\n"

GLIDERS = {
    "no header": "bo$2bo$3o!",
    "no bang": f"{HEADER}bo$2bo$3o",
    "byte order mark": b"\xef\xbb\xbf" + RLE.encode(),
    "gzip": gzip.compress(RLE.encode(), mtime=0),
    "UTF-16": RLE.encode("utf-16"),
    "lone CR": RLE.replace("\n", "\r"),
    "Latin-1 comment": b"#C G\xf6del!\n" + RLE.encode(),
    "no-break spaces": RLE.replace(" ", "\u00a0").replace("$", "$\u00a0"),
    "zero-width spaces": RLE.replace("$", "$\u200b"),
    "indented": "\n\n  " + RLE.replace("\n", "\n\t"),
    "count over a break": f"{HEADER}bo$2\nbo$3 o!",
    "comments everywhere": f"#\n#C wow!\n{HEADER}#C wow!\nbo$\n#C 3o!\n2bo$3o!\nx = 1, y = 1\no!",
    "odd header": "X=3 y= 3 ,Rule=23/3\nbo$2bo$3o!",
    "wrong size": "x = 1, y = 0\nbo$2bo$3o5b2$2!",
    "other letters": f"{HEADER}bx$2by$\nx2o!",
    "state letters": f"{HEADER}.A$2.A$3A!",
    "drawn with hashes": ".#.\n..#\n###\n",
    "capitals": "BO$2BO$3O!",
    "history": "x = 3, y = 3, rule = LifeHistory\nBAD$2.C$ACE2B!",
    "line breaks lost": "x = 3, y = 3, rule = B3/S23 bo$2bo$ 3o!",
    "line breaks lost, no rule": "x = 3, y = 3 bo$2bo$3o!",
    "title": f"Code: Select all\n{RLE}",
    "code tags": f"[code]{RLE}[/code]",
    "code tags in a post": "Look! A glider: [CODE]bo$2bo$3o[/CODE] Nice, eh?",
    "code tags in a comment": f"#C Use [code] or `this`\n{RLE}[code]o![/code]",
    "fence": f"Here it is!\n```rle\n{RLE}```\nEnjoy",
    "fenced picture": "~~~\n.O.\n..O\nOOO\n~~~",
    "inline code": "`bo$2bo$3o!`",
    "plaintext": "!Name: Glider\n!\n.O\n..O \n! in between\nOOO",
    "asterisks": ".*.\r\n..*\r\n***\r\n",
    "small letters": ".o.\n..o\nooo\n",
    "indented picture": ".O.\n    ..O\n    OOO\n",
    "Life 1.05": "#Life 1.05\n#N\n#P\n.*\n\n..*\n#P 0 1\n.\n**\n#P 1 2\n**\n",
    "blocks without a heading": "#P 0 0\n.*\n#P 0 1\n..*\n***\n",
    "Life 1.06": "#Life 1.06\n#C hi\n2 2\n1\t0\n\n2 1\n0 2\n+1 2\n2 2",
}


@pytest.mark.parametrize("data", GLIDERS.values(), ids=GLIDERS)
def test_a_glider_is_read_however_it_was_saved_or_pasted(data):
    pattern = read_pattern(data)
    assert (live_cells(pattern), str(pattern.rule)) == (GLIDER, "B3/S23")


@each_entry(lambda entry: entry["family"] != "unsupported")
def test_real_files_are_read_right(entry):
    pattern = read_pattern(corpus_bytes(entry["file"]))
    assert [pattern.width, pattern.height, pattern.population] == [entry[k] for k in ("width", "height", "population")]
    assert (str(pattern.rule), pattern.grid and str(pattern.grid)) == (entry["rule"], entry["grid"])
    assert entry["digest"] is None or digest(pattern.cells()) == entry["digest"]
    assert any("marks were dropped" in notice for notice in pattern.notices) == (entry["family"] == "history")


@each_entry(lambda entry: entry["family"] == "unsupported" and "rule:larger-than-life" not in entry["quirks"])
def test_real_files_for_other_rules_are_read_under_them(entry):
    pattern = read_pattern(corpus_bytes(entry["file"]))
    assert pattern.population
    assert str(pattern.rule).lower() == entry["rule_as_written"].lower()


def test_the_comment_lines_of_rle_are_understood():
    pattern = read_pattern("#CXRLE Pos=-5,7 Gen=12345678901\n#N Dot\n#O Ada\n#C  one\n#D two\n#three\n#r 23/36\n$2bo!")
    assert (pattern.x, pattern.y, pattern.generation, str(pattern.rule)) == (-3, 8, 12345678901, "B36/S23")
    assert (pattern.name, pattern.author, pattern.comments) == ("Dot", "Ada", (" one", "two", "three"))


@pytest.mark.parametrize("mark", "PR")
def test_p_and_r_give_a_position_in_rle(mark):
    assert live_cells(read_pattern(f"#{mark} -4 2\nx = 1, y = 1\no!")) == {(-4, 2)}


def test_in_life_105_n_is_no_name_and_r_has_survival_first():
    assert read_pattern("#Life 1.05\n#N\n#P 0 0\n*").name == ""
    assert str(read_pattern("#Life 1.05\n#R 23/36\n#P 0 0\n*").rule) == "B36/S23"


def test_an_empty_line_is_a_row_in_plaintext():
    assert live_cells(read_pattern("O\n\nO\n")) == {(0, 0), (0, 2)}


def test_a_header_over_no_cells_is_an_empty_pattern():
    assert read_pattern("x = 0, y = 0, rule = B3/S23\n!").population == 0


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("!A replicator in B36/S23\nOOO", "mentions B36/S23"),
        (f"{HEADER}bo$2b", "cut short"),
        (HEADER, "cut short"),
        (f"My glider\n{RLE}", "line 3 was skipped"),
    ],
)
def test_what_was_assumed_is_said(text, notice):
    assert [notice in said for said in read_pattern(text).notices] == [True]


@pytest.mark.parametrize(
    ("data", "line", "column", "cause"),
    [
        ("", 1, 1, "empty"),
        (" \n", 1, 1, "empty"),
        ("hello", 1, 1, "Unexpected 'h'"),
        ("bob hello", 1, 5, "Unexpected 'h'"),
        ("bob", 1, 1, "no cells"),
        ("#MCell 4.20\n#L 3A?", 2, 6, "MCell's runs"),
        ("12345", 1, 1, "no cells"),
        ("#C only this\n", 2, 1, "no cells"),
        ("!only this\n", 1, 11, "only comments"),
        (f"{HEADER}bo$\r\n2b?o!", 3, 3, r"Unexpected '\?'"),
        ("Hi\n[code]bo$q![/code]", 2, 10, "Unexpected 'q'"),
        (f"{HEADER}.A$2.C!", 2, 6, "state 3"),
        ("x = 3, y = three\no!", 1, 8, "header"),
        ("#CXRLE Pos=here\no!", 1, 2, "Pos"),
        (".O.\n.Q.\n", 2, 2, "Unexpected 'Q'"),
        (".O.\n#.O\nOOO\n", 2, 1, "# starts a comment"),
        (" O\n  O\nOOO\n", 2, 1, "indented unevenly"),
        ("#Life 1.05\n#P one two\n*", 2, 3, "position"),
        ("#Life 1.06\n1 2\n3\n", 3, 1, "x and y"),
        (b"PK\3\4\24\0\0\0", 1, 1, "not UTF-8"),
        (gzip.compress(RLE.encode(), mtime=0)[:-9], 1, 1, "damaged"),
    ],
)
def test_an_unreadable_file_says_where_and_why(data, line, column, cause):
    with pytest.raises(UnreadablePattern, match=cause) as refusal:
        read_pattern(data)
    assert (refusal.value.line, refusal.value.column) == (line, column)


def test_history_cells_that_change_the_evolution_are_refused():
    with pytest.raises(UnsupportedRule, match=r"Line 2, column 3: .* state 6"):
        read_pattern("x = 3, y = 1, rule = LifeHistory\n2AF!")


@pytest.fixture
def little_memory():
    tracemalloc.start()
    yield
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6


TOO_LARGE = {
    "one run": lambda: "999999999999o!",
    "many runs": lambda: "9999999o$" * 1000,
    "endless count": lambda: "9" * 100_000 + "bo!",
    "counts that overflow together": lambda: f"{10**18}b" * 37 + "o!",
    "rows that overflow together": lambda: f"{10**18}$" * 37 + "o!",
    "far cell": lambda: f"#Life 1.06\n{2**64 + 1} 0",
    "far block": lambda: f"#Life 1.05\n#P 0 {2**64}\n*",
    "bytes": lambda: b"b" * (MAX_BYTES + 1),
    "gzip without end": lambda: gzip.compress(b"b" * 2**20, mtime=0) * 10_000,
    "comments": lambda: "#\n" * (MAX_COMMENT_LINES + 1) + "o!",
}


@pytest.mark.parametrize("make", TOO_LARGE.values(), ids=TOO_LARGE)
def test_input_past_a_limit_is_refused_before_it_takes_memory(make, little_memory):
    with pytest.raises(PatternTooLarge):
        read_pattern(make())


def test_a_vast_header_or_gap_takes_no_memory(little_memory):
    assert read_pattern("x = 1000000000, y = 1000000000\n3o!").width == 3
    assert live_cells(read_pattern("o999999999999$999999999999bo!")) == {(0, 0), (10**12 - 1, 10**12 - 1)}


PIECES = [
    *"bo$!.O*AF#0129-, \n\r\t\0`\u00a0\u2028\u0663\u017f\u212a\ud800",
    *[
        "x = ",
        "y = ",
        "rule = ",
        "B3/S23",
        "LifeHistory",
        ":T",
        ":K",
        "[code]",
        "[/code]",
        "```",
        "9" * 19,
        "#C ",
        "#R ",
    ],
    *[
        "#Life 1.05\n",
        "#Life 1.06\n",
        "#P ",
        "#CXRLE ",
        "Pos=",
        "Gen=",
        "!Lifeserver ",
        "Rule=",
        "[M2]\n",
        "4 1 0 0 1\n",
    ],
]


@seeded(1000)
@given(
    st.binary()
    | st.binary().map(b"\x1f\x8b".__add__)
    | st.lists(st.sampled_from(PIECES), min_size=3).map("".join)
    | st.builds(
        lambda text, at, piece: text[:at] + piece + text[at + 1 :],
        st.sampled_from([text for text in GLIDERS.values() if isinstance(text, str)]),
        st.integers(0, 50),
        st.sampled_from(PIECES),
    )
)
def test_any_input_gives_a_pattern_or_the_engines_own_error(data):
    try:
        pattern = read_pattern(data)
    except LifeError as error:
        outcome = str(error)
    else:
        outcome = repr(pattern)
    assert outcome.isprintable()
