"""The goals that a challenge may have. Each says what it asks, and judges a board on the infinite plane."""

import time
from contextlib import suppress
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from engine import Box, Identity, Universe, identify
from engine.analysis.identity import examine
from engine.analysis.names import counted
from engine.errors import OutOfMemory, OutOfTime
from play.challenges import limits
from rooms import commands

Generations = Annotated[int, Meta(ge=1, le=limits.MAX_GENERATIONS)]
Coordinate = Annotated[int, Meta(ge=-limits.MAX_COORDINATE, le=limits.MAX_COORDINATE)]
Kind = Literal["still life", "oscillator", "spaceship", "gun", "puffer", "dies out", "settles"]

EXPLAINING_SECONDS = 0.5  # once the verdict is known, for a better sentence
SETTLING_SHOWS_WITHIN = 500  # generations beyond twice the one at which a pattern settled

WANTED: dict[Kind, str] = {
    "still life": "never changes",
    "oscillator": "changes and comes back in place",
    "spaceship": "travels and regains its shape",
    "gun": "fires spaceships",
    "puffer": "travels and leaves things behind",
    "dies out": "dies out",
    "settles": "changes for a while and then settles",
}


class Verdict(NamedTuple):
    solved: bool
    detail: str
    decided: bool = True


class Region(commands.Region, frozen=True, forbid_unknown_fields=True):
    def __post_init__(self) -> None:
        if max(abs(self.x), abs(self.y), self.width / 2, self.height / 2) > (most := limits.MAX_COORDINATE):
            raise ValueError(f"A box's x and y may be up to {most:,} from 0, and its sides twice that")


