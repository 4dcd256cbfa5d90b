"""Golly's command-line program as an oracle, and soups to ask it about."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np

from engine import Pattern, read_pattern, write_pattern
from engine.space import rule_and_space


def golly_evolve(pattern, generations, algorithm="QuickLife"):
    """The pattern, or a file's text, as bgolly leaves it. Its position is not kept."""
    with tempfile.TemporaryDirectory() as folder:
        before, after = Path(folder, "before.rle"), Path(folder, "after.rle")
        before.write_text(pattern if isinstance(pattern, str) else write_pattern(pattern))
        command = ["bgolly", "-a", algorithm, "-m", str(generations), "-o", after, before]
        subprocess.run(command, check=True, capture_output=True)
        return read_pattern(after.read_bytes())


def soup_on(rule, *, density=0.4, side=30, seed=1):
    """Cells in state 1 all over the grid that the rule names, or for `side` cells where it has no end."""
    rule, grid = rule_and_space(rule)
    x, y, width, height = grid.box if grid else (0, 0, 0, 0)
    rows = np.random.default_rng(seed).random((height or side, width or side)) < density
    return Pattern.from_cells(np.argwhere(rows.T) + np.array((x, y)), rule, grid=grid)
