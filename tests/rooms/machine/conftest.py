import numpy as np
import pytest

from engine import Grid, read_pattern
from rooms.commands import Order, parse_command
from rooms.machine.history import History
from rooms.machine.room import RoomMachine, first_entry
from rooms.work import packed_stamp


class Table:
    """A room's state machine, driven by hand."""

    def __init__(self, board=None, referee=None):
        board = Grid(32, 32) if board is None else board
        self.room = RoomMachine(
            History([first_entry(board.to_bytes(), board.generation, referee)]), {}, np.random.default_rng(1)
        )

    def send(self, type, by=1, attachment=b"", lacks=(), **fields):
        if type == "stamp":
            attachment = packed_stamp(read_pattern(fields["rle"]))
        order = Order(by, f"Person {by}", parse_command({"type": type, **fields}), attachment, frozenset(lacks))
        return self.room.apply(order, epoch=1, frame=1).answer

    def do(self, type, **fields):
        answer = self.send(type, **fields)
        assert answer["type"] == "ack", answer
        return answer

    def refusal(self, type, **fields):
        before = (self.cells, self.generation, self.room.running, self.room.version)
        answer = self.send(type, **fields)
        assert answer["type"] == "refused"
        assert (self.cells, self.generation, self.room.running, self.room.version) == before
        return answer

    def run(self, generations):
        assert self.room.advance(generations, seconds=60) == generations

    @property
    def generation(self):
        return self.room.board.generation

    @property
    def cells(self):
        return self.cells_of(self.room.board)

    @staticmethod
    def cells_of(board):
        pattern = board.extract()
        return {(x + pattern.x, y + pattern.y) for x, y in pattern.cells().tolist()}


@pytest.fixture(scope="session")
def new_table():
    return Table


@pytest.fixture
def table():
    return Table()


@pytest.fixture(params=["torus", "infinite"])
def any_table(request):
    table = Table()
    table.do("configure", topology=request.param, by=99)
    return table
