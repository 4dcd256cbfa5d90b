"""Boards into and out of rooms: new rooms, forks, snapshots and downloads. A web process does only what is light."""

from typing import Any

import msgspec
from django.db import transaction

from common.errors import Refusal
from engine import LifeError
from engine.formats import LIGHT_BYTES, LIGHT_CELLS, read_if_light
from engine.limits import MAX_CELLS
from engine.rule import LIFE
from engine.space import rule_and_space
from jobs import queue
from jobs.work import unwatched
from rooms import limits, work
from rooms.access import Access, Person
from rooms.ask import ask_and_wait
from rooms.hosting import journal, reports
from rooms.machine.boards import opening_board
from rooms.machine.entries import DEFAULT_SPEED
from rooms.machine.referee import Referee
from rooms.machine.room import first_entry
from rooms.messages import BoardCopy, GetBoard, GetPattern, PatternCopy
from rooms.models import Room, Snapshot, Thumbnail


def new_board(source: bytes | None, all_states: bool = False, *, asker: str, **shape: Any) -> BoardCopy:
    """For a new room: empty, or with the pattern of that file."""
    pattern = source and read_if_light(source, all_states=all_states)
    rule = rule_and_space(shape.get("rule") or (pattern.rule if pattern else LIFE))[0]
    # Placing cells of more than two states may take kernels that have yet to be compiled.
    if not rule.needs_compiling and (not source or (pattern and rule.states == 2)):
        return reports.board_copy(opening_board(pattern or None, **shape))
    copy = queue.run(work.open_board, source or b"", {"all_states": all_states, **shape}, asker=asker)
    return msgspec.json.decode(copy, type=BoardCopy)


def copy_board(room: Room) -> BoardCopy:
    return ask_and_wait(room.pk, GetBoard(), BoardCopy)


def create_room(
    owner: Person,
    copy: BoardCopy,
    *,
    name: str = "",
    referee: Referee | None = None,
    speed: float = DEFAULT_SPEED,
    **settings: Any,
) -> Room:
    if Room.objects.filter(owner=owner.pk).count() >= limits.MAX_ROOMS_PER_PERSON:
        raise Refusal("too_many_rooms", f"You have {limits.MAX_ROOMS_PER_PERSON} rooms already. Delete one first.")
    name, summary = (name or f"{owner}'s room")[: limits.MAX_NAME_LENGTH], msgspec.to_builtins(copy.summary)
    summary["play"] = referee.kind if referee else ""
    with transaction.atomic():
        room = Room.objects.create(owner_id=owner.pk, name=name, summary=summary, **settings)
        first = first_entry(copy.board, copy.summary.generation, referee, copy.people)
        journal.append(room.pk, room.epoch, [journal.Row(msgspec.structs.replace(first, speed=speed))])
        Thumbnail.objects.create(room=room, png=copy.thumbnail)
    return room


def take_snapshot(access: Access, name: str) -> Snapshot:
    if access.room.snapshots.count() >= limits.MAX_SNAPSHOTS:
        raise Refusal("too_many_snapshots", f"A room keeps up to {limits.MAX_SNAPSHOTS} snapshots. Delete one first.")
    copy = copy_board(access.room)
    figures = {"generation": copy.summary.generation, "population": copy.summary.population}
    return access.room.snapshots.create(name=name, author_id=access.person.pk, board=copy.board, **figures)


def board_as_file(room: Room, question: GetPattern, format: str, *, asker: str) -> bytes:
    return _written(ask_and_wait(room.pk, question, PatternCopy), asker, format=format)


def board_as_json(room: Room, question: GetPattern, *, asker: str) -> dict[str, Any]:
    copy, rle = ask_and_wait(room.pk, question, PatternCopy), None
    try:
        if copy.population <= MAX_CELLS:
            rle = _written(copy, asker, format="rle", at_origin=True).decode()
    except LifeError as error:
        if error.code != "pattern_too_large":
            raise
    return {**copy.figures, "x": copy.box.x, "y": copy.box.y, "rle": rle}


def _written(copy: PatternCopy, asker: str, **arguments: Any) -> bytes:
    if copy.packed is None:
        raise limits.too_large_to_transfer()
    cells = copy.box.area if arguments["format"] == "cells" else copy.population  # plaintext spells out the dead too
    if cells <= LIGHT_CELLS and len(copy.packed) <= LIGHT_BYTES:
        return work.write_file(copy.packed, unwatched, **arguments)
    file: bytes = queue.run(work.write_file, copy.packed, arguments, asker=asker)
    return file
