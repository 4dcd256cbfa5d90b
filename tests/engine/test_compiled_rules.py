"""Rules that run as their own machine code give the cells that they give as data."""

import base64
import threading
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Box, Grid, Rule, read_pattern
from engine.grid import jit, steppers
from engine.grid.gates import gates_for
from tests.support.strategies import rules, seeded

RANDOM_MAP = "MAP" + base64.b64encode(np.random.default_rng(1).bytes(64)).decode()
tables = rules().map(lambda rule: rule.table) | st.binary(min_size=64, max_size=64).map(
    lambda bits: np.unpackbits(np.frombuffer(bits, np.uint8)).tobytes()
)


@seeded(40)
@given(tables)
def test_the_gates_compute_the_table(table):
    signals = [np.arange(512) >> cell & 1 for cell in range(9)]
    for gate in gates_for(table):
        a, b, c = (signals[number] for number in gate.inputs)
        signals.append(gate.table >> 4 * a + 2 * b + c & 1)
    assert signals[-1].tolist() == list(table)


class Fixed:
    """In place of the compiler: code that is there from the start, or never."""

    def __init__(self, code):
        self.code_for = lambda table, work: code


@pytest.fixture
def advance_both(monkeypatch):
    def advance(code, compiled, plain, generations):
        for grid, compiler in ((compiled, Fixed(code)), (plain, Fixed(jit.Code()))):
            monkeypatch.setattr(steppers, "COMPILER", compiler)
            grid.advance(generations)
        assert compiled.to_bytes() == plain.to_bytes()

    return advance


@pytest.mark.parametrize("portable", [False, True])
@pytest.mark.parametrize("rule", ["B2-a/S12", "tlife", "B02a/S1e3", "B2/S34H", "W110", RANDOM_MAP, "2-i34q/3/4"])
def test_compiled_code_misses_nothing_between_edits_on_any_grid(rule, portable, advance_both):
    code, rng = jit.compile_table(Rule.parse(rule).table, portable=portable), np.random.default_rng(3)
    for suffix in ("T129,203", "P130,131", "T64,8", "T5,3", "K131*,140", "C70,137", "S129", "T128+5,128"):
        width, height = (int(side) for side in (suffix[1:].replace("*", "").replace("+5", "").split(",") * 2)[:2])
        grids = [Grid(width, height, f"{rule}:{suffix}") for _ in range(2)]
        for seed in range(8):
            x, y = (rng.choice([0, 58 % side, side - 5]) for side in (width, height))
            for grid in grids:
                grid.randomize(0.4, np.random.default_rng(seed), Box(x, y, 12, 12))
            advance_both(code, *grids, rng.integers(1, 60))


def test_compiled_code_keeps_a_history_and_its_boundaries(advance_both):
    grids, rng = [Grid(140, 140, "B3/S2-i34qHistory") for _ in range(2)], np.random.default_rng(1)
    cells, states = np.argwhere(rng.random((90, 90)) < 0.4), rng.choice(7, 8100, p=[0, 0.8, 0, 0.1, 0, 0.08, 0.02])
    for grid in grids:
        grid.set_states(cells, states[: len(cells)])
    advance_both(jit.compile_table(Rule.parse("tlife").table), *grids, 200)


@pytest.mark.parametrize("orientation", range(8))
def test_a_glider_wakes_the_rows_in_its_way(orientation, advance_both):
    grids = [Grid(137, 137, "tlife") for _ in range(2)]
    for grid in grids:
        grid.paste(read_pattern("bo$2bo$3o!").oriented(orientation), 60, 62)
    advance_both(jit.compile_table(grids[0].rule.table), *grids, 4 * 137)
    assert grids[0].bounds() == Box(60, 62, 3, 3)


def test_a_board_runs_while_its_rule_is_compiled_elsewhere(monkeypatch):
    may_finish, compile_table = threading.Event(), jit.compile_table
    monkeypatch.setattr(jit, "compile_table", lambda table: may_finish.wait(60) and compile_table(table))
    monkeypatch.setattr(steppers, "COMPILER", compiler := jit.Compiler())
    grid = Grid(512, 512, "tlife")
    grid.randomize(0.4, np.random.default_rng(1))
    assert grid.advance(100) == 100
    assert not compiler.code_for(grid.rule.table, 0).address
    may_finish.set()
    compiler.wait()
    assert compiler.code_for(grid.rule.table, 0).address


def test_only_the_rules_that_ran_last_and_much_keep_their_code(monkeypatch):
    monkeypatch.setattr(jit, "MOST_KEPT", 2)
    compiler = jit.Compiler()
    first, second, third = (partial(compiler.code_for, Rule.parse(f"B2{letter}/S").table) for letter in "ace")
    for code_for, work in ((first, jit.WORTH_COMPILING), (second, jit.WORTH_COMPILING), (third, 1)):
        code_for(work)
        compiler.wait()
    assert [bool(code_for(0).address) for code_for in (third, second, first)] == [False, True, False]
