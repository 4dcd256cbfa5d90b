"""From a command to an order for the room: checked against the sender's powers, and with its pattern read."""

import time
from contextlib import suppress
from typing import Any

import msgspec

from common.errors import Refusal
from engine import LifeError, Pattern, Rule
from engine.errors import UnreadablePattern, UnsupportedRule
from engine.formats import read_if_light
from engine.space import rule_and_space
from jobs import queue
from patterns.models import SavedPattern
from rooms import limits, work
from rooms.access import Access
from rooms.ask import ask_and_wait
from rooms.commands import Command, Configure, Order, Power, Restore, Stamp
from rooms.machine.deadline import too_slow
from rooms.messages import GetRule
from rooms.models import JournalEntry, Snapshot


def may_block(command: Command) -> bool:
    """Whether `order_for` may query the database or wait for a job."""
    return isinstance(command, Restore | Stamp | Configure)


def order_for(access: Access, command: Command) -> Order:
    access.require(command.power)
    started, attachment = time.monotonic(), b""
    if isinstance(command, Restore):
        snapshot = Snapshot.objects.filter(room=access.room, pk=command.snapshot).first()
        if snapshot is None:
            raise Refusal("not_found", "This room has no such snapshot.")
        attachment = bytes(snapshot.board)
    elif isinstance(command, Configure) and command.rule and rule_and_space(command.rule)[0].needs_compiling:
        queue.run(work.check_rule, command.rule.encode(), asker=_asker(access))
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
    """In a room of more than two states, a stamp may leave its rule out, or name the room's own table."""
    saved = saved_pattern(command.pattern, access.person) if command.pattern else None
    source = limits.transferable(saved.source if saved else (command.rle or "").encode())
    with suppress(UnreadablePattern, UnsupportedRule):
        if (pattern := _read_if_small(source)) and not pattern.notices:  # no rule would read it otherwise
            return work.packed_stamp(pattern)
    text = ask_and_wait(access.room.pk, GetRule(), dict[str, str])["text"]
    is_saved_as_life = saved and not saved.all_states  # any marks in its file were dropped then
    room_rule = text if Rule.parse(text).states > 2 and not is_saved_as_life else None
    if pattern := _read_if_small(source, **work.options_for(room_rule)):
        return work.packed_stamp(pattern)
    if JournalEntry.objects.filter(room=access.room, author=access.person.pk, command_id=command.id).exists():
        return b""  # a repeat gets the stored answer, which a slower reading must not turn into a refusal
    try:
        arguments, seconds = {"room_rule": room_rule}, limits.COMMAND_SECONDS
        packed: bytes = queue.run(work.read_stamp, source, arguments, asker=_asker(access), seconds=seconds)
    except LifeError as error:
        raise too_slow() if error.code == "out_of_time" else error from None
    return packed


def _read_if_small(source: bytes, **options: Any) -> Pattern | None:
    pattern = read_if_light(source, **options)
    return pattern if pattern and pattern.population <= limits.MAX_PAINT_CELLS else None


def _asker(access: Access) -> str:
    return f"person:{access.person.pk}"
