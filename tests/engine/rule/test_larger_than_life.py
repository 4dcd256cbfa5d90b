import json

import numpy as np
import pytest

from engine import Box, Grid, Rule, evolve, universe_from_bytes
from engine.bodies import cells_of
from engine.errors import UnsupportedRule
from engine.evolution import universe_for
from engine.rule.shapes import SHAPES
from engine.space import Space
from tests.support.golly import golly_evolve, soup_on
from tests.support.services import needs_golly

PICTURES = {
    "C": ".###. ##### ##.## ##### .###.",
    "2": "..#.. .###. ##.## .###. ..#..",
    "+": "..#.. ..#.. ##.## ..#.. ..#..",
    "X": "#...# .#.#. ..... .#.#. #...#",
    "*": "#.#.# .###. ##.## .###. #.#.#",
    "#": ".#.#. ##### .#.#. ##### .#.#.",
    "B": ".#.#. #.#.# .#.#. #.#.# .#.#.",
    "D": "#.#.# .#.#. #...# .#.#. #.#.#",
    "H": "###.. ####. ##.## .#### ..###",
    "A": "#.#.. .##.. ##.## ..##. ..#.#",
    "3": "..#.. ..#.. ##... ...#. ....#",
    "@C91890": "##..# ..#.. .#.#. ..#.. #....",
}


def board_of(rule, rows, suffix):
    grid = Grid.on(Space.parse(suffix), Rule.parse(rule))
    grid.set_states(*cells_of(rows))
    return grid


def padded(rows, space, reach):
    result = np.pad(rows.astype(int), reach)
    outside, sources = space.halo(reach)
    result[tuple((outside + reach).T[::-1])] = rows[tuple(sources.T[::-1])]
    return result


def after(rows, lives, states):
    return np.where((rows <= 1) & lives, 1, (rows.astype(int) + 1) % states * (rows > 0)).astype(np.uint8)


def naive_counts(values, weights, flips):
    def counts(weights):
        return np.einsum("yxji,ji->yx", np.lib.stride_tricks.sliding_window_view(values, weights.shape), weights)

    even = counts(weights)
    return np.where(np.indices(even.shape).sum(axis=0) % 2 & flips, counts(weights[::-1]), even)


def step_as_documented(rows, space, definition):
    """What a browser does with the JSON."""
    reach, (height, width) = definition["range"], rows.shape
    sums = np.pad(np.array(definition["values"])[padded(rows, space, reach)], 4, constant_values=77)
    for dx, dy in definition["directions"]:
        for y, x in np.ndindex(sums.shape):
            if y >= dy and 0 <= x - dx < sums.shape[1]:
                sums[y, x] += sums[y - dy, x - dx]
    even, odd = (
        sum(weight * sums[reach + 4 + dy :, reach + 4 + dx :][:height, :width] for dx, dy, weight in taps)
        for taps in (definition["taps"], definition["odd_taps"] or definition["taps"])
    )
    counts = np.where(np.indices(rows.shape).sum(axis=0) % 2, odd, even)
    born, stays = (
        sum((low <= counts) & (counts <= high) for low, high in definition[k]) for k in ("birth", "survival")
    )
    return after(rows, np.where(rows == 1, stays, born) > 0, definition["states"])


@pytest.mark.parametrize(
    ("written", "canonical"),
    [
        ("bosco", "R5,C0,M1,S34..58,B34..45,NM"),
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("r2, c2, m0, s3..4, b5..5, nn", "R2,C0,M0,S3..4,B5..5,NN"),
        ("R2,C0,S9,4-5,6,B5-6,NM", "R2,C2,S4-6,9,B5-6"),
        ("R3,C5,S,B,N+", "R3,C5,S,B,N+"),
        ("R1,C3,S1,B2,NW1234013af,012h", "R1,C3,S1,B2,NW1234013AF,012H"),
    ],
)
def test_each_notation_is_read_and_spelled_again(written, canonical):
    rule = Rule.parse(written)
    assert (str(rule), Rule.parse(rule.text), Rule.parse(rule.key)) == (canonical, rule, rule)


def test_the_notations_meet():
    assert Rule.parse("Bosco") == Rule.parse("R5,C2,S33-57,B34-45")
    assert Rule.parse("1,3,3,3,4").program == Rule.parse("Life").program
    assert Rule.parse(f"R20,C2,S1,B2,N@{'F' * 420}").program == Rule.parse("R20,C2,S1,B2").program


@pytest.mark.parametrize(
    ("rule", "fault"),
    [
        ("R501,C2,S1,B1", "from 1 to 500"),
        ("R251,C2,S1,B1,NL", "from 1 to 250"),
        ("R0,C2,S1,B1", "range of 0"),
        ("R2,C257,S1,B1", "at most 256"),
        ("R2,C2,S26,B1", "only 25"),
        ("R2,C2,S5-4,B1", "wrong order"),
        ("R2,C2,S1,B1,NQ", "no known neighbourhood"),
        ("R2,C2,S1,B1,N@FF", "needs 6"),
        ("R1,C3,S1,B1,NW111101111,01", "a weight for each"),
        ("R2,B1,S1", "not written as"),
    ],
)
def test_a_mistake_is_named(rule, fault):
    with pytest.raises(UnsupportedRule, match=fault):
        Rule.parse(rule)


