""".rule files: reading, compiling and running them."""

import pickle
from pathlib import Path

import numpy as np
import pytest

from engine import Grid, Rule
from engine.errors import UnsupportedRule
from engine.rule.tables import compiler, family
from engine.storage import universe_from_bytes
from tests.support.naive import naive_tree
from tests.support.services import needs_golly
from tests.support.soups import cropped, in_golly, on_grid, soup

GOLLYS_RULES = Path("/usr/share/golly/Rules")
SYMMETRIES = {
    ("vonNeumann", 4): "none rotate4 rotate4reflect reflect_horizontal permute",
    ("Moore", 8): "none rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal permute",
    ("hexagonal", 6): "none rotate2 rotate3 rotate6 rotate6reflect permute",
    ("oneDimensional", 2): "none reflect permute",
}
HEAD = "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n"
DRIFT = f"{HEAD}var a={{1,2}}\n0,a,0,0,0,a\na,0,0,0,0,0\n"
TREE = "@RULE Still\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n"


def random_table(neighbourhood, neighbours, symmetries, rng):
    """Variables overlap and repeat, so the order in which transitions and their values are tried matters."""
    lines = ["@RULE Random", "@TABLE", "n_states:4", f"neighborhood:{neighbourhood}", f"symmetries:{symmetries}"]
    names = list("qdzakmwe")
    lines += [f"var {name}={{{','.join(map(str, rng.permutation(4)[: rng.integers(2, 5)]))}}}" for name in names]
    lines += ["var both={q,1}", ",".join("0" * (neighbours + 2))]
    for _ in range(6 if symmetries == "permute" else 25):  # of which Golly makes 40,320 copies
        inputs = rng.choice([*names, "both", "0", "1", "2", "3"], neighbours + 1).tolist()
        lines.append(",".join([*inputs, rng.choice([*inputs, *"0123"])]))
    return "\n".join([*lines, ""])


@needs_golly
@pytest.mark.parametrize(
    ("neighbourhood", "neighbours", "symmetries"),
    [(*around, symmetries) for around, names in SYMMETRIES.items() for symmetries in names.split()],
)
def test_random_tables_run_as_in_golly(neighbourhood, neighbours, symmetries, tmp_path):
    text, rows = random_table(neighbourhood, neighbours, symmetries, np.random.default_rng(5)), soup(range(4), (30, 70))
    (tmp_path / "Random.rule").write_text(text)
    ours = cropped(on_grid(rows, text, 2))
    assert ours != cropped(rows)
    assert (ours, "Random") == in_golly(rows, "Random", 2, "RuleLoader", tmp_path)


@needs_golly
@pytest.mark.parametrize("name", ["WireWorld", "Langtons-Ant"])
def test_the_built_in_tables_are_the_same_rules_as_gollys(name):
    ours, theirs = Rule.parse(name), Rule.parse((GOLLYS_RULES / f"{name}.rule").read_text())
    rows = soup(range(ours.states), (600, 600))
    assert (naive_tree(rows, ours.tree, 1, wraps=True) == naive_tree(rows, theirs.tree, 1, wraps=True)).all()
    assert ours.text == name


def test_a_table_is_read_stored_and_compared_without_being_compiled(monkeypatch):
    monkeypatch.setattr(family, "_compiled", None)
    rule = Rule.parse(DRIFT)
    assert (str(rule), rule.text, rule.states, rule.neighbourhood) == ("Drift", DRIFT, 3, "von-neumann")
    assert (len(rule.colours), len(rule.state_names), rule.table) == (3, 3, bytes(512))
    assert [Rule.parse(text).needs_compiling for text in (DRIFT, TREE, "WireWorld")] == [True, False, False]
    assert rule == pickle.loads(pickle.dumps(rule))


@pytest.mark.parametrize(
    "text",
    [
        DRIFT.replace("Drift", "Other"),
        "\ufeff" + DRIFT.replace("\n", "\r\n"),
        DRIFT.replace("\n", "\r"),
        "\n  " + DRIFT.replace(",", " ,\t").replace(":", " : ").replace("\n", " # so\n\n"),
        DRIFT.replace("vonNeumann", "VONNEUMANN").replace("0,0,a", "0,0,a moves down"),
        DRIFT + "@ICONS\nXPM\n@TREE\nnonsense\n@TABLE\nmore",
    ],
)
def test_a_table_is_the_same_rule_however_it_is_named_or_typed(text):
    assert (Rule.parse(text), Rule.parse(text).key) == (Rule.parse(DRIFT), Rule.parse(DRIFT).key)
    assert Rule.parse(Rule.parse(text).text) == Rule.parse(text)


def test_commas_may_be_left_out():
    assert Rule.parse(f"{HEAD}010001\n020002\n100000\n200000").tree == Rule.parse(DRIFT).tree


