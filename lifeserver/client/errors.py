"""What the client raises, and how long it tries before it does."""

import asyncio
import random
import time
from typing import Any

FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.1, 2.0


class ApiError(Exception):
    """A refusal. `code` is for programs, `detail` is a sentence for people, and `facts` has the rest of the answer."""

    def __init__(self, code: str, detail: str, facts: dict[str, Any] | None = None) -> None:
        super().__init__(code, detail, facts)
        self.code, self.detail, self.facts = code, detail, facts or {}

    @classmethod
    def from_answer(cls, answer: dict[str, Any]) -> "ApiError":
        facts = {name: value for name, value in answer.items() if name not in ("code", "detail", "type")}
        return cls(answer["code"], answer["detail"], facts)

    def __str__(self) -> str:
        return self.detail


class Retries:
    """The pauses between tries at one thing."""

    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self.pause = FIRST_PAUSE_SECONDS

    async def wait(self, error: ApiError) -> None:
        """Wait for as long as the server asked, or else a little longer each time. Raises the error once time is up."""
        pause = error.facts.get("retry_after") or self.pause * random.uniform(0.5, 1)
        if time.monotonic() + pause > self.deadline:
            raise error from None
        self.pause = min(2 * self.pause, LONGEST_PAUSE_SECONDS)
        await asyncio.sleep(pause)
