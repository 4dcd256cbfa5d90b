"""Soups on a torus, run here and by bgolly."""

import subprocess

import numpy as np

from engine import Box, Grid, Pattern, Rule, read_pattern, write_pattern
from engine.bodies import cells_of


def soup(states, shape=(22, 30), seed=0):
    """Rows drawn from a list of states."""
    return np.random.default_rng(seed).choice(states, shape).astype(np.uint8)


def on_grid(rows, rule, generations, topology="torus"):
    height, width = rows.shape
    grid = Grid(width, height, rule, topology)
    grid.set_states(*cells_of(rows))
    grid.advance(generations)
    return grid.states(Box(0, 0, width, height))


def cropped(rows):
    """Without empty margins, since bgolly does not say where a pattern lies."""
    ys, xs = np.nonzero(rows)
    return rows[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1].tolist() if len(ys) else []


def in_golly(rows, spelling, generations, algorithm, folder):
    """The cropped rows that bgolly comes to, and its spelling of the rule. It looks for rule files in the folder."""
    (height, width), (cells, states) = rows.shape, cells_of(rows)
    pattern = Pattern.from_cells(cells, Rule.parse("/2/256" if rows.max() > 1 else "Life"), states=states)
    runs = "\n".join(line for line in write_pattern(pattern).split("\n") if not line.startswith(("#", "x ")))
    place = f"#CXRLE Pos={pattern.x - width // 2},{pattern.y - height // 2}"
    header = f"x = {pattern.width}, y = {pattern.height}, rule = {spelling}:T{width},{height}"
    (folder / "in.rle").write_text(f"{place}\n{header}\n{runs}")
    command = ["bgolly", "-a", algorithm, "-s", f"{folder}/", "-m", str(generations), "-o", "out.rle", "in.rle"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    header, runs = (folder / "out.rle").read_text().split("\n", 1)
    end = read_pattern(f"x = 0, y = 0, rule = /2/256\n{runs}")
    return cropped(end.body.array()), header.split("rule = ")[1].split(":")[0]
