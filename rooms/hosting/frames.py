"""A room's state as the frames of docs/protocol.md, encoded once for all viewers."""

import base64
import struct
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec

from engine import Box, Universe, write_pattern
from engine.errors import PatternTooLarge
from engine.planes import plane_names
from rooms import limits
from rooms.hosting import colour_frames
from rooms.hosting.reports import figures
from rooms.machine.boards import default_view
from rooms.machine.entries import Entry
from rooms.machine.room import RoomMachine
from rooms.messages import FrameSpec, KeyFrame, Position, Window

PART_BYTES = 256 * 2**10  # Daphne closes a socket on a message over 1 MiB
MAX_STEP_BYTES = 128 * 2**10
MAX_DEFINITION_BYTES = 512 * 2**10
WIDEST_MARGIN = 512  # cells
COLOURS_WEIGHT = 4  # times the cost of the base rule
FEWEST_REPLAYED = 8  # generations; a window that is spoilt sooner is not worth its margin


def text(message: dict[str, Any]) -> str:
    return msgspec.json.encode(message).decode()


def state_of(room: RoomMachine) -> dict[str, Any]:
    space, speed = room.board.space, room.speed if room.speed == "max" or room.speed % 1 else int(room.speed)
    rule = room.board.rule
    shape = {"rule": str(rule.uncoloured), "topology": space.topology, "width": space.width, "height": space.height}
    play = {"play": {"kind": room.referee.kind, **room.referee.shown()}} if room.referee.kind else {}
    return {
        "running": room.running,
        "speed": speed,
        **shape,
        "notice": room.notice,
        **play,
        **colour_frames.in_state(room),
    }


def _heading(kind: str, board: Universe, position: Position) -> dict[str, Any]:
    return {"type": kind, **position._asdict(), "generation": board.generation, "population": board.population}


def _bounds(board: Universe) -> dict[str, int] | None:
    bounds = board.bounds()
    return bounds._asdict() if bounds else None


def step_frame(
    room: RoomMachine, position: Position, entries: list[Entry], *, state: bool, checksum: bool
) -> str | None:
    """None if the entries are better told by a key frame."""
    edits, board = [entry for entry in entries if entry.changes_board], room.board
    if not all(entry.cells for entry in edits) or sum(entry.size for entry in edits) > 2 * MAX_STEP_BYTES:
        return None
    if colour_frames.need_key_frame(room, entries):
        return None
    frame, extent = _heading("step", board, position), board.space.extent
    if edits:
        frame["patches"] = [_patch(room, entry) for entry in edits]
        if not extent:
            frame["bounds"] = _bounds(board)
    if state:
        frame["state"] = state_of(room)
    if checksum and extent:
        frame["checksum"] = zlib.crc32(board.uncoloured().bit_planes(extent))
    encoded = text(frame)
    return encoded if len(encoded) <= MAX_STEP_BYTES else None


def _patch(room: RoomMachine, entry: Entry) -> dict[str, Any]:
    assert entry.cells
    changed = entry.cells.before != entry.cells.after
    cells, states = entry.cells.cells[changed], entry.cells.after[changed]
    patch = {"on": cells[states > 0].ravel().tolist(), "off": cells[states == 0].ravel().tolist()}
    drawn = states[states > 0].tolist()
    patch |= (
        {"states": drawn}
        if room.board.rule.uncoloured.states > 2
        else colour_frames.in_patch(room, entry.author, drawn)
    )
    return {"generation": entry.generation, "by": entry.author, **patch}


