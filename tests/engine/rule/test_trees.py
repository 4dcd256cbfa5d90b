import base64
import zlib

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine import Rule
from tests.support.naive import naive_generations, naive_tree
from tests.support.strategies import rules, seeded


@seeded(30)
@given(rules(), st.sampled_from([2, 3, 5, 256]))
def test_a_rules_tree_does_what_the_rule_does(base, states):
    rule = Rule.parse(f"{base}/{states}")
    rows = np.random.default_rng(0).choice([0, 0, 1, 1, states - 1, states // 2], (40, 40)).astype(np.uint8)
    assert (naive_tree(rows, rule.tree, 2, wraps=True) == naive_generations(rows, rule, 2, wraps=True)).all()
    assert rule.tree.has_b0 == rule.has_b0


def test_a_tree_shares_equal_branches_and_travels_compressed():
    tree = Rule.parse("Life").tree
    assert tree.nodes.shape == (32, 2)  # as in Golly's own tree for Life
    sent = tree.as_json()
    assert (sent["kernel"], sent["neighbours"]) == ("tree", 8)
    assert (
        np.frombuffer(zlib.decompress(base64.b64decode(sent["nodes"])), "<u4").tolist() == tree.nodes.ravel().tolist()
    )
