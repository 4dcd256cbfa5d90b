"""How a web process reaches a room's referee."""

from typing import Any

from common.errors import Refusal
from rooms.access import Person
from rooms.answers import Answer
from rooms.ask import ask_and_wait
from rooms.commands import Order, Tell
from rooms.messages import ApplyCommands, GetReport


def report(room_id: int) -> dict[str, Any]:
    """The referee's `report`, with every acknowledged command in it."""
    return ask_and_wait(room_id, GetReport(), dict[str, Any])


def tell(room_id: int, person: Person, news: str, **facts: Any) -> Answer:
    """Put a `Tell` before the referee in that person's name, and raise its refusal."""
    order = Order(person.pk, str(person), Tell(news=news, facts=facts))
    [answer] = ask_and_wait(room_id, ApplyCommands([order]), list[Answer])
    if answer["type"] == "refused":
        raise Refusal(**{name: value for name, value in answer.items() if name not in ("type", "id")})
    return answer
