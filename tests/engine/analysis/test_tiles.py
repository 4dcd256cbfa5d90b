import numpy as np
import pytest

from engine import Rule, read_pattern
from engine.analysis import kernels, tiles
from engine.analysis.kernels import SIDE
from engine.analysis.stepper import NO_CELLS, Stepper, table_of, to_keys
from engine.analysis.tile_code import STRIDE, code_for


@pytest.mark.parametrize("portable", [False, True])
@pytest.mark.parametrize("name", ["Life", "Day & Night", "Seeds", "Gnarl", "tlife", "B2-a/S12", "B/S", "B/S012345678"])
def test_tiles_agree_with_a_list_of_cells(name, portable):
    rule = Rule.parse(name)
    code = code_for(rule.table, portable=portable)
    keys = to_keys(np.argwhere(np.random.default_rng(1).random((60, 60)) < 0.4)[:, ::-1] - 35)
    board, stepper = tiles.new_board(code), Stepper(rule, 1000)
    tiles.load(board, keys)
    for _ in range(25):
        tiles.advance(board)
        keys = stepper.run(keys, STRIDE)[0]
        assert np.array_equal(np.sort(board["cells"][: tiles.list_cells(board)]), keys)
        assert board["population"] == len(keys)


def test_a_board_with_no_room_says_so_and_can_be_used_again():
    code = code_for(Rule.parse("Life").table)
    board = tiles.new_board(code)
    tiles.load(board, np.arange(tiles.MOST_TILES // 2) * SIDE)
    tiles.advance(board)
    assert board["is_full"]
    tiles.load(board, np.arange(3))
    tiles.advance(board)
    assert (board["is_full"], tiles.list_cells(board)) == (False, 3)


def keys_of(*placed):
    return np.sort(np.concatenate([to_keys(read_pattern(rle).cells() + place) for rle, *place in placed]))


def both_ways(rule, keys, generations, until):
    """Assert that a stepper that is using tiles gives what a list of cells does. Return how far both got."""
    stepper, records = Stepper(rule, 1000), np.empty((generations, 2), dtype=np.int64)
    stepper._effort = 1 << 30
    expected, done = kernels.trace(keys, table_of(rule), until, records, 1 << 62)
    found, history = stepper.run(keys, generations, until=until)
    assert stepper._board["size"] > 0
    assert np.array_equal(found, expected)
    assert np.array_equal(history, records[:done])
    return done


@pytest.mark.parametrize("name", ["Life", "Day & Night", "tlife", "B/S012345678"])
def test_tiles_give_every_generations_population_and_checksum(name):
    keys = to_keys(np.argwhere(np.random.default_rng(2).random((70, 70)) < 0.45)[:, ::-1] - 40)
    both_ways(Rule.parse(name), keys, 1503, NO_CELLS)


@pytest.mark.parametrize(
    ("placed", "end"),
    [
        ([("2o5b2o$2o5b2o!", -90, -9), ("2bo4bo$2ob4ob2o$2bo4bo!", 0, 0)], 15),
        ([("bo$2bo$3o!", -30, -50)], 4),
        ([("b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!", 2**29, -(2**29))], 10),
        ([("6bo$2o$bo3b3o!", 20, 20)], 130),
    ],
    ids=["oscillator", "glider", "far copperhead", "diehard"],
)
def test_tiles_stop_at_the_generation_that_comes_back_or_dies(placed, end):
    keys = keys_of(*placed)
    assert both_ways(Rule.parse("Life"), keys, 4096, keys) == end


def test_what_outgrows_the_tiles_goes_on_as_a_list():
    gliders = [("bo$2bo$3o!", 3 * SIDE * index, 0) for index in range(tiles.MOST_TILES // 11)]
    both_ways(Rule.parse("Life"), keys_of(*gliders), 400, NO_CELLS)
