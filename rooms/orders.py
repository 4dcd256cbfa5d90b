"""From a command to an order for the room: checked against the sender's powers, and with its pattern read."""

import time
from typing import Any

import msgspec

from common.errors import Refusal
from engine import LifeError
from engine.formats import read_if_light
from jobs import queue
from patterns.models import SavedPattern
from rooms import limits, work
from rooms.access import Access
from rooms.commands import Command, Order, Power, Restore, Stamp
from rooms.machine.deadline import too_slow
from rooms.models import JournalEntry, Snapshot


def may_block(command: Command) -> bool:
    """Whether `order_for` may query the database or wait for a job."""
    return isinstance(command, Restore | Stamp)


def order_for(access: Access, command: Command) -> Order:
    access.require(command.power)
    started, attachment = time.monotonic(), b""
    if isinstance(command, Restore):
        snapshot = Snapshot.objects.filter(room=access.room, pk=command.snapshot).first()
        if snapshot is None:
            raise Refusal("not_found", "This room has no such snapshot.")
        attachment = bytes(snapshot.board)
    elif isinstance(command, Stamp):
        attachment = _read_stamp(access, command)
        command = msgspec.structs.replace(command, rle="", pattern=None)
    spent = min(time.monotonic() - started, limits.COMMAND_SECONDS / 2)  # any more was a wait for a job's turn
    lacks = frozenset(Power) - access.powers
    return Order(access.person.pk, str(access.person), command, attachment, lacks, spent)


def saved_pattern(slug: str, person: Any) -> SavedPattern:
    found = SavedPattern.objects.visible_to(person).filter(slug=slug).first()
    if found is None:
        raise Refusal("not_found", "There is no such pattern.")
    return found


def _read_stamp(access: Access, command: Stamp) -> bytes:
    source = saved_pattern(command.pattern, access.person).source if command.pattern else (command.rle or "").encode()
    pattern = read_if_light(limits.transferable(source))
    if pattern and pattern.population <= limits.MAX_PATCH_CELLS:
        return work.packed_stamp(pattern)
    if JournalEntry.objects.filter(room=access.room, author=access.person.pk, command_id=command.id).exists():
        return b""  # a repeat gets the stored answer, which a slower reading must not turn into a refusal
    try:
        packed: bytes = queue.run(
            work.read_stamp, source, asker=f"person:{access.person.pk}", seconds=limits.COMMAND_SECONDS
        )
    except LifeError as error:
        raise too_slow() if error.code == "out_of_time" else error from None
    return packed
