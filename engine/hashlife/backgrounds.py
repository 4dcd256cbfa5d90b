"""What really runs on the infinite plane, which cannot be filled with live cells."""

import numpy as np

from engine.rule import Rule
from engine.rule.programs import AlternatingProgram, Program, TableProgram


def plane_program(rule: Rule) -> Program:
    """Under B0 the board holds, as in Golly, the cells that differ from the background.

    That is alive for good with S8, and otherwise in odd generations.
    """
    if rule.states > 2:
        return rule.program
    table = _table(rule)
    if not table[0]:
        return TableProgram(table)
    inverted = bytes(1 - outcome for outcome in table)
    if table[-1]:
        return TableProgram(inverted[::-1])
    # A rule that treats dead and alive alike does the same against either background.
    return TableProgram(inverted) if inverted == table[::-1] else AlternatingProgram(inverted, table[::-1])


def _table(rule: Rule) -> bytes:
    """Any rule of two states and range 1 has a 3x3 table, which runs much faster than a tree."""
    if isinstance(rule.program, TableProgram):
        return rule.program.table
    entries = np.array(-1)
    for dx, dy in rule.tree.offsets:
        entries = rule.tree.nodes[entries, np.arange(512) >> 4 - 3 * dy - dx & 1]
    return entries.astype(np.uint8).tobytes()
