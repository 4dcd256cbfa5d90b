"""Judging a drawing, and the sentence that says why."""

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import LifeError, Pattern, Rule, read_pattern
from engine.rule import LIFE
from engine.storage import pack_pattern
from play.challenges.goals import Goal
from play.challenges.terms import Terms
from play.challenges.work import judge, judge_if_light
from tests.support.naive import live_cells, naive_advance

BLOCK, BLINKER, GLIDER, R_PENTOMINO, DIEHARD = "2o$2o!", "3o!", "bo$2bo$3o!", "b2o$2o$bo!", "6bo$2o$bo3b3o!"
GUN = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"
FAR = {"x": 40, "y": 40, "width": 5, "height": 5}
AMPLE_SECONDS = 200


def terms(goal, start=None, rule=LIFE, **fields):
    pattern = read_pattern(start) if start else Pattern.from_cells([], rule)
    return msgspec.convert({"start": pack_pattern(pattern), "goal": goal, **fields}, Terms)


def verdict(drawing, seconds=AMPLE_SECONDS, rule=LIFE, **goal):
    return judge(terms(goal, rule=rule), sorted(live_cells(read_pattern(drawing))), seconds)


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr("play.challenges.goals.EXPLAINING_SECONDS", AMPLE_SECONDS)


@pytest.mark.parametrize(
    ("drawing", "goal", "solved", "sentence"),
    [
        (BLOCK, {"type": "is", "kind": "still life"}, True, "It never changes. Its name is “block”."),
        (BLINKER, {"type": "is", "kind": "oscillator"}, True, "It repeats every 2 generations."),
        (BLINKER, {"type": "is", "kind": "oscillator", "period": 3}, False, "It repeats every 2 generations, not 3."),
        (BLOCK, {"type": "is", "kind": "spaceship"}, False, "It never changes, but the goal is something that travels"),
        ("2o$o!", {"type": "is", "kind": "still life"}, False, "It changes until generation 1 and settles as 4 cells"),
        (GUN, {"type": "is", "kind": "gun", "period": 30}, True, "It fires every 30 generations."),
        (DIEHARD, {"type": "dies", "within": 130}, True, "It dies out at generation 130."),
        (DIEHARD, {"type": "dies", "within": 129}, False, "It dies out at generation 130, not within 129."),
        (GUN, {"type": "dies", "within": 10**12}, False, "It fires every 30 generations, so it never dies out."),
        (R_PENTOMINO, {"type": "lasts", "generations": 1102}, True, "It changes until generation 1,103 and settles"),
        (R_PENTOMINO, {"type": "lasts", "generations": 1103}, False, "has to last beyond generation 1,103."),
        (DIEHARD, {"type": "lasts", "generations": 130}, False, "It dies out at generation 130, but it has to last"),
        (GLIDER, {"type": "lasts", "generations": 5}, False, "so it is settled from the start."),
        (GUN, {"type": "lasts", "generations": 10**9}, True, "so it never settles."),
        (GLIDER, {"type": "reaches", "box": FAR, "within": 200}, True, "It reaches the target at generation 152."),
        (GLIDER, {"type": "reaches", "box": FAR, "within": 151}, False, "at generation 152, not within 151."),
        ("3o$o$bo!", {"type": "reaches", "box": FAR, "within": 10**12}, False, "and no cell reaches the target"),
    ],
)
def test_a_goal_is_judged_to_the_generation_and_says_why(drawing, goal, solved, sentence):
    found = verdict(drawing, **goal)
    assert (found.solved, found.decided) == (solved, True)
    assert sentence in found.detail


@settings(max_examples=40)
@given(
    st.sets(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1),
    st.tuples(st.sampled_from([-3, -2, 4, 5]), st.integers(-3, 5)),
    st.integers(1, 12),
)
def test_reaching_and_dying_agree_with_the_naive_rule_at_every_generation(cells, corner, within):
    box = {(corner[0] + x, corner[1] + y) for x in range(2) for y in range(2)}
    history = [naive_advance(cells, LIFE, generation) for generation in range(within + 1)]
    reaches = {"type": "reaches", "box": {"x": corner[0], "y": corner[1], "width": 2, "height": 2}, "within": within}
    assert judge(terms(reaches), cells, AMPLE_SECONDS).solved == any(box & board for board in history)
    assert judge(terms({"type": "dies", "within": within}), cells, AMPLE_SECONDS).solved == (not history[-1])


