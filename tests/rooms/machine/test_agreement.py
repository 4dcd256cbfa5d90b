"""Whatever two people do, the live board, the journal's replay and a viewer's replica agree."""

import json

import msgspec
import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from engine import Box, Grid, InfinitePlane
from rooms import limits
from rooms.commands import Power
from rooms.hosting import frames
from rooms.machine.deadline import Deadline
from rooms.machine.entries import Entry
from rooms.machine.history import History
from rooms.machine.room import RoomMachine
from rooms.messages import MARGIN, FrameSpec, Position, Window
from tests.support.clients import Replica
from tests.support.samples import GLIDER

BOARDS = {
    "torus": lambda: Grid(24, 20),
    "bounded generations": lambda: Grid(24, 20, "345/2/4", "bounded"),
    "coloured": lambda: Grid(24, 20, "LifeColours"),
    "plane": InfinitePlane,
}
VIEW = FrameSpec(Window(Box(-16, -16, 64, 64), 0), is_equipped=True)


def command(type, **fields):
    return st.fixed_dictionaries({"type": st.just(type), **fields})


places, flags = st.integers(-3, 25), st.booleans()
boxes = st.fixed_dictionaries({"x": places, "y": places, "width": st.integers(1, 30), "height": st.integers(1, 30)})
patterns = st.sampled_from(
    [GLIDER, "9o$" * 7 + "!", "40o!", "x = 3, y = 2, rule = 345/2/4\nABC$.2A!", "o4000000000bo!"]
)
edits = st.one_of(
    command("paint", cells=st.lists(st.tuples(places, places), max_size=5), state=st.integers(0, 2)),
    command("stamp", rle=patterns, x=places, y=places, mode=st.sampled_from(["or", "copy", "xor"])),
    command("erase", box=boxes, outside=flags, wrap=flags),
    command("move", box=boxes, dx=places, orientation=st.integers(0, 7), wrap=flags),
    command("randomize", box=boxes, wrap=flags),
)
others = st.one_of(
    command("step", generations=st.integers(1, 4)),
    command("clear", careful=flags),
    command("randomize", density=st.just(0.02)),
    command("configure", rule=st.sampled_from(["Life", "/2/3", "345/2/4", "nonsense"])),
    command("configure", width=st.sampled_from([8, 24])),
    command("rewind", generation=st.integers(0, 6), careful=flags),
    command("take_back", person=st.integers(1, 2)),
    command("undo", of=st.integers(2, 30)),
)
reversals = command("undo", rewind=st.sampled_from([False, False, True])) | command("redo")


class Session(RuleBasedStateMachine):
    def __init__(self, table):
        super().__init__()
        self.table, self.room, self.replica = table, table.room, Replica()
        self.frame, self.seen, self.moments = 0, 1, []

    @initialize()
    def join(self):
        self.send_key_frame()

    def send_key_frame(self):
        spec = VIEW._replace(is_equipped=not self.room.board.rule.has_colours)  # the replica has no kernel for them
        for part in frames.key_frame(self.room, Position(1, self.frame), spec)().parts:
            self.replica.take_part(part)

    def contents(self, board=None):
        board = board or self.room.board
        return board.extract(), board.space

    @rule(by=st.integers(1, 2), data=edits, gesture=st.sampled_from([None, "a"]), may_clear=flags)
    def draw(self, by, data, gesture, may_clear):
        self.send(by, {**data, "gesture": gesture, "lacks": [] if may_clear else [Power.CLEAR]})

    @rule(by=st.integers(1, 2), data=edits)
    def draw_undo_and_redo(self, by, data):
        before = self.contents()
        if self.send(by, data):
            after = self.contents()
            for type, expected in (("undo", before), ("redo", after)):
                assert self.send(by, {"type": type})
                assert self.contents() == expected

    @rule(by=st.integers(1, 2), data=others | reversals)
    def command(self, by, data):
        self.send(by, data)

    def send(self, by, data):
        before = (self.contents(), self.room.running, self.room.version)
        answer = self.table.send(by=by, **data)
        assert answer.get("code") != "failed"
        if answer["type"] == "refused":
            assert (self.contents(), self.room.running, self.room.version) == before
        return answer["type"] == "ack"

    @rule(generations=st.integers(1, 3), checkpoint=flags)
    def let_time_pass(self, generations, checkpoint):
        self.table.run(generations)
        if checkpoint:
            self.room.mark("checkpoint")

    @invariant()
    def the_replica_agrees(self):
        entries, self.seen, self.frame = self.room.history.entries[self.seen :], self.room.now.seq, self.frame + 1
        step = frames.step_frame(self.room, Position(1, self.frame), entries, state=True, checksum=True)
        if step and self.room.board.generation - self.replica.key["generation"] < MARGIN // 2:
            self.replica.take_step(json.loads(step))
        else:
            self.send_key_frame()
        box = Box(*(self.replica.key[name] for name in Box._fields))
        exact = box if self.room.board.space.extent else box.grown(-MARGIN // 2)
        expected = self.room.board.uncoloured().states(exact)
        assert np.array_equal(self.replica.grid[exact.moved(-box.x, -box.y).slices], expected)
        self.moments.append((self.room.now, self.contents()))

    def teardown(self):
        self.room.mark("takeover")
        stored = msgspec.msgpack.decode(msgspec.msgpack.encode(self.room.history.entries), type=list[Entry])
        reloaded = RoomMachine(History(stored), {}, np.random.default_rng())
        assert (self.contents(reloaded.board), reloaded.version) == (self.contents(), self.room.version)
        for moment, contents in self.moments:
            assert self.contents(reloaded.history.board_at(moment, Deadline())) == contents


@pytest.mark.parametrize("kind", BOARDS)
def test_the_board_the_journal_and_a_replica_always_agree(kind, new_table, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PATCH_CELLS", 20)  # so that small boards have edits of both sizes
    monkeypatch.setattr(limits, "COMMAND_SECONDS", 600)
    quick = settings(max_examples=12, stateful_step_count=30)
    run_state_machine_as_test(lambda: Session(new_table(BOARDS[kind]())), settings=quick)
