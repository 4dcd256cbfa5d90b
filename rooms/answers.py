"""What a command is answered with."""

from typing import Any

from common.errors import body_of
from engine import LifeError

Answer = dict[str, Any]
"""An `ack` or a `refused`, ready for JSON."""


def refused(error: LifeError, command_id: str | None) -> Answer:
    return {"type": "refused", "id": command_id, **body_of(error)}
