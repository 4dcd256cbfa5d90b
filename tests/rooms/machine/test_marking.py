"""The marker pen, which works on the cells as the room has them."""

from engine import Grid


def test_marks_go_on_and_off_and_never_change_which_cells_live(new_table):
    table, row = new_table(Grid(32, 32, "LifeHistory")), [[x, 0] for x in range(7)]
    for mark, expected in ((True, [4, 3, 4, 3, 4, 3, 6]), (False, [0, 1, 2, 1, 0, 5, 6])):
        for state, cell in enumerate(row):
            table.do("paint", cells=[cell], state=state)
        table.do("paint", cells=row, mark=mark)
        assert table.room.board.get_states(row).tolist() == expected
    table.do("undo")
    assert table.room.board.get_states(row).tolist() == list(range(7))


def test_only_a_history_rule_takes_marks(new_table):
    assert new_table(Grid(32, 32, "345/2/6")).refusal("paint", cells=[[0, 0]], mark=True)["code"] == "invalid"