def key_frame(room: RoomMachine, position: Position, spec: FrameSpec) -> Callable[[], KeyFrame]:
    """Take what the frame shows from the board, and give the function that encodes it."""
    board, needs = (
        room.board if spec.is_equipped else room.board.uncoloured(),
        _needs(room.board, room.board.definition()),
    )
    definition = colour_frames.definition_of(board, len(room.owners.people))
    frame = KeyFrame(position, board.generation, is_finite=bool(board.space.extent), needs=needs)
    if spec.as_rle:
        copy = board.copy() if board.population <= limits.MAX_SOCKET_RLE_CELLS else None
        heading = {"type": "board", "frame": position.frame, **figures(room)}
        return lambda: msgspec.structs.replace(frame, texts=[text({**heading, **_as_rle(copy)})])

    table = definition.get("table") or base64.b64encode(board.rule.table).decode()
    has_planes = spec.is_equipped or not _needs(board, definition)
    view, shift, margin = spec.window if spec.window and not frame.is_finite else Window(default_view(board.space), 0)
    is_replayable = has_planes and not shift and len(text(definition)) <= MAX_DEFINITION_BYTES
    margin = min(margin * board.rule.range, WIDEST_MARGIN)
    if not is_replayable or (not frame.is_finite and margin < FEWEST_REPLAYED * board.rule.range):
        is_replayable, margin = False, 0
        definition = {name: definition[name] for name in ("states", "range", "neighbourhood", "names", "colours")}
    box = view if frame.is_finite or shift else _window(board, view, margin)
    planes = plane_names(definition["states"] if has_planes and not shift else 2)
    header = {
        **_heading("key", board, position),
        **box._asdict(),
        "shift": shift,
        "margin": None if frame.is_finite or shift else margin,
        "bounds": _bounds(board),
        "table": table,
        "definition": definition,
        "space": board.space.as_json(),
        "planes": planes,
        "state": state_of(room),
    }
    if shift:
        payload = board.picture(box, shift).tobytes()
    else:
        plane_bytes = 4 * -(-box.width // 32) * box.height
        payload = (board.bit_planes if has_planes else board.bitmap)(box)[: len(planes) * plane_bytes]
    cost = box.area * replay_weight(board) if is_replayable else 0
    lifetime = margin // board.rule.range if is_replayable and not frame.is_finite else None
    return lambda: msgspec.structs.replace(frame, parts=_parts(header, payload), cost=cost, lifetime=lifetime)


def replay_weight(board: Universe) -> int:
    """How many times longer than a two-state cell each of this board's takes a browser to step."""
    rule = board.rule
    weight = {"table": 1, "generations": 2}.get(rule.uncoloured.program.kernel, 12)
    return weight * (COLOURS_WEIGHT if rule.has_colours else 1)


def _needs(board: Universe, definition: dict[str, Any]) -> frozenset[str]:
    """What a client must have said that it replays, to be sent this board's states and steps."""
    space = board.space
    is_plain = not space.has_edges or space.wraps or (space.extent and space.topology == "bounded")
    grid = [] if is_plain else ["seams" if space.extent else "strips"]
    return frozenset([definition["kernel"], definition.get("base", definition)["kernel"], *grid]) - {"table"}


def _window(board: Universe, view: Box, margin: int) -> Box:
    """The view and its margin. Across a strip it takes in the whole side, which needs no margin."""
    box, space = view.grown(margin), board.space
    x, width = (0, space.width) if space.width else (box.x, box.width)
    y, height = (0, space.height) if space.height else (box.y, box.height)
    return Box(x, y, width, height)


def _parts(header: dict[str, Any], payload: bytes) -> list[bytes]:
    payload = zlib.compress(payload, level=1)
    starts = range(0, len(payload), PART_BYTES)
    headers = [msgspec.json.encode({**header, "part": part, "parts": len(starts)}) for part in range(len(starts))]
    return [
        struct.pack("<I", len(encoded)) + encoded + payload[start : start + PART_BYTES]
        for encoded, start in zip(headers, starts, strict=True)
    ]


def _as_rle(board: Universe | None) -> dict[str, Any]:
    if board:
        pattern = board.extract()
        with suppress(PatternTooLarge):
            rle = write_pattern(replace(pattern, x=0, y=0, generation=0))
            if len(rle) <= limits.MAX_SOCKET_RLE_BYTES:
                return {"x": pattern.x, "y": pattern.y, "rle": rle}
    detail = "This board is too large for a socket message as RLE. Fetch it over REST, or use key frames."
    return {"x": None, "y": None, "rle": None, "detail": detail}