@pytest.mark.parametrize(
    "goal",
    [
        {"type": "is", "kind": "gun"},
        {"type": "dies", "within": 10**12},
        {"type": "lasts", "generations": 10**9},
        {"type": "reaches", "box": {**FAR, "x": 10**6}, "within": 10**12},
    ],
)
def test_a_check_that_runs_out_of_time_says_so_and_solves_nothing(goal):
    found = verdict(GUN, 0.05, Rule.parse("B2/S"), **goal)
    assert (found.solved, found.decided) == (False, False)
    assert "could not decide in the 0.05 seconds" in found.detail


@pytest.mark.parametrize(("generations", "solved"), [(100, True), (400, False)])
def test_what_is_undetermined_lasts_only_if_it_was_followed_well_beyond_the_goal(monkeypatch, generations, solved):
    monkeypatch.setattr("engine.analysis.identity._MOST_GENERATIONS", 900)
    found = verdict(R_PENTOMINO, type="lasts", generations=generations)
    assert (found.solved, found.decided) == (solved, solved)


@pytest.mark.parametrize(
    ("cells", "sentence"),
    [
        ([[5, 0]], "Draw inside the marked area."),
        ([[3, 0], [3, 1], [3, 2]], "That makes 3 cells, and you may draw only 2 cells."),
        ([[0, 0, 0]], "The cells that the challenge starts with cannot be changed."),
        ([[4, 4]], "Draw outside the target: a cell has to get there by itself."),
    ],
)
def test_a_drawing_that_breaks_the_terms_is_not_judged(cells, sentence):
    goal = {"type": "reaches", "box": {"x": 4, "y": 4, "width": 9, "height": 9}, "within": 50}
    strict = terms(goal, GLIDER.replace("bo", "2o", 1), area={"x": 0, "y": 0, "width": 5, "height": 5}, max_cells=2)
    assert judge(strict, cells) == (False, sentence, True)


def test_cells_that_are_given_twice_or_are_there_already_do_not_count():
    mending = terms({"type": "is", "kind": "still life"}, "2o$o!", max_cells=1)
    assert judge(mending, [[1, 1], [1, 1], [0, 0]], AMPLE_SECONDS).solved


def test_only_a_check_that_ends_well_within_its_time_is_spared_a_job(monkeypatch):
    dying, blinker = terms({"type": "dies", "within": 5}), [[0, 0], [1, 0], [2, 0]]
    whole = judge(dying, blinker, AMPLE_SECONDS)
    monkeypatch.setattr("play.challenges.work.LIGHT_SECONDS", AMPLE_SECONDS)
    assert judge_if_light(dying, blinker) == whole
    assert judge_if_light(dying, [[x, 0] for x in range(101)]) is None
    monkeypatch.setattr("play.challenges.work.LIGHT_SECONDS", 1e-9)
    assert judge_if_light(dying, blinker) is None


def test_an_empty_board_solves_nothing():
    assert judge(terms({"type": "dies", "within": 5}), []) == (
        False,
        "The board is empty. Draw some cells first.",
        True,
    )


def test_a_state_that_the_rule_lacks_is_refused():
    with pytest.raises(LifeError, match="no state 2"):
        judge(terms({"type": "dies", "within": 5}), [[0, 0, 2]])


@pytest.mark.parametrize(
    "goal",
    [
        {"type": "is", "kind": "oscillator", "period": 1},
        {"type": "is", "kind": "still life", "period": 2},
        {"type": "is", "kind": "settles", "period": 2},
        {"type": "is", "kind": "undetermined"},
        {"type": "dies", "within": 0},
        {"type": "dies", "within": 5, "period": 2},
    ],
)
def test_a_goal_that_could_not_be_met_is_not_a_goal(goal):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(goal, Goal)
