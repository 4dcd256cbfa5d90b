"""The plane under a memory cap and a time budget. With `seconds=0` a call does one short, fixed slice of work."""

import itertools
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from engine import Box, InfinitePlane, Pattern
from engine.bodies import Tree
from engine.errors import OutOfMemory
from engine.hashlife import load_plane_kernels, recursion
from engine.hashlife.pacing import Pacer

TINY = 200_000  # bytes


def soup(side, seed=1):
    return Pattern.from_cells(np.argwhere(np.random.default_rng(seed).random((side, side)) < 0.4))


def plane_with(pattern, rule="B3/S23", **options):
    plane = InfinitePlane(rule, **options)
    plane.paste(pattern)
    return plane


def after(pattern, generations, rule="B3/S23", **options):
    plane = plane_with(pattern, rule, **options)
    plane.advance(generations)
    return plane.extract()


@pytest.mark.parametrize("max_bytes", [0, 100_000, TINY])
@pytest.mark.parametrize("generations", [777, 2**11])
def test_a_tiny_cap_changes_nothing_in_the_result(max_bytes, generations):
    assert after(soup(100), generations, max_bytes=max_bytes) == after(soup(100), generations)


def test_memory_stays_near_the_cap_where_it_would_otherwise_pass_it_many_times():
    def peak_bytes(**options):
        plane = plane_with(pattern, **options)
        tracemalloc.start()
        plane.advance(2**12)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak

    load_plane_kernels()
    pattern, cap = soup(200), 10**6
    assert peak_bytes(max_bytes=cap) < 1.5 * cap < peak_bytes() / 4  # while growing, both tables are allocated


def test_edits_and_cut_off_jumps_in_any_order_give_the_same_cells_under_a_tiny_cap():
    rng = np.random.default_rng(5)
    capped, roomy = plane_with(soup(90), max_bytes=TINY), plane_with(soup(90))
    stamp = Pattern(Tree.from_cells(soup(30).cells()))
    for _ in range(300):
        roomy.advance(capped.advance(int(rng.choice([1, 3, 50, 2**9])), seconds=0))
        box, choice = Box(*rng.integers(-60, 60, 2).tolist(), 70, 50), rng.integers(8)
        cells = rng.integers(-80, 80, (200, 2))
        for plane in (capped, roomy):
            if choice == 0:
                plane.set_cells(cells, True)
            elif choice == 1:
                plane.paste(stamp, box.x, box.y)
            elif choice == 2:
                plane.erase(box._replace(width=200, height=200), outside=True)
        assert (capped.population, capped.extract(box)) == (roomy.population, roomy.extract(box))
    assert capped.generation > 1000  # the jumps were not all cut off
    assert capped.extract() == roomy.extract()


def test_a_pattern_that_outgrows_the_cap_is_refused_and_left_as_it_was():
    plane = plane_with(soup(20), "B2/S", max_bytes=TINY)
    before = plane.extract()
    with pytest.raises(OutOfMemory, match="MiB of memory"):
        plane.advance(10**6)
    assert plane.extract() == before
    plane.advance(30)
    assert plane.extract() == after(soup(20), 30, "B2/S")


def test_under_a_time_budget_every_generation_done_is_reported_before_memory_runs_out():
    plane = plane_with(soup(20), "B2/S", max_bytes=TINY)
    done = plane.advance(10**6, seconds=60)
    assert 0 < done == plane.generation < 10**6
    assert plane.extract() == after(soup(20), done, "B2/S")
    with pytest.raises(OutOfMemory):
        sum(plane.advance(10**6, seconds=60) for _ in range(100))
    plane.erase(Box(0, 0, 20, 20), outside=True)
    assert plane.advance(30) == 30


@pytest.mark.parametrize("body", [soup(1200).body, Tree.from_cells(soup(1200).cells())], ids=["list", "tree"])
def test_a_paste_too_large_for_the_cap_changes_nothing(body):
    plane = plane_with(soup(20), max_bytes=TINY)
    before = plane.extract()
    with pytest.raises(OutOfMemory):
        plane.paste(Pattern(body), 3, 3)
    assert plane.extract() == before


def test_a_jump_is_cut_off_in_the_middle_and_later_calls_finish_it():
    plane, reports = plane_with(soup(400)), []
    before = plane.extract()
    assert plane.advance(8, seconds=0) == 0
    assert plane.extract() == before
    while plane.generation < 300:
        reports.append(plane.advance(300 - plane.generation, seconds=0))
    assert sum(reports) == 300
    assert plane.extract() == after(soup(400), 300)


def test_a_change_of_step_forgets_no_result():
    def slices_to_run(generations):
        plane.erase(Box(0, 0, 0, 0), outside=True)
        plane.paste(soup(400))
        return next(count for count in itertools.count(1) if plane.advance(generations, seconds=0))

    plane = InfinitePlane()
    assert min(slices_to_run(3), slices_to_run(4), slices_to_run(8)) > 1
    assert [slices_to_run(3), slices_to_run(4), slices_to_run(8)] == [1, 1, 1]


def test_planes_in_several_threads_keep_to_their_own_rules_and_cells():
    def run(rule):
        return after(soup(120), 500, rule, max_bytes=10**6)

    rules = ["B3/S23", "B36/S23", "B3/S2-i34q", "B2-a/S12"] * 2
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(run, rules)) == [run(rule) for rule in rules]
    assert recursion.work.targetoptions["nogil"]


def test_quick_jumps_lengthen_and_one_that_shows_nothing_for_long_is_given_up():
    pacer, jumps = Pacer(), []
    for _ in range(30):
        jumps.append(pacer.next_jump(10**12, is_careful=True))
        pacer.note_work(jumps[-1], 0.001, 0.05, is_done=True)
    assert jumps == [8] + [2**power for power in range(3, 32)]
    for _ in range(9):
        assert pacer.next_jump(10**12, is_careful=True) == 2**32
        pacer.note_work(2**32, 0.049, 0.05, is_done=False)
    assert pacer.next_jump(10**12, is_careful=True) == 8
