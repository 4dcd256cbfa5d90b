"""Reading and writing patterns for rooms, which a job does unless it is light. Nothing here knows Django."""

from dataclasses import replace
from typing import Any

import msgspec

from engine import Box, Pattern, Rule, read_pattern, write_pattern
from engine.analysis.copies import find_copies
from engine.bodies import Tree
from engine.errors import PatternTooLarge
from engine.formats import read_with
from engine.formats.options import Options
from engine.space import rule_and_space
from engine.storage import pack_pattern, unpack_pattern
from jobs.memory import within_memory
from jobs.work import Progress
from rooms import limits
from rooms.hosting import reports
from rooms.machine.boards import opening_board


def packed_stamp(pattern: Pattern) -> bytes:
    """The pattern in a form that a host can place within a command's time."""
    body = pattern.body.tree() if pattern.population > limits.MAX_PAINT_CELLS else pattern.body
    if isinstance(body, Tree) and body.nodes.size > limits.MAX_EDIT_NODES:
        raise PatternTooLarge(f"A stamp may have up to {limits.MAX_EDIT_NODES:,} quadtree nodes. Use a part of it.")
    return limits.transferable(pack_pattern(replace(pattern, body=body, comments=())))


def options_for(room_rule: str | None) -> dict[str, Any]:
    """How to read a stamp for a room of more than two states."""
    rule = Rule.parse(room_rule) if room_rule else None
    return {"board_rule": rule, "all_states": bool(rule and rule.unmarked(2) != 2)}


def read_stamp(source: bytes, progress: Progress, room_rule: str | None) -> bytes:
    with within_memory(limits.COMMAND_BYTES):
        return packed_stamp(read_with(source, Options(**options_for(room_rule))))


def check_rule(source: bytes, progress: Progress) -> dict[str, Any]:
    """Compile a table, so that one that cannot be is refused before any host tries."""
    return {"kernel": rule_and_space(source.decode())[0].program.kernel}


def open_board(source: bytes, progress: Progress, all_states: bool, **shape: Any) -> bytes:
    """A BoardCopy for a new room, as JSON."""
    pattern = read_pattern(source, all_states=all_states) if source else None
    return msgspec.json.encode(reports.board_copy(opening_board(pattern, **shape)))


def find(source: bytes, progress: Progress) -> dict[str, Any]:
    """The source holds a file, a packed board and its torus. The file is read as a stamp is, under the board's rule."""
    file, packed, torus = msgspec.msgpack.decode(source, type=tuple[bytes, bytes, Box | None])
    board = unpack_pattern(packed)
    part = read_with(file, Options(**options_for(board.rule.text if board.rule.states > 2 else None)))
    found = find_copies(replace(part, rule=board.rule, generation=board.generation), board, torus)
    boxes = (Box(*box).moved(board.x, board.y) for box in found[: limits.MAX_COPIES].tolist())
    return {"count": len(found), "matches": [box._asdict() for box in boxes]}


def write_file(source: bytes, progress: Progress, format: str, at_origin: bool = False) -> bytes:
    pattern = unpack_pattern(source)
    if at_origin:
        pattern = replace(pattern, x=0, y=0, generation=0)
    return limits.transferable(write_pattern(pattern, format).encode())
