"""When a running room's generations are due, and how much of the worker they may take."""

import math
import time

from rooms import metrics
from rooms.commands import Rate
from rooms.hosting.resources import Resources, Stopwatch
from rooms.limits import MAX_SPEED
from rooms.machine.room import RoomMachine

BACKLOG_SECONDS = 2.0  # a hiccup shorter than this is made up for
INLINE_CELLS, INLINE_SECONDS = 1024 * 1024, 0.001  # less than a hop to a thread costs under load
SLICE_SECONDS = 0.04
TOO_HEAVY = "This pattern is too heavy for that speed, so the room runs as fast as it can."

EDIT_INTERVAL = 0.025  # the least time between frames
TICK_INTERVAL, BUSY_TICK_INTERVAL, CROWD_TICK_INTERVAL = 0.05, 0.15, 0.25
MOST_TICKS_PER_SECOND, LONGEST_TICK_INTERVAL = 3200, 0.5  # of all a worker's rooms, which leaves time for edits
BUSY_ROOMS = 70  # running in one worker, past which their frames grow rarer

# What a browser can be asked to replay. A phone that cannot asks for key frames instead.
REPLAY_CELLS_PER_SECOND = 1.2e9
REPLAY_GENERATIONS_PER_SECOND = 4000


class Pace:
    def __init__(self, speed: Rate, now: float) -> None:
        self.speed = speed
        self.per_second = MAX_SPEED if speed == "max" else speed
        self.owed = 0.0
        self.counted_at = self.rests_until = now

    @property
    def is_behind(self) -> bool:
        return self.speed != "max" and self.owed >= max(2, self.per_second * BACKLOG_SECONDS / 2)

    @property
    def next_due(self) -> float:
        return max(self.rests_until, self.counted_at + (1 - self.owed) / self.per_second)

    def due(self, now: float) -> int:
        self.owed = min(self.owed + (now - self.counted_at) * self.per_second, self.per_second * BACKLOG_SECONDS)
        self.counted_at = now
        return int(self.owed + 1e-6) if now >= self.rests_until else 0

    def settle(self, generations: int, *, rest_until: float) -> None:
        self.owed -= generations
        self.rests_until = rest_until


class Ticker:
    """Runs one room at its pace."""

    def __init__(self, room_id: int, resources: Resources, stopwatch: Stopwatch) -> None:
        self.room_id, self.resources, self.timed = room_id, resources, stopwatch.run
        self.pace: Pace | None = None

    @property
    def next_due(self) -> float:
        return self.pace.next_due if self.pace else math.inf

    def follow(self, room: RoomMachine) -> None:
        if not room.running:
            self.pace = None
        elif self.pace is None or self.pace.speed != room.speed:
            self.pace = Pace(room.speed, time.monotonic())

    async def tick(self, room: RoomMachine, due_at: float) -> None:
        pace, saturated, started = self.pace, self.resources.saturated, time.monotonic()
        metrics.TICK_LATENESS.observe(started - due_at)
        if not pace or not (due := room.board.stride(pace.due(started))):
            return
        done = self.timed(room.advance, due, INLINE_SECONDS) if room.board.cost(1) <= INLINE_CELLS else 0
        if done < due and room.running:
            done += await self.resources.compute(self.timed, room.advance, due - done, SLICE_SECONDS)
        # n rooms that want all they can get have 1/(n + 1) of a core each.
        (saturated.add if done < due else saturated.discard)(self.room_id)
        pace.settle(done, rest_until=started + (time.monotonic() - started) * (1 + max(1, len(saturated))))
        if room.running and (pace.is_behind or done == due):
            room.notice = TOO_HEAVY if pace.is_behind else None


def can_replay(generations: int, cells: int, seconds: float) -> bool:
    """Whether viewers can keep up with that many generations in a frame that covers that long."""
    per_second = min(REPLAY_GENERATIONS_PER_SECOND, REPLAY_CELLS_PER_SECOND / cells)
    return 0 <= generations <= per_second * min(max(seconds, 0.25), 1.0)


def tick_interval(running_rooms: int, *, is_idle_crowd: bool) -> float:
    """The time between frames that only time has caused. Each costs the worker a turn, and every viewer a send."""
    if is_idle_crowd:
        return CROWD_TICK_INTERVAL
    interval = min(TICK_INTERVAL * max(1, running_rooms / BUSY_ROOMS), BUSY_TICK_INTERVAL)
    return max(interval, min(running_rooms / MOST_TICKS_PER_SECOND, LONGEST_TICK_INTERVAL))
