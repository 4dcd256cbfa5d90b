"""A room's state as the messages of docs/protocol.md, encoded once for all viewers."""

import base64
import struct
import zlib
from typing import Any

import msgspec

from engine import Box, Grid
from rooms import limits
from rooms.commands import Order
from rooms.hosting.reports import board_as_json, figures
from rooms.machine.boards import DEFAULT_VIEW, Shape, whole
from rooms.machine.entries import Entry
from rooms.machine.room import Room
from rooms.messages import Key, Position, View, Window

PART_BYTES = 256 * 2**10  # Daphne closes a socket on a message over 1 MiB
MAX_STEP_BYTES = 128 * 2**10
MARGIN = 128


def text(message: dict[str, Any]) -> str:
    return msgspec.json.encode(message).decode()


def state_of(room: Room) -> dict[str, Any]:
    shape = Shape.of(room.board)
    speed = room.speed if room.speed == "max" or room.speed % 1 else int(room.speed)
    return {"running": room.running, "speed": speed, **shape._asdict(), "rule": str(shape.rule), "notice": room.notice}


def _heading(kind: str, room: Room, position: Position) -> dict[str, Any]:
    board = room.board
    return {"type": kind, **position._asdict(), "generation": board.generation, "population": board.population}


def step(room: Room, position: Position, entries: list[Entry], *, state: bool, checksum: bool) -> str | None:
    """The step frame, or None if the entries are better told by a key frame."""
    if any(entry.replaces_board for entry in entries) or sum(e.size for e in entries if e.patch) > 2 * MAX_STEP_BYTES:
        return None
    frame = _heading("step", room, position)
    if patches := [_patch(entry) for entry in entries if entry.patch]:
        frame["patches"] = patches
        if not isinstance(room.board, Grid):
            frame["bounds"] = _bounds(room)
    if state:
        frame["state"] = state_of(room)
    if checksum and isinstance(room.board, Grid):
        frame["checksum"] = zlib.crc32(room.board.bitmap(whole(room.board)))
    encoded = text(frame)
    return encoded if len(encoded) <= MAX_STEP_BYTES else None


def _bounds(room: Room) -> dict[str, int] | None:
    bounds = room.board.bounds()
    return bounds._asdict() if bounds else None


def _patch(entry: Entry) -> dict[str, Any]:
    assert entry.patch
    cells, before, after = entry.patch.cells, entry.patch.before, entry.patch.after
    on, off = cells[after & ~before], cells[before & ~after]
    return {"generation": entry.generation, "by": entry.author, "on": on.ravel().tolist(), "off": off.ravel().tolist()}


def event(order: Order, entry: Entry) -> dict[str, Any]:
    return {
        "by": order.author,
        "name": order.name,
        "action": entry.action,
        "generation": entry.generation,
        "before": entry.before._asdict(),
        "box": getattr(order.command, "box", None),
    }


def key(room: Room, position: Position, view: View) -> Key:
    board = room.board
    is_finite = isinstance(board, Grid)
    if view == "rle":
        return Key(position, board.generation, [_rle_board(room, position)], [], is_finite, cells=0)
    box, shift = Window(whole(board), 0) if isinstance(board, Grid) else view or Window(DEFAULT_VIEW, 0)
    margin = None if is_finite or shift else MARGIN
    if margin:
        box = Box(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin)
    header = {
        **_heading("key", room, position),
        **box._asdict(),
        "shift": shift,
        "margin": margin,
        "bounds": _bounds(room),
        "table": base64.b64encode(board.rule.table).decode(),
        "state": state_of(room),
    }
    payload = zlib.compress(board.picture(box, shift).tobytes() if shift else board.bitmap(box), level=1)
    cells = 0 if shift else box.width * box.height
    return Key(position, board.generation, [], _parts(header, payload), is_finite, cells, margin)


def _parts(header: dict[str, Any], payload: bytes) -> list[bytes]:
    starts = range(0, len(payload), PART_BYTES)
    headers = [msgspec.json.encode({**header, "part": part, "parts": len(starts)}) for part in range(len(starts))]
    return [
        struct.pack("<I", len(encoded)) + encoded + payload[start : start + PART_BYTES]
        for encoded, start in zip(headers, starts, strict=True)
    ]


def _rle_board(room: Room, position: Position) -> str:
    frame = {"type": "board", "frame": position.frame}
    if room.board.population <= limits.MAX_SOCKET_RLE_CELLS:
        board = board_as_json(room, None)
        if board["rle"] and len(board["rle"]) <= limits.MAX_SOCKET_RLE_BYTES:
            return text({**frame, **board})
    detail = "This board is too large for a socket message as RLE. Fetch it over REST, or use key frames."
    return text({**frame, **figures(room), "x": None, "y": None, "rle": None, "detail": detail})
