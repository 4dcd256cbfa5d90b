"""Hypothesis strategies for rules and patterns, and the settings that keep them seeded and quick."""

from hypothesis import settings
from hypothesis import strategies as st

from engine.rule import LIFE, Rule
from engine.rule.neighbourhoods import MOORE


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


def _spelled(terms):
    return st.sets(st.sampled_from(terms)).map(sorted).map("".join)


def rules(*, b0=True):
    """Life, other B/S rules and isotropic rules."""
    counts = [str(count) for count in range(9)]
    letters = [f"{count}{letter}" for count in range(9) for letter in MOORE.arrangements[count]]
    spellings = (
        st.builds("B{}/S{}".format, _spelled(terms if b0 else terms[1:]), _spelled(terms))
        for terms in (counts, letters)
    )
    return st.just(LIFE) | st.one_of(*spellings).map(Rule.parse)


def cell_sets(reach=12, **sizes):
    return st.sets(st.tuples(st.integers(-reach, reach), st.integers(-reach, reach)), **sizes)