def test_tables_of_one_name_do_not_meet():
    texts = [DRIFT, DRIFT.replace("none", "rotate4"), f"{DRIFT}@COLORS\n1 9 9 9", f"{DRIFT}@NAMES\n1 Rain"]
    rules = [Rule.parse(text) for text in (*texts, DRIFT.replace("Drift", "WireWorld") + "1,1,0,0,0,2", "WireWorld")]
    assert len(set(rules)) == len({rule.key for rule in rules}) == 6
    assert rules[0].tree != rules[1].tree
    assert universe_from_bytes(Grid(8, 8, rules[1]).to_bytes()).rule == rules[1]


def test_a_table_that_is_not_known_is_asked_for_by_name():
    with pytest.raises(UnsupportedRule, match=r"\.rule file") as refusal:
        Rule.parse("Codd")
    assert refusal.value.facts == {"missing_rule": "Codd"}


def test_colours_and_names_are_read_and_stay_text():
    looks = "@COLORS\n# red\n0 0 255 255 0 0 blue to red\n2 1,2,3\n7 0 0 0\nred\n@NAMES\n1 <b>C#\x1b</b>\n9 No\n2 "
    rule = Rule.parse(DRIFT + looks + "x" * 999)
    assert rule.colours == ["#303030", "#0000ff", "#010203"]
    assert rule.state_names == ["Empty", "<b>C#</b>", "x" * 60]
    assert Rule.parse(f"{DRIFT}@COLORS\n0 255 255 255\n0 0 0 8 8 8").colours == ["#ffffff", "#000000", "#080808"]
    assert Rule.parse(TREE).colours == [None, None]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("@RULE\n@TABLE", 1, "needs a name"),
        ("@RULE a:b\n@TABLE", 1, "no colon"),
        ("@RULE Bare\n@COLORS\n1 2 3 4", 1, "no @TABLE or @TREE"),
        (DRIFT.replace("symmetries:none\n", ""), 2, "symmetries:"),
        (DRIFT.replace(":3", ":257"), 3, "from 2 to 256"),
        (DRIFT.replace("vonNeumann", "Margolus"), 4, "none of Moore"),
        (DRIFT.replace("none", "rotate8"), 5, "rotate4reflect, permute"),
        (DRIFT.replace("{1,2}", "{1,3}"), 6, "from 0 to 2"),
        (DRIFT.replace("{1,2}", "{}"), 6, "not a variable"),
        (DRIFT + "0,b,0,0,0,1", 9, "'b' in place of a variable"),
        (DRIFT + "\n\n0,1,0,0,1", 11, "5 entries"),
        (DRIFT + ",", 9, "0 entries"),
        (DRIFT + "0,1,0,0,1,a", 9, "not among its inputs"),
        (DRIFT + "0,1,0,0,1," + "9" * 5000, 9, "from 0 to 2"),
        (DRIFT + "010091", 9, "from 0 to 2"),
        (DRIFT + "# \0", 9, "not text"),
        (TREE.replace("=4", "=6"), 4, "neither 4 nor 8"),
        (TREE.replace("=5", "=6"), 5, "not the number of nodes"),
        (TREE.replace("1 0 1", "1 0 2"), 6, "a state past 1"),
        (TREE.replace("2 0 0", "2 0 -1"), 7, "not 3 numbers"),
        (TREE.replace("3 1 1", "3 1 99"), 8, "not an earlier one"),
        (TREE.replace("4 2 2", "4 2 1"), 9, "one less deep"),
        (TREE.replace("5 3 3", "4 2 2"), 10, "root"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_malformed_file_is_refused_with_its_line(text, line, cause):
    with pytest.raises(UnsupportedRule, match=cause) as refusal:
        Rule.parse(text)
    assert refusal.value.line == line


def test_a_file_past_a_limit_is_refused_before_it_is_compiled():
    variables = "".join(f"var {name}={{{','.join(map(str, range(256)))}}}\n" for name in "abc")
    for text, cause in (
        (DRIFT + "#" * 2**22, "4,194,304 characters"),
        (DRIFT + "#\n" * 50_000, "50,000 lines"),
        (f"{HEAD.replace(':3', ':256')}{variables}a,a,b,b,c,c", "Line 9.*200,000 transitions"),
        (HEAD.replace(":3", ":256") + variables + "var d={a,b,c}\n" * 400, "250,000 values"),
    ):
        with pytest.raises(UnsupportedRule, match=cause):
            Rule.parse(text)


@pytest.mark.parametrize(("limit", "cause"), [("MAX_ENTRIES", "too large"), ("MAX_WORK", "too long")])
def test_compiling_stops_at_its_limits(limit, cause, monkeypatch):
    monkeypatch.setattr(compiler, limit, 1000)
    with pytest.raises(UnsupportedRule, match=cause):
        Grid(8, 8, random_table("Moore", 8, "rotate8", np.random.default_rng(9)))


def test_a_table_without_transitions_changes_nothing():
    rows = soup(range(3))
    assert (on_grid(rows, HEAD, 3) == rows).all()
    assert (on_grid(rows % 2, TREE, 3) == rows % 2).all()
