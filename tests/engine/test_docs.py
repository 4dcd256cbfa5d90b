import re
from pathlib import Path


def run_example(page):
    manual = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    names = {}
    for example in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(example, names)
    return names


def test_the_manuals_example_runs():
    names = run_example("engine.md")
    assert names["universe"].generation == 1000
    assert names["cycle"]["period"] >= 1


def test_the_example_of_a_soup_search_runs():
    assert run_example("soups.md")["census"]["soups"] == 1000


def test_the_example_of_a_worksheet_runs():
    assert run_example("figures.md")["worksheet"].count(b"<text") == 6
