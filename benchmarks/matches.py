"""How often each level of the computer wins a match, on the engine's board, and how long it thinks.

A draw is not a win. The sides take turns at moving first.
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from play.matches import rules
from play.matches.opponent import EFFORTS, Level, best_move
from play.matches.rules import Cell, Move
from tests.support.clients import Person
from tests.support.deployment import Deployment

Player = Callable[[list[Cell], list[Cell], np.random.Generator], Move]

thinking: dict[str, list[float]] = {level: [] for level in EFFORTS}


def computer(level: Level) -> Player:
    def choose(own: list[Cell], others: list[Cell], rng: np.random.Generator) -> Move:
        start = time.process_time()
        move = best_move(own, others, EFFORTS[level], rng)
        thinking[level].append(time.process_time() - start)
        return move

    return choose


def random_mover(kinds: str) -> Player:
    """It draws one of those kinds of move, and then any move of that kind."""

    def choose(own: list[Cell], others: list[Cell], rng: np.random.Generator) -> Move:
        def some(cells: list[Cell], count: int) -> tuple[Cell, ...]:
            return tuple(cells[index] for index in rng.choice(len(cells), count, replace=False))

        kind = rng.choice(kinds.split())
        if kind == "birth" and len(own) > 1:
            empty = sorted({(x, y) for x in range(rules.WIDTH) for y in range(rules.HEIGHT)} - {*own, *others})
            return Move(birth=some(empty, 1)[0], sacrifice=some(own, 2))
        return Move() if kind == "pass" else Move(kill=some(others if kind == "attack" else own + others, 1)[0])

    return choose


PLAYERS = {
    "hard": computer("hard"),
    "easy": computer("easy"),
    "random": random_mover("kill birth pass"),
    "random attacker": random_mover("attack"),  # it never harms itself on purpose
}
PAIRINGS = [(level, other) for level in ("hard", "easy") for other in PLAYERS if other not in ("hard", level)]


def winner(seats: tuple[str, str], seed: int) -> str | None:
    board, rng = rules.board_of(rules.opening(str(seed))), np.random.default_rng(seed)
    for seat in (0, 1) * rules.ROUNDS:
        cells = rules.cells_on(board)
        move = PLAYERS[seats[seat]](cells[seat], cells[1 - seat], rng)
        rules.check(move, board, seat)
        for cell, state in move.changes(seat).items():
            board.set_states([cell], state)
        board.advance(1)
        if len(left := [name for name, own in zip(seats, rules.cells_on(board), strict=True) if own]) < 2:
            return left[0] if left else None
    return None


def reply_times(count: int) -> list[float]:
    """From sending a turn to a real server until its socket shows the hard level's reply. The first is left out."""
    seconds: list[float] = []
    with TemporaryDirectory() as folder, Deployment(Path(folder)) as server:
        person = Person(server.url)
        while len(seconds) <= count:
            room = person.http.post("matches/", json={"opponent": "computer", "level": "hard"}).json()["slug"]
            with person.connect(room, "?frames=rle") as socket:
                socket.until("board")
                start = time.monotonic()
                socket.send("turn")
                socket.until("board", where=lambda board: board["generation"] == 2, seconds=180)
                seconds.append(time.monotonic() - start)
    return seconds[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="of the first match")
    options = parser.parse_args()
    for level, other in PAIRINGS:
        seeds = range(options.seed, options.seed + options.matches)
        wins = Counter(winner((other, level) if seed % 2 else (level, other), seed) for seed in seeds)
        print(f"{level} against {other:16}{wins[level]:4} won{wins[None]:4} drawn{wins[other]:4} lost")
    for name, seconds in thinking.items():
        print(f"{name} thinks for {np.median(seconds) * 1000:.1f} ms, and at most {max(seconds) * 1000:.1f} ms")
    replies = reply_times(options.matches)
    print(f"hard replies on a server in {np.median(replies) * 1000:.0f} ms, and at most {max(replies) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
