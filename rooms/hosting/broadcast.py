"""A host's stream of frames, and the audience that it goes to."""

import time

from engine import Box
from rooms import bus, limits
from rooms.hosting import frames
from rooms.hosting.pacing import can_replay
from rooms.machine.entries import Entry
from rooms.machine.room import RoomMachine
from rooms.messages import Position, Pulse, StepFrame, Watching

CHECKSUM_SECONDS = 1.0
PULSE_SECONDS = 0.5
IDLE_SECONDS = 10.0
WATCH_SECONDS = 6.0  # a hub that has been silent for this long has gone
TYPICAL_WINDOW = Box(0, 0, 1024, 1024)


class Broadcast:
    def __init__(self, room_id: int, epoch: int) -> None:
        self.group = bus.hubs_group(room_id)
        self.position = Position(epoch, 0)
        self.hubs: dict[str, tuple[int, float]] = {}
        self.viewers = 0
        self.framed_at = self.summed_at = self.sent_at = self.commanded_at = 0.0
        self.generation = 0
        self.state: dict[str, object] = {}

    @property
    def is_idle_crowd(self) -> bool:
        """Whether a crowd only watches, so that nobody is waiting for a frame."""
        return self.viewers > limits.CROWD and time.monotonic() - self.commanded_at > IDLE_SECONDS

    @property
    def next_position(self) -> Position:
        return Position(self.position.epoch, self.position.frame + 1)

    def count(self, watching: Watching) -> None:
        self.hubs[watching.hub] = (watching.viewers, time.monotonic())
        self._recount()

    def _recount(self) -> None:
        now = time.monotonic()
        self.hubs = {hub: seen for hub, seen in self.hubs.items() if now - seen[1] < WATCH_SECONDS}
        self.viewers = sum(viewers for viewers, _ in self.hubs.values())

    async def begin(self, room: RoomMachine) -> None:
        """Hubs that were waiting for a host learn of its epoch, and ask for the board."""
        self.generation, self.state = room.board.generation, frames.state_of(room)
        await bus.publish(self.group, Pulse(self.position))

    async def frame(self, room: RoomMachine, entries: list[Entry], events: list[dict[str, object]]) -> None:
        """Tell viewers what has changed since the last frame, if anything has."""
        board, state, now = room.board, frames.state_of(room), time.monotonic()
        has_commands = any(entry.author is not None and entry.action != "refusal" for entry in entries)
        if not has_commands and (board.generation, state) == (self.generation, self.state):
            return
        cells = (board.space.extent or TYPICAL_WINDOW).area * frames.replay_weight(board)
        position, text = self.next_position, None
        if can_replay(board.generation - self.generation, cells, now - self.framed_at):
            checksum = now - self.summed_at >= CHECKSUM_SECONDS
            text = frames.step_frame(room, position, entries, state=state != self.state, checksum=checksum)
            self.summed_at = now if checksum else self.summed_at
        activity = frames.text({"type": "activity", "events": events}) if events else None
        self.position, self.generation, self.state = position, board.generation, state
        self.framed_at = self.sent_at = now
        self.commanded_at = now if has_commands else self.commanded_at
        await bus.publish(self.group, StepFrame(position, board.generation, text, activity))

    def pulse(self) -> None:
        """Show that the host lives, and which frame was the last, in case that was lost."""
        self._recount()
        if self.viewers and (now := time.monotonic()) - self.sent_at >= PULSE_SECONDS:
            self.sent_at = now
            bus.spawn(bus.publish(self.group, Pulse(self.position)))
