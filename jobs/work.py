"""What work is: a plain function `(source: bytes, progress, **arguments)` whose module needs no Django.

Its arguments are JSON. It returns a dict of JSON or the bytes of a file, or it raises a LifeError.
"""

from collections.abc import Callable
from typing import Any

Outcome = dict[str, Any] | bytes
Progress = Callable[[float], None]
Work = Callable[..., Outcome]


def unwatched(fraction: float) -> None:
    """Progress that nobody follows."""


def is_servers_fault(error: dict[str, Any]) -> bool:
    """Whether an error, as JSON, says nothing about the work, which may succeed if it is tried again."""
    return error["code"] in ("job_lost", "unavailable") or bool(error.get("temporary"))


def name_of(work: Work) -> str:
    """Such as "rooms.export". Rows hold it, so it leaves out the modules, which may be moved."""
    return f"{work.__module__.partition('.')[0]}.{work.__name__}"
