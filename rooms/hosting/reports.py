"""What a host tells the web processes about its room."""

from collections.abc import Iterable
from typing import Any

from engine import Universe
from engine.pictures import thumbnail
from engine.storage import pack_pattern
from rooms import limits
from rooms.machine.boards import whole_pattern
from rooms.machine.drawing import region
from rooms.machine.owners import scores
from rooms.machine.room import RoomMachine
from rooms.messages import BoardCopy, GetPattern, PatternCopy, Summary


def summary(board: Universe, *, seq: int = 1, running: bool = False, viewers: int = 0, play: str = "") -> Summary:
    population, space = min(board.population, limits.MAX_GENERATION), board.space
    shape = str(board.rule.uncoloured), space.topology, space.width, space.height
    return Summary(seq, board.generation, population, running, *shape, viewers, play, board.rule.has_colours)


def figures(room: RoomMachine) -> dict[str, Any]:
    board = room.board
    return {
        "generation": board.generation,
        "population": board.population,
        "running": room.running,
        "version": room.version,
    }


def pattern_copy(board: Universe, question: GetPattern, room_figures: dict[str, Any], people: list[int]) -> PatternCopy:
    if question.all_states:
        room_figures = {**room_figures, "scores": scores(people, board)}
    else:
        board = board.uncoloured()
    if question.box:
        pattern = region(board, question.box, wrap=question.wrap)
    else:
        pattern = whole_pattern(board) if question.names_grid else board.extract()
    packed = pack_pattern(pattern)
    sent, torus = packed if len(packed) <= limits.MAX_TRANSFER_BYTES else None, board.space.wraps and board.space.extent
    return PatternCopy(sent, pattern.box, pattern.population, room_figures, torus or None)


def board_copy(board: Universe, people: Iterable[int] = ()) -> BoardCopy:
    return BoardCopy(limits.transferable(board.to_bytes()), summary(board), thumbnail(board), list(people))
