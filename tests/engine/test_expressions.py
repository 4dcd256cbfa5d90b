"""Python before 3.11.5 misreads a group that repeats possessively, unless the group is atomic."""

import re
from pathlib import Path

import engine


def openings_of_possessive_groups(source):
    for repeat in re.finditer(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+", source):
        start = source.rindex("(", 0, repeat.start())
        while source.count(")", start, repeat.end()) > source.count("(", start, repeat.end()):
            start = source.rindex("(", 0, start)
        yield source[start : start + 3]


def test_every_group_that_repeats_possessively_is_atomic():
    sources = {path: path.read_text("utf-8") for path in Path(engine.__file__).parent.rglob("*.py")}
    found = [(path, opening) for path, source in sources.items() for opening in openings_of_possessive_groups(source)]
    assert found
    assert [path for path, opening in found if opening != "(?>"] == []