@pytest.mark.parametrize("shape", PICTURES)
def test_a_lone_cell_gives_birth_in_the_shape_of_the_neighbourhood_turned_round(shape):
    grid = Grid(9, 9, f"R2,C2,S,B1,N{shape}")
    grid.set_cells([(4, 4)], True)
    grid.advance(1)
    seen = grid.states(Box(2, 2, 5, 5))[::-1, ::-1]
    assert " ".join("".join(".#"[state] for state in row) for row in seen) == PICTURES[shape]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("size", "suffix", "states"),
    [(2, "T70,13", 2), (3, "K66*+1,12", 4), (9, "P64,30", 3), (7, "T5,6", 2), (4, "S20", 2)],
)
def test_every_shape_counts_as_plain_sums_do(shape, size, suffix, states):
    space, weights = Space.parse(suffix), SHAPES[shape].weights(size)
    rows = np.random.default_rng(size).integers(states, size=(space.height, space.width), dtype=np.uint8)

    def counts():
        return naive_counts(padded(rows == 1, space, len(weights) // 2), weights, shape == "L")

    a, b, c = (max(1, int(count)) for count in np.quantile(counts(), [0.2, 0.5, 0.7]))
    grid = board_of(f"R{size},C{states},M1,S{a}..{c},B{b}..{c},N{shape}", rows, suffix)
    for _ in range(3):
        rows = after(rows, (np.where(rows == 1, a, b) <= counts()) & (counts() <= c), states)
        grid.advance(1)
        assert np.array_equal(grid.states(space.extent), rows)


@pytest.mark.parametrize("suffix", ["T70,9", "C12,10", "P11,9"])
@pytest.mark.parametrize(("ending", "state_weights"), [("", [0, 1, 0]), (",1A3", [1, 10, 3]), (",021L", [0, 2, 1])])
def test_weights_may_be_negative_and_states_may_have_them(suffix, ending, state_weights):
    space, rng = Space.parse(suffix), np.random.default_rng(1)
    weights, rows = rng.integers(-90, 128, (5, 5)), rng.integers(3, size=(space.height, space.width), dtype=np.uint8)
    digits = "".join(f"{abs(weight) + 128 * (weight < 0):02x}" for weight in weights.ravel().tolist())
    counts = naive_counts(np.array(state_weights)[padded(rows, space, 2)], weights, "L" in ending)
    middle = int(np.median(counts))
    grid = board_of(f"R2,C3,S0-{middle},B{middle}-{2 * middle},NW{digits}{ending}", rows, suffix)
    lives = np.where(rows == 1, (counts >= 0) & (counts <= middle), (counts >= middle) & (counts <= 2 * middle))
    grid.advance(1)
    assert np.array_equal(grid.states(space.extent), after(rows, lives, 3))
    assert np.array_equal(step_as_documented(rows, space, grid.rule.definition()), after(rows, lives, 3))


@pytest.mark.parametrize(
    "rule", ["Bosco", "R4,C3,S9-15,18,B10-14,NN", "R3,C2,S20-40,B25-33,NL", "R4,C2,S15-22,B17-20,NB"]
)
def test_the_definition_is_enough_to_step_by(rule):
    grid = universe_for(soup_on(f"{rule}:K24,20*", density=0.35))
    expected = step_as_documented(grid.states(grid.space.extent), grid.space, json.loads(json.dumps(grid.definition())))
    grid.advance(1)
    assert expected.any()
    assert np.array_equal(grid.states(grid.space.extent), expected)


@pytest.mark.parametrize("shape", "MN")
def test_squares_and_diamonds_cost_the_same_at_any_range(shape):
    assert len({len(Rule.parse(f"R{size},C2,S1,B1,N{shape}").program.taps) for size in (5, 50, 500)}) == 1


@needs_golly
@pytest.mark.parametrize("seed", range(16))
def test_random_rules_evolve_as_in_golly(seed):
    rng = np.random.default_rng(seed)
    size, shape, states = {0: 130, 1: 1, 2: 1}.get(seed, rng.integers(2, 12)), "MNC"[seed % 3], rng.choice([0, 0, 3, 9])
    cells = SHAPES[shape].weights(size).sum()
    s, b = (f"{int(cells * rng.uniform(0.2, 0.4))}..{int(cells * rng.uniform(0.4, 0.7))}" for _ in range(2))
    grid = f"{'TP'[seed % 2]}{2 * size + rng.integers(9, 90)},{2 * size + 30}"
    soup = soup_on(f"R{size},C{states},M{rng.integers(2)},S{s},B{b},N{shape}:{grid}", seed=seed)
    for generations in (1, 20):
        assert evolve(soup, generations).body == golly_evolve(soup, generations, "Larger than Life").body


@pytest.mark.parametrize("y", [0, 4, 20, 37])
def test_rows_out_of_reach_are_skipped_but_not_those_across_a_seam(y):
    grid = Grid(70, 40, "R4,C3,S3-9,B2-5,NN")
    grid.randomize(0.5, np.random.default_rng(y), Box(60, y, 9, 3))
    for _ in range(4):
        expected = step_as_documented(grid.states(grid.space.extent), grid.space, grid.definition())
        grid.advance(1)
        assert np.array_equal(grid.states(grid.space.extent), expected)


def test_a_generation_that_is_cut_short_shows_nothing_and_an_edit_starts_it_again():
    grid = Grid(2000, 900, "R60,C3,S4000-6000,B4400-4700,NC")
    grid.randomize(0.4, np.random.default_rng(1))
    stored = grid.to_bytes()
    assert grid.advance(1, seconds=0) == 0
    assert grid.to_bytes() == stored
    copy = universe_from_bytes(stored)
    for board in (grid, copy):
        board.erase(Box(0, 0, 2000, 3))
        board.advance(1)
    assert grid.to_bytes() == copy.to_bytes()


def test_a_board_at_rest_runs_any_number_of_generations():
    grid = Grid(40, 40, "Majority")
    grid.set_cells(np.argwhere(np.ones((40, 20))), True)
    assert (grid.advance(10**20), grid.population) == (10**20, 800)
