"""The frames that a viewer has not confirmed, which tell a tab that is hidden or too slow from one that keeps up."""

from dataclasses import dataclass

BACKLOG_BYTES = 512 * 2**10
BACKLOG_SECONDS = 8.0
RUNS = 8  # into which a full backlog is cut, by time or by size


@dataclass(slots=True)
class Run:
    """A key frame, or step frames that were sent at about the same time."""

    first: int
    last: int
    size: int
    sent_at: float
    is_key: bool = False


class Backlog:
    __slots__ = ("bytes", "is_shut", "keys", "patience", "runs")

    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.bytes = self.keys = 0
        self.patience = BACKLOG_SECONDS
        self.is_shut = False

    def allow(self, seconds: float, now: float) -> None:
        """From now on a frame may go unconfirmed for that long."""
        self.patience = seconds
        for run in self.runs:
            run.sent_at = now

    def add_key(self, frame: int, now: float) -> None:
        self.runs.append(Run(frame, frame, 0, now, is_key=True))
        self.keys += 1

    def add_steps(self, first: int, last: int, size: int, now: float) -> None:
        self.bytes += size
        run = self.runs[-1] if self.runs else None
        if run and not run.is_key and now - run.sent_at < self.patience / RUNS and run.size < BACKLOG_BYTES / RUNS:
            run.last, run.size = last, run.size + size
        else:
            self.runs.append(Run(first, last, size, now))

    def confirm(self, frame: int) -> None:
        """Numbers repeat after a key frame. The latest is taken to be meant, since a client may name it only once."""
        runs = self.runs
        done = next((at for at in reversed(range(len(runs))) if runs[at].first <= frame <= runs[at].last), None)
        if done is None:
            return
        runs[done].first = frame + 1
        if frame == runs[done].last:
            done += 1
        for run in runs[:done]:
            self.bytes -= run.size
            self.keys -= run.is_key
        del runs[:done]
        self.is_shut = self.is_shut and bool(runs)

    def is_open(self, now: float) -> bool:
        """Once it has overflowed, it stays shut until everything is confirmed."""
        if self.runs and (self.bytes > BACKLOG_BYTES or now - self.runs[0].sent_at > self.patience):
            self.is_shut = True
        return not self.is_shut
