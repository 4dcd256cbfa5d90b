"""Real files in every rule and on every grid give Golly's cells. Tests skip where the files are not."""

import hashlib
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

from engine import evolve, read_pattern, write_pattern
from tests.support.corpus import RULES_CORPUS
from tests.support.services import needs_golly

GOLLY = Path("/usr/share/golly")
COLLECTION = sorted(
    path for path in GOLLY.glob("Patterns/**/*") if path.suffix in (".rle", ".mc", ".mcl", ".lif", ".gz")
)
ENTRIES = json.loads((RULES_CORPUS / "expected.json").read_bytes()) if RULES_CORPUS.is_dir() else []
ALGORITHMS = ["HashLife", "QuickLife", "Generations", "Larger than Life", "JvN", "RuleLoader"]
GENERATIONS = 4


def summary(pattern):
    numbers = np.column_stack((pattern.cells(), pattern.states())).ravel().tolist()
    text = "%d,%d,%d\n" * pattern.population % tuple(numbers)
    return {"cells": pattern.population, "digest": hashlib.sha256(text.encode()).hexdigest()[:16]}


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["file"])
def test_the_corpus_of_rules_gives_gollys_cells(entry):
    files = RULES_CORPUS / "files"
    pattern = read_pattern((files / entry["file"]).read_bytes(), all_states=True, rules=files)
    assert {at: summary(evolve(pattern, int(at))) for at in entry["at"]} == entry["at"]
    copy = read_pattern(write_pattern(pattern), all_states=True)
    assert (copy.body, copy.rule, copy.grid, copy.box) == (pattern.body, pattern.rule, pattern.grid, pattern.box)


def read(path):
    return read_pattern(path.read_bytes(), all_states=True, rules=GOLLY / "Rules")


def run_by_golly(path, pattern, folder):
    """With the first of its algorithms that takes the file."""
    for algorithm in ALGORITHMS:
        after = folder / ("after.mc" if ".mc" in path.suffixes else "after.rle")
        options = ["-a", algorithm, "-s", f"{GOLLY}/Rules/", "-m", str(pattern.generation + GENERATIONS)]
        subprocess.run(["bgolly", "-q", "-q", *options, "-o", after, path], capture_output=True, check=False)
        if after.exists():
            return read(after)
    raise AssertionError("Golly does not run this file.")


@needs_golly
@pytest.mark.parametrize("path", COLLECTION, ids=lambda path: path.name)
def test_gollys_own_collection_runs_as_it_does_there(path, tmp_path):
    pattern = read(path)
    assert evolve(pattern, GENERATIONS).body == run_by_golly(path, pattern, tmp_path).body
