"""When a running room's generations are due, and how much of the worker they may take."""

from rooms.commands import Rate
from rooms.limits import MAX_SPEED

BACKLOG_SECONDS = 2.0  # a hiccup shorter than this is made up for
SMALLEST_ROUNDED = 64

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

    def due(self, now: float, *, in_powers_of_two: bool) -> int:
        """HashLife remembers results by the size of the jump, so it is quickest when asked for the same few sizes."""
        self.owed = min(self.owed + (now - self.counted_at) * self.per_second, self.per_second * BACKLOG_SECONDS)
        self.counted_at = now
        generations = int(self.owed + 1e-6) if now >= self.rests_until else 0
        if in_powers_of_two and generations >= SMALLEST_ROUNDED:
            return 1 << (generations.bit_length() - 1)
        return generations

    def settle(self, generations: int, *, rest_until: float) -> None:
        self.owed -= generations
        self.rests_until = rest_until


def can_replay(generations: int, cells: int, seconds: float) -> bool:
    """Whether viewers can keep up with that many generations in a frame that covers that long."""
    per_second = min(REPLAY_GENERATIONS_PER_SECOND, REPLAY_CELLS_PER_SECOND / cells)
    return 0 <= generations <= per_second * min(max(seconds, 0.25), 1.0)


def edit_interval(viewers: int) -> float:
    """The least time between frames. Each costs the web processes a send for every viewer."""
    return max(0.025, viewers / 10_000)


def tick_interval(viewers: int, running_rooms: int) -> float:
    """The time between frames that only time has caused. Each costs the worker a publish."""
    return max(0.05, edit_interval(viewers), min(running_rooms / 1400, 0.15))
