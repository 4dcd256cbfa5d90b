"""Showing that a board has become objects that never meet again.

The board is run for a while from a mark. Its trail falls into clusters, which did not touch meanwhile. If each cluster
came back to itself in that time, and no ship is on course for another cluster, they never will. A cluster is split into
objects as `identify` does it, but only once: after that it is known by a hash of its cells.
"""

from math import gcd, inf
from typing import NamedTuple

import numpy as np

from engine.analysis.apgcode import MAX_CELLS, MAX_SIDE
from engine.analysis.kernels import ROW, Keys, Table, same_shape, step, step_groups, tile_factor
from engine.analysis.tiles import Board, take_cluster
from engine.compiling import allocating_subroutine, inlined, kernel

_REACH = 2.01  # cells more than 2 apart share no neighbour; the rest allows for rounding


class Course(NamedTuple):
    """Along one axis: a cluster's speed, and how far it reaches as seen by someone who moves along with it."""

    speed: float
    low: float
    high: float


class Cluster(NamedTuple):
    keys: Keys  # sorted, and measured from the first
    period: int  # 0 if it is not periodic
    drift: int
    across: Course
    down: Course
    objects: Keys  # their hashes, which are the same in every phase and orientation


Known = dict[int, Cluster]
Ash = list[tuple[int, Cluster]]  # each with the key of its first cell
Specimens = list[tuple[int, Keys, int, int]]  # an object's hash, cells, period and drift


@allocating_subroutine
def read_ash(board: Board, table: Table, generations: int, known: Known, specimens: Specimens, ash: Ash) -> bool:
    """Whether the board had settled at its mark, that many generations ago. If so, `ash` gets its clusters."""
    ash.clear()
    for tile in range(1, board.size):
        while True:
            keys = board.cells[: take_cluster(board, tile)]
            if not len(keys):
                break
            origin = _to_origin(keys)
            name = shape_hash(keys)
            if name not in known:
                cluster = _cluster(_sorted(keys), table, generations, specimens)
                if not cluster.period:
                    return False
                known[name] = cluster
            cluster = known[name]
            if cluster.period > generations:
                return False
            ash.append((origin, cluster))
    return not board.is_full and not _may_meet(ash, generations)


@inlined
def _to_origin(keys: Keys) -> int:
    origin = keys[0]
    for key in keys:
        origin = min(origin, key)
    for index in range(len(keys)):
        keys[index] -= origin
    return int(origin)


@allocating_subroutine
def _sorted(keys: Keys) -> Keys:
    return np.sort(keys)


@inlined
def _pair(key: int) -> tuple[int, int]:
    y = key + ROW // 2 >> 32
    return key - y * ROW, y


@allocating_subroutine
def _may_meet(ash: Ash, generations: int) -> bool:
    for origin, ship in ash:
        if not ship.drift:
            continue
        for other_origin, other in ash:
            if ship.across.speed == other.across.speed and ship.down.speed == other.down.speed:
                # Ships that travel together have been seen apart in every phase that the two can be in.
                if ship.period * other.period <= generations * gcd(ship.period, other.period):
                    continue
                return True
            x, y = _pair(other_origin - origin)
            first, last = _overlap(ship.across, other.across, x)
            first_down, last_down = _overlap(ship.down, other.down, y)
            if max(first, first_down, 0.0) <= min(last, last_down):
                return True
    return False


@inlined
def _overlap(ship: Course, other: Course, distance: int) -> tuple[float, float]:
    """The first and the last generation in which the two are within reach along this axis."""
    near, far = distance + other.low - ship.high - _REACH, distance + other.high - ship.low + _REACH
    closing = ship.speed - other.speed
    if closing:
        return min(near / closing, far / closing), max(near / closing, far / closing)
    return (0.0, inf) if near <= 0 <= far else (inf, 0.0)


@allocating_subroutine
def _cycle(keys: Keys, table: Table, longest: int) -> tuple[int, int]:
    """The period and the drift, or zeros. What is too large to have an apgcode counts as not periodic."""
    later, total = keys, 0
    for period in range(1, longest + 1):
        total += len(later)
        later = step(later, table)
        if total > MAX_CELLS or not len(later):
            break
        if same_shape(later, keys):
            return period, later[0] - keys[0]
    return 0, 0


@inlined
def _box(keys: Keys) -> tuple[int, int, int, int]:
    left, top = right, bottom = _pair(keys[0])
    for key in keys:
        x, bottom = _pair(key)
        left, right = min(left, x), max(right, x)
    return left, top, right, bottom


@allocating_subroutine
def _cluster(keys: Keys, table: Table, longest: int, specimens: Specimens) -> Cluster:
    period, drift = _cycle(keys, table, longest)
    dx, dy = _pair(drift)
    across, down, phase = Course(dx / max(period, 1), inf, -inf), Course(dy / max(period, 1), inf, -inf), keys
    for generation in range(period):
        left, top, right, bottom = _box(phase)
        across, down = _widened(across, left, right, generation), _widened(down, top, bottom, generation)
        phase = step(phase, table)
    is_small = max(across.high - across.low + abs(dx), down.high - down.low + abs(dy)) < MAX_SIDE
    objects = _objects(keys, table, period, specimens) if period and is_small else keys[:0]
    return Cluster(keys, period if len(objects) else 0, drift, across, down, objects)


@inlined
def _widened(course: Course, low: int, high: int, generation: int) -> Course:
    moved = course.speed * generation
    return Course(course.speed, min(course.low, low - moved), max(course.high, high - moved))


@allocating_subroutine
def _objects(keys: Keys, table: Table, period: int, specimens: Specimens) -> Keys:
    """The hashes of the groups of cells that do not affect one another; none if one of them is not periodic."""
    groups, parents, span = np.arange(len(keys)), np.arange(len(keys)), 4 * max(period, 2)
    for _ in range(span):
        keys, groups = step_groups(keys, groups, parents, table)
    objects, count = np.empty(len(keys), dtype=np.int64), 0
    for group in range(len(parents)):
        if parents[group] != group:
            continue
        own, size = keys.copy(), 0
        for index in range(len(keys)):
            own[size] = keys[index]
            size += groups[index] == group
        if size:
            own = own[:size].copy()
            own_period, drift = _cycle(own, table, span)
            if not own_period:
                return objects[:0]
            objects[count] = _object_hash(own, table, own_period)
            specimens.append((objects[count], own, own_period, drift))
            count += 1
    return objects[:count]


@allocating_subroutine
def _object_hash(keys: Keys, table: Table, period: int) -> int:
    least = 2**63 - 1
    for _ in range(period):
        turned = keys.copy()
        for turn in range(8):
            for index in range(len(turned)):
                x, y = _pair(turned[index])
                turned[index] = x * ROW + y if turn % 2 else y * ROW - x
            _to_origin(turned)
            least = min(least, shape_hash(turned))
        keys = step(keys, table)
    return least


@kernel
def shape_hash(keys: Keys) -> int:
    """Each cell is hashed by itself. Among many small objects, some would share a `checksum`, which hashes by tiles."""
    total = 0
    for key in keys:
        total += tile_factor(key)
    return total
