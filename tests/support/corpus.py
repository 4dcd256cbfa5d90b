"""Real pattern files and their right readings, which live beside the repository. Tests skip without them."""

import hashlib
import json
from functools import cache
from pathlib import Path

import pytest

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus"
RULES_CORPUS = CORPUS.with_name("rules-corpus")
needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="the pattern corpus is not at ../shared/corpus")


@cache
def _load(name):
    return json.loads((CORPUS / name).read_bytes()) if CORPUS.is_dir() else []


def entries(where=lambda entry: True):
    """The entries of expected.json that meet the condition; none without the corpus."""
    return [entry for entry in _load("expected.json") if where(entry)]


def each_entry(where=lambda entry: True):
    """Run a test once for each such `entry`."""
    parametrize = pytest.mark.parametrize("entry", entries(where), ids=lambda entry: entry["file"])
    return lambda test: needs_corpus(parametrize(test))


def bounded_cases():
    return _load("bounded.json")


def corpus_bytes(name):
    if not CORPUS.is_dir():
        pytest.skip(needs_corpus.kwargs["reason"])
    return (CORPUS / "files" / name).read_bytes()


def digest(cells):
    """The corpus's digest of cells that are sorted by y and then x."""
    text = ("%d,%d\n" * len(cells)) % tuple(cells.ravel().tolist())
    return hashlib.sha256(text.encode()).hexdigest()[:16]
