"""Saying no, in the same words over REST, over a socket and from a job. Nothing here knows Django."""

from typing import Any

from engine.errors import LifeError

STATUSES = {
    **dict.fromkeys(("forbidden", "removed", "locked", "account_needed"), 403),
    **dict.fromkeys(("too_many_patterns", "too_many_collections"), 403),
    **dict.fromkeys(("not_found", "invalid_cursor"), 404),
    **dict.fromkeys(("board_changed", "generations_ran", "nothing_to_undo", "nothing_to_redo"), 409),
    **dict.fromkeys(("would_lose_work", "would_lose_cells", "over_budget"), 409),
    **dict.fromkeys(("too_many_rooms", "too_many_snapshots", "too_many_challenges", "too_many_pupils"), 409),
    **dict.fromkeys(("not_your_turn", "seat_taken", "match_not_over"), 409),
    "too_large": 413,
    **dict.fromkeys(("throttled", "too_many_jobs"), 429),
    **dict.fromkeys(("unavailable", "busy", "job_lost"), 503),
}


class Refusal(LifeError):
    """A LifeError with any code. Catch LifeError, so as to get the engine's own too.

    `facts` join the answer, and a `retry_after` among them also sets the Retry-After header.
    """

    def __init__(self, code: str, detail: str, **facts: Any) -> None:
        super().__init__(detail, code=code, **facts)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.code, self.detail), self.__dict__


def status_of(code: str) -> int:
    return STATUSES.get(code, 400)


def body_of(error: LifeError) -> dict[str, Any]:
    """The error as JSON, from which `Refusal(**body)` makes it again."""
    return {"code": error.code, "detail": error.detail, **error.facts}
