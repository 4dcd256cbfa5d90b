import numpy as np
import pytest

from engine import Rule
from engine.analysis.stepper import Stepper, to_keys
from engine.soups import tiles
from engine.soups.stepping import SIDE, STRIDE, code_for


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
