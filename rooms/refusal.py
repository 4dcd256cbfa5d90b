"""Saying no, in the same words over REST and over the socket."""

from typing import Any, AnyStr

from engine.errors import DoesNotFit, LifeError
from rooms.limits import MAX_TRANSFER_BYTES

Answer = dict[str, Any]
"""An `ack` or a `refused`, ready for JSON."""


class Refusal(Exception):
    def __init__(self, code: str, detail: str, **facts: Any) -> None:
        super().__init__(detail)
        self.code, self.detail, self.facts = code, detail, facts

    @classmethod
    def from_engine(cls, error: LifeError) -> "Refusal":
        if isinstance(error, DoesNotFit):
            return cls(error.code, error.detail, width=error.width, height=error.height)
        place = {} if error.line is None else {"line": error.line, "column": error.column}
        return cls(error.code, error.detail, **place)

    def answer(self, command_id: str | None) -> Answer:
        return {"type": "refused", "id": command_id, "code": self.code, "detail": self.detail, **self.facts}


def transferable(data: AnyStr) -> AnyStr:
    """The data, unless it is too large to pass between a web process and a worker."""
    if len(data) > MAX_TRANSFER_BYTES:
        raise Refusal(
            "pattern_too_large",
            f"That is more than the {MAX_TRANSFER_BYTES >> 20} MiB that a room can take or give at once. "
            "Use a part of it, or macrocell (.mc).",
        )
    return data
