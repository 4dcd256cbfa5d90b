"""The journal in SQL. Every write is a single statement, so a host that freezes halfway holds no lock."""

from functools import lru_cache
from typing import NamedTuple

import msgspec
from django.db import DatabaseError, connection

from rooms.answers import Answer
from rooms.limits import HISTORY_ENTRIES
from rooms.machine.entries import VERSION, Entry
from rooms.machine.history import History
from rooms.machine.room import Receipts
from rooms.models import JournalEntry, Room, Thumbnail

COLUMNS = ("room_id", "seq", "version", "data", "author", "command_id", "answer")


class Receipt(NamedTuple):
    author: int
    answer: Answer


class Row(NamedTuple):
    entry: Entry
    receipt: Receipt | None = None


class Replaced(DatabaseError):
    """Another host has taken the room over."""


def append(room_id: int, epoch: int, rows: list[Row]) -> None:
    """Write all the rows if the room is still in that epoch, or else none. (`bulk_create` would open a transaction.)"""
    values: list[int | str | bytes | None] = []
    for entry, receipt in rows:
        values += (room_id, entry.seq, VERSION, msgspec.msgpack.encode(entry))
        values += (
            (receipt.author, receipt.answer["id"], msgspec.json.encode(receipt.answer)) if receipt else (None, "", None)
        )
    with connection.cursor() as cursor:
        cursor.execute(_insert(len(rows)), [*values, room_id, epoch])
        if cursor.rowcount != len(rows):
            raise Replaced(f"Epoch {epoch} is over.")


@lru_cache(maxsize=64)
def _insert(count: int) -> str:
    # PostgreSQL takes a column of nothing but nulls for text, unless it is told.
    types = (JournalEntry._meta.get_field(column).cast_db_type(connection) for column in COLUMNS)  # type: ignore[union-attr]
    casts = ", ".join(f"CAST(column{number} AS {kind})" for number, kind in enumerate(types, 1))
    placeholders = ", ".join([f"({', '.join(['%s'] * len(COLUMNS))})"] * count)
    return (
        f"INSERT INTO {JournalEntry._meta.db_table} ({', '.join(COLUMNS)}) "
        f"SELECT {casts} FROM (VALUES {placeholders}) AS batch "
        f"WHERE EXISTS (SELECT 1 FROM {Room._meta.db_table} WHERE id = %s AND epoch = %s)"
    )


def load(room_id: int) -> tuple[History, Receipts]:
    entries, receipts = [], {}
    rows = JournalEntry.objects.filter(room=room_id).order_by("seq")
    for version, data, author, command_id, answer in rows.values_list(*COLUMNS[2:]):
        if version > VERSION:
            raise ValueError(f"Room {room_id} was written by a later release of Lifeserver.")
        if data is not None:
            entries.append(msgspec.msgpack.decode(data, type=Entry))
        if answer is not None:
            receipts[author, command_id] = msgspec.json.decode(answer)
    return History(entries), receipts


def forget(room_id: int, first_kept: int, last: int) -> None:
    """Drop what history has let go of. Receipts stay longer, since a few big boards can push out many entries."""
    table = JournalEntry._meta.db_table
    with connection.cursor() as cursor:  # `QuerySet.delete` would open a transaction
        oldest = min(first_kept, last - HISTORY_ENTRIES)
        cursor.execute(f"DELETE FROM {table} WHERE room_id = %s AND seq < %s", [room_id, oldest])
    JournalEntry.objects.filter(room=room_id, seq__lt=first_kept, data__isnull=False).update(data=None)


def save_thumbnail(room_id: int, epoch: int, png: bytes) -> None:
    Thumbnail.objects.filter(room=room_id, room__epoch=epoch).update(png=png)
