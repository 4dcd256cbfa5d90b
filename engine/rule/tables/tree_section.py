"""The @TREE section, which is a TreeProgram written out, with each row's depth before it."""

import re

import numpy as np

from engine.rule.base import MAX_STATES
from engine.rule.programs import TreeProgram
from engine.rule.tables.sections import Line, Section

_SETTING = re.compile(r"(num_states|num_neighbors|num_nodes)\s*=\s*(.*)")
_NUMBERS = re.compile(r"[0-9]{1,9}(?>\s+[0-9]{1,9})*+", re.ASCII)


def read_tree(section: Section) -> TreeProgram:
    lines = section.without_comments()
    settings = {match[1]: (line, match[2]) for line in lines if (match := _SETTING.fullmatch(line.text))}

    def setting(name: str, allowed: range) -> int:
        if name not in settings:
            raise section.head.fault(f"lacks a line that starts with {name}=")
        line, value = settings[name]
        return line.integer(value, allowed, "a number")

    states, neighbours = setting("num_states", range(2, MAX_STATES + 1)), setting("num_neighbors", range(4, 9))
    if neighbours not in (4, 8):
        raise settings["num_neighbors"][0].fault("is neither 4 nor 8")
    lines = [line for line in lines if not _SETTING.fullmatch(line.text)]
    if setting("num_nodes", range(1, 10**9)) != len(lines):
        raise settings["num_nodes"][0].fault(f"is not the number of nodes that follow, {len(lines)}")
    table = np.stack([_numbers(line, states + 1) for line in lines])
    depths, nodes = table[:, 0], table[:, 1:]
    is_earlier = nodes < np.arange(len(nodes))[:, None]
    is_below = is_earlier & (depths[nodes * is_earlier] == depths[:, None] - 1)
    is_right = np.where(depths[:, None] == 1, nodes < states, is_below).all(axis=1)
    if not is_right.all():
        wrong = int(is_right.argmin())
        kind = (
            f"a state past {states - 1}" if depths[wrong] == 1 else "a node that is not an earlier one, one less deep"
        )
        raise lines[wrong].fault(f"names {kind}")
    if depths[-1] != neighbours + 1:
        raise lines[-1].fault(f"is the last node, and so should be the root, of depth {neighbours + 1}")
    return TreeProgram(states, neighbours, nodes.astype(np.uint32))


def _numbers(line: Line, count: int) -> np.ndarray:
    numbers = np.fromstring(line.text, np.int32, sep=" ") if _NUMBERS.fullmatch(line.text) else None
    if numbers is None or len(numbers) != count:
        raise line.fault(f"is not {count} numbers: a depth, and one for each state")
    return numbers
