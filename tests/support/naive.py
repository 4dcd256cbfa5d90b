"""Life on a set of cells, as plainly as it can be written: the oracle for the fast engines."""

import numpy as np

AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]


def cells_from(*rows):
    return {(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "O"}


def live_cells(pattern):
    """A pattern's cells as a set, in absolute coordinates."""
    return {(x + pattern.x, y + pattern.y) for x, y in pattern.cells().tolist()}


def naive_advance(cells, rule, generations, *, size=None, topology="infinite"):
    """`size` is the width and height of a "torus" or "bounded" board."""

    def is_alive(x, y):
        return ((x % size[0], y % size[1]) if topology == "torus" else (x, y)) in cells

    def neighbourhood(x, y):
        return sum(256 >> place for place, (dx, dy) in enumerate(AROUND) if is_alive(x + dx, y + dy))

    for _ in range(generations):
        if size:
            candidates = {(x, y) for x in range(size[0]) for y in range(size[1])}
        else:
            candidates = {(x + dx, y + dy) for x, y in cells for dx, dy in AROUND}
        cells = {cell for cell in candidates if rule.table[neighbourhood(*cell)]}
    return set(cells)


def naive_generations(rows, rule, generations, *, wraps):
    """The same on an array of states, for a two-state or a Generations rule."""
    table, (height, width) = np.frombuffer(rule.table, np.uint8), rows.shape
    for _ in range(generations):
        padded = np.pad(rows == 1, 1, "wrap" if wraps else "constant")
        around = (padded[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width] for dx, dy in AROUND)
        lives = table[sum((256 >> place) * cells for place, cells in enumerate(around))]
        older = (rows.astype(int) + 1) % rule.states
        rows = np.where((rows <= 1) & (lives == 1), 1, older * (rows > 0)).astype(np.uint8)
    return rows


def naive_tree(rows, tree, generations, *, wraps):
    """The same for any rule, by its decision tree."""
    height, width = rows.shape
    for _ in range(generations):
        padded, entries = np.pad(rows, 1, "wrap" if wraps else "constant"), -1
        for dx, dy in tree.offsets:
            entries = tree.nodes[entries, padded[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]]
        rows = entries.astype(np.uint8)
    return rows