class BaseGoal(Struct, tag_field="type", tag=str.lower, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    @property
    def target(self) -> Box | None:
        """A box that cells have to get into, and so cannot start in."""
        return None

    def judge(self, board: Universe, seconds: float) -> Verdict:
        """The board is at generation 0, and may be run."""
        try:
            return self._judge(board, seconds)
        except OutOfTime:
            why = f"The check could not decide in the {seconds:g} seconds that it has."
        except OutOfMemory:
            why = "The check could not decide, because the pattern grew too large."
        return Verdict(False, f"{why} Try something simpler.", decided=False)

    def _judge(self, board: Universe, seconds: float) -> Verdict:
        """Raises OutOfTime if it cannot tell."""
        raise NotImplementedError


class Is(BaseGoal, frozen=True):
    kind: Kind
    period: Generations | None = None

    def __post_init__(self) -> None:
        if self.period and self.kind in ("dies out", "settles"):
            raise ValueError(f"What {self.kind} has no period")
        if (
            self.period
            and self.kind in ("still life", "oscillator")
            and (self.period > 1) == (self.kind == "still life")
        ):
            raise ValueError("A still life has a period of 1, and an oscillator one of 2 or more")

    def __str__(self) -> str:
        has_rhythm = self.period and self.kind != "still life"
        return f"Make something that {WANTED[self.kind]}{f' {_every(self.period)}' if has_rhythm else ''}."

    def _judge(self, board: Universe, seconds: float) -> Verdict:
        found = identify(board.extract(), seconds=seconds)
        if found.kind == "undetermined":
            raise OutOfTime(found.summary)
        if found.kind != self.kind:
            return Verdict(False, f"{_fate(found)}, but the goal is something that {WANTED[self.kind]}.")
        if self.period not in (None, found.period):
            return Verdict(False, f"It repeats {_every(found.period)}, not {self.period:,}.")
        return Verdict(True, f"{_fate(found)}.{f' Its name is “{found.name}”.' if found.name else ''}")


class Dies(BaseGoal, frozen=True):
    within: Generations

    def __str__(self) -> str:
        return f"Make every cell die within {_generations(self.within)}."

    def _judge(self, board: Universe, seconds: float) -> Verdict:
        start = board.extract()
        _run(board, self.within, time.monotonic() + seconds)
        found = identify(start, seconds=min(seconds, EXPLAINING_SECONDS))
        if not board.population:
            is_known = found.kind == "dies out"
            return Verdict(True, f"{_fate(found)}." if is_known else f"It is gone by generation {self.within:,}.")
        if found.kind == "dies out":
            return Verdict(False, f"{_fate(found)}, not within {self.within:,}.")
        if found.kind == "undetermined":
            return Verdict(False, f"It still has {counted(board.population, 'cell')} at generation {self.within:,}.")
        return Verdict(False, f"{_fate(found)}, so it never dies out.")


class Lasts(BaseGoal, frozen=True):
    generations: Generations

    def __str__(self) -> str:
        return f"Make something that has neither settled nor died after {_generations(self.generations)}."

    def _judge(self, board: Universe, seconds: float) -> Verdict:
        finding = examine(board.extract(), seconds)
        found = finding.identity
        if found.kind == "undetermined":
            if finding.followed < 2 * self.generations + SETTLING_SHOWS_WITHIN:
                raise OutOfTime(found.summary)
            return Verdict(True, f"It shows no sign of settling after {_generations(finding.followed)}.")
        if found.kind in ("gun", "puffer"):
            return Verdict(True, f"{_fate(found)}, so it never settles.")
        if found.generation is None:
            return Verdict(False, f"{_fate(found)}, so it is settled from the start.")
        if found.generation <= self.generations:
            return Verdict(False, f"{_fate(found)}, but it has to last beyond generation {self.generations:,}.")
        return Verdict(True, f"{_fate(found)}.")


class Reaches(BaseGoal, frozen=True):
    box: Region
    within: Generations

    def __str__(self) -> str:
        return f"Get a live cell into the target within {_generations(self.within)}."

    @property
    def target(self) -> Box:
        return self.box.box

    def _judge(self, board: Universe, seconds: float) -> Verdict:
        start = board.extract()
        if self._arrives(board, self.within, time.monotonic() + seconds):
            return Verdict(True, f"It reaches the target at generation {board.generation:,}.")
        with suppress(OutOfTime, OutOfMemory):
            if self._arrives(board, 2 * self.within, time.monotonic() + min(seconds, EXPLAINING_SECONDS)):
                late = f"It reaches the target at generation {board.generation:,}, not within {self.within:,}."
                return Verdict(False, late)
        found, missed = identify(start, seconds=min(seconds, EXPLAINING_SECONDS)), f"within {_generations(self.within)}"
        if found.kind == "undetermined":
            return Verdict(False, f"No cell reaches the target {missed}.")
        return Verdict(False, f"{_fate(found)}, and no cell reaches the target {missed}.")

    def _arrives(self, board: Universe, until: int, deadline: float) -> bool:
        """Run the board until it has a cell in the target, leaping over the generations in which none could."""
        target = self.target
        while bounds := board.bounds():
            across = max(target.x - bounds.right, bounds.x - target.right)
            gap = 1 + max(across, target.y - bounds.bottom, bounds.y - target.bottom)
            if gap <= 0 and board.extract(target).population:
                return True
            soonest = board.generation + max(1, gap // board.rule.range)
            if soonest > until:
                return False
            _run(board, soonest, deadline)
        return False


Goal = Is | Dies | Lasts | Reaches


def _run(board: Universe, generation: int, deadline: float) -> None:
    while board.generation < generation:
        if (left := deadline - time.monotonic()) <= 0:
            raise OutOfTime(f"Only generation {board.generation:,} was reached.")
        board.advance(generation - board.generation, seconds=left)


def _generations(count: int) -> str:
    return counted(count, "generation")


def _every(period: int | None) -> str:
    return "every generation" if period == 1 else f"every {period:,} generations"


def _fate(found: Identity) -> str:
    """The start of a sentence, for someone who does not know the names of the kinds."""
    match found.kind:
        case "still life":
            return "It never changes"
        case "oscillator":
            return f"It repeats {_every(found.period)}"
        case "spaceship":
            return f"It travels, and has the same shape {_every(found.period)}"
        case "gun":
            return f"It fires {_every(found.period)}"
        case "puffer":
            return f"It travels, and leaves something behind {_every(found.period)}"
        case "dies out":
            return f"It dies out at generation {found.generation:,}"
    return f"It changes until generation {found.generation:,} and settles as {counted(found.population or 0, 'cell')}"
