"""Letting sockets into a room. Those who arrive together share their queries, and one copy of the chat."""

import asyncio

from common.errors import Refusal
from rooms import bus
from rooms.access import Access, Person
from rooms.sockets import queries
from rooms.sockets.wire import frame

BATCH = 100  # so that a crowd coming in holds up no frame for long

Admission = asyncio.Future[tuple[Access, bytes]]

_queues: dict[str, list[tuple[Person, Admission]]] = {}


async def enter(slug: str, person: Person) -> tuple[Access, bytes]:
    """What the person may do there, and the recent chat. Raises a Refusal if they may not come in."""
    if slug not in _queues:
        _queues[slug] = []
        bus.spawn(_admit_all(slug))
    admission = Admission()
    _queues[slug].append((person, admission))
    return await asyncio.shield(admission)


async def _admit_all(slug: str) -> None:
    while batch := _queues[slug][:BATCH]:
        del _queues[slug][:BATCH]
        try:
            verdicts, messages = await queries.database.run(queries.admit, slug, [person for person, _ in batch])
        except Exception as error:
            for _, admission in batch:
                admission.set_exception(error)
            continue
        chat = frame({"type": "chat", "messages": messages})
        for (_, admission), verdict in zip(batch, verdicts, strict=True):
            if isinstance(verdict, Refusal):
                admission.set_exception(verdict)
            else:
                admission.set_result((verdict, chat))
    del _queues[slug]
