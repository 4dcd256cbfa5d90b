import json
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from engine import read_pattern
from engine.soups import Soups, search


def lifeserver_search(*arguments):
    """In a process of its own, since it forks."""
    command = [sys.executable, "-m", "lifeserver", "search", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True)


def test_two_processes_give_the_census_of_one():
    arguments = "--rule", "HighLife", "--symmetry", "c2_4", "--seed", "a", "--soups", "1,000", "--processes", "2"
    answer = json.loads(lifeserver_search(*arguments, "--json").stdout)
    assert answer.pop("seconds") > 0
    asked = {"rule": "B36/S23", "symmetry": "C2_4", "seed": "a", "explosive": False}
    assert answer == {**asked, **search(Soups.parse("HighLife", "C2_4", "a"), range(1000))}


def test_an_explosive_rule_stops_the_search():
    result = lifeserver_search("--rule", "Seeds", "--soups", "10^9")
    assert "100 soups did not settle: 0, 1, 2," in result.stdout
    assert "The rule is explosive, so the search stopped after 100 soups" in result.stderr


def test_a_soup_is_shown_by_its_seed_and_number(capsys):
    call_command("search", "--seed", "a", "--symmetry", "D8_1", "--rule", "tlife", "--show", "7")
    shown, soup = read_pattern(capsys.readouterr().out), Soups.parse("tlife", "D8_1", "a").soup(7)
    assert (shown.rule, shown.cells().tolist()) == (soup.rule, soup.cells().tolist())


@pytest.mark.parametrize(
    ("argument", "why"),
    [
        ("--rule=WireWorld", "has 4 states"),
        ("--rule=B9", "counts 9 neighbours"),
        ("--symmetry=D8", "D8_1, D8_4"),
        ("--soups=0", "not from 1"),
        ("--processes=1000", "not from 1 to 256"),
        ("--show=3", "needs the --seed"),
    ],
)
def test_bad_arguments_are_refused_with_the_reason(argument, why):
    with pytest.raises(CommandError, match=why):
        call_command("search", argument)
