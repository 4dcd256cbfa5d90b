"""What a job does for a challenge. Nothing here knows Django."""

import time
from typing import Any

import msgspec

from engine import Rule
from engine.analysis.identity import load_kernels
from engine.errors import UnsupportedRule
from engine.geometry import as_cells
from engine.rule import LIFE
from jobs.work import Progress
from play.challenges import limits
from play.challenges.goals import Verdict
from play.challenges.terms import Terms
from rooms.hosting import reports

LIGHT_CELLS, LIGHT_SECONDS = 100, 0.03


def vet_rule(source: bytes, progress: Progress) -> dict[str, Any]:
    """Refuse a rule under which no goal could be judged."""
    rule = Rule.parse(source.decode())
    if rule.has_b0:
        raise UnsupportedRule(f"A challenge is judged on the infinite plane, which the rule {rule} would fill at once.")
    return {}


def open_attempt(source: bytes, progress: Progress) -> bytes:
    """A BoardCopy of the start, as JSON."""
    return msgspec.json.encode(reports.board_copy(msgspec.json.decode(source, type=Terms).starting_board()))


def check_drawing(source: bytes, progress: Progress, cells: list[list[int]]) -> dict[str, Any]:
    return judge(msgspec.json.decode(source, type=Terms), cells)._asdict()


def judge(terms: Terms, cells: list[list[int]], seconds: float = limits.CHECK_SECONDS) -> Verdict:
    """Each cell is x, y and, unless it is 1, its state."""
    states = {(x, y): state[0] if state else 1 for x, y, *state in cells}
    board = terms.starting_board()
    board.set_states(as_cells(list(states)), list(states.values()))
    if objection := terms.objection(board):
        return Verdict(False, objection)
    if not board.population:
        return Verdict(False, "The board is empty. Draw some cells first.")
    return terms.goal.judge(board, seconds)


def judge_if_light(terms: Terms, cells: list[list[int]]) -> Verdict | None:
    """The verdict, if it takes only milliseconds. One that has used up its time may say less than a job would."""
    is_small = terms.pattern.rule == LIFE and terms.pattern.population + len(cells) <= LIGHT_CELLS
    if not is_small or not load_kernels.cache_info().currsize:
        return None
    started = time.monotonic()
    verdict = judge(terms, cells, LIGHT_SECONDS)
    return verdict if time.monotonic() - started < LIGHT_SECONDS else None
