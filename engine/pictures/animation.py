"""A GIF that chooses its own generations, and where it looks from: a loop, or the beginning of a pattern's life."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from engine import Box, InfinitePlane, LifeError, Pattern, Universe, identify
from engine.analysis.identity import GridIdentity
from engine.analysis.on_grid import identity_on_grid
from engine.errors import OutOfTime
from engine.evolution import universe_for
from engine.pictures.camera import Camera
from engine.pictures.canvas import Shot
from engine.pictures.options import most_frames
from engine.rule import LIFE
from engine.rule.marked.base import Marked
from engine.space import Space

SECONDS = 8
GUN_MARGIN = Fraction(3, 2)  # room to see what it fires
BOARD_MARGIN = Fraction(1)
EASING = 12  # the camera covers one part in so many of its way in each frame


class Behaviour(NamedTuple):
    """The fields of an Identity that shape an animation. They are of the pattern's own grid, if it has one."""

    kind: str | None = None
    period: int | None = None
    generation: int | None = None


UNKNOWN = Behaviour()


def behaviour_of(pattern: Pattern) -> Behaviour:
    """As far as a second of analysis tells."""
    with suppress(LifeError):
        found = identify(pattern, seconds=1)
        seen = identity_on_grid(pattern, found) if isinstance(found, GridIdentity) else found
        return Behaviour(seen.kind, seen.period, seen.generation)
    return UNKNOWN


def still_board(pattern: Pattern) -> Universe:
    """A board to take a picture of. Any pattern has one, also if its rule or grid cannot run."""
    with suppress(LifeError):
        return universe_for(pattern)
    states, corner = pattern.rule.states, (pattern.grid or Space()).box
    plane = InfinitePlane(f"//{states}" if states > 2 else LIFE)  # any rule that holds as many states
    plane.paste(pattern, pattern.x - corner.x, pattern.y - corner.y)
    return plane


class Animation:
    def __init__(self, pattern: Pattern, behaviour: Behaviour, width: int, *, shows_board: bool = True) -> None:
        if not shows_board and behaviour.kind in ("spaceship", "gun"):
            pattern = replace(pattern, grid=None)  # so that it loops
        self.pattern, space, rule = pattern, pattern.grid or Space(), pattern.rule
        self.board = space.extent if shows_board else None
        # On a finite board, a background that blinks would make the whole picture flash.
        self.flashes = bool(space.extent and rule.table[0] and not rule.table[-1])
        meets_edges = space.has_edges and behaviour.kind in ("spaceship", "gun", "puffer")
        leaves_marks = isinstance(rule, Marked)  # which its analysis may not have looked at
        glides = (behaviour.kind, behaviour.period) == ("spaceship", 1)  # followed, it would seem to stand still
        self.kind, period, self.ending = UNKNOWN if meets_edges or leaves_marks or glides or self.flashes else behaviour
        self.period = period or 1
        self.loops = self.kind in ("still life", "oscillator", "spaceship", "gun")
        self.deadline = time.monotonic() + SECONDS
        self.most_frames = most_frames(width)
        self.box = pattern.box.moved(-space.box.x, -space.box.y)  # as its board numbers the cells
        self.camera = Camera.for_rule(rule, width).framing(self.box)
        self.travel = (0, 0)  # in one period
        with suppress(LifeError):  # it cannot run here, or not in time
            start = universe_for(pattern)
            self.deadline = time.monotonic() + SECONDS  # a table has been compiled by now
            self.box = start.bounds() or self.box
            self.aim()

    def aim(self) -> None:
        if self.board:
            self.camera = self.camera.framing(self.board, margin=BOARD_MARGIN)
        elif self.kind == "gun":
            self.camera = self.camera.framing(self.box, margin=GUN_MARGIN)
        elif self.kind in ("oscillator", "spaceship") and self.camera.scale >= 1:
            self.aim_at_every_phase()
        elif self.kind == "spaceship":
            end = self.advance(universe_for(self.pattern), self.period).bounds() or self.box
            self.travel = (end.x - self.box.x, end.y - self.box.y)
        else:
            self.camera = self.camera.framing(self.box)

    def aim_at_every_phase(self) -> None:
        universe, times = universe_for(self.pattern), self.cycle()
        boxes = [self.advance(universe, late - early).bounds() or self.box for early, late in pairwise(times)]
        dx, dy = self.travel = (boxes[-1].x - self.box.x, boxes[-1].y - self.box.y)
        followed = [
            box._replace(x=box.x - round(dx * at / self.period), y=box.y - round(dy * at / self.period))
            for at, box in zip(times[1:], boxes, strict=True)
        ]
        self.camera = self.camera.framing(reduce(Box.union, followed))

    def cycle(self) -> list[int]:
        """Generations from 0 to the period, both included."""
        count = min(self.period, self.most_frames)
        return [self.period * index // count for index in range(count + 1)]

    def advance(self, universe: Universe, generations: int) -> Universe:
        left = self.deadline - time.monotonic()
        if left <= 0 or universe.advance(generations, seconds=left) < generations:
            raise OutOfTime("The animation is cut short.")
        return universe

    def frames(self) -> list[tuple[Shot, Shot | None]]:
        """Each shot, with the one before it."""
        shots: list[Shot] = []
        with suppress(LifeError):
            for shot in self.loop() if self.loops else self.story():
                shots.append(shot)  # one by one, to keep what was shot before time ran out
        if self.loops and len(shots) > 1:
            *frames, last = pairwise(shots)  # the last shot is the first again, and has a trail
            return [(shot, before) for before, shot in (last, *frames)]
        shots = shots or [Shot.take(still_board(self.pattern), self.camera)]
        return list(zip(shots, [None, *shots], strict=False))

    def loop(self) -> Iterator[Shot]:
        """One period. The camera keeps pace with a spaceship, so that it is the grid that moves."""
        universe, camera, (dx, dy) = universe_for(self.pattern), self.camera, self.travel
        if self.kind == "gun":  # until its stream has crossed the picture, even at c/8
            self.advance(universe, (8 * camera.width // camera.scale // self.period + 1) * self.period)
        yield Shot.take(universe, camera)
        for early, late in pairwise(self.cycle()):
            part = Fraction(late, self.period)
            moved = camera._replace(x=camera.x + dx * part, y=camera.y + dy * part)
            yield Shot.take(self.advance(universe, late - early), moved)

    def story(self) -> Iterator[Shot]:
        """The first generations. The camera draws back as the pattern grows."""
        universe, camera, seen = universe_for(self.pattern), self.camera, self.box
        stride = max(1, int(2 / camera.scale)) if camera.scale < 1 and not self.board else 1 + self.flashes
        is_short = self.ending is not None and self.kind in ("dies out", "settles")
        count = min(self.most_frames, (self.ending or 0) // stride + 8) if is_short else self.most_frames * 2 // 3
        yield Shot.take(universe, camera)
        for _ in range(count - 1):
            seen = seen.union(self.advance(universe, stride).bounds() or seen)
            if not self.board:
                camera = drawn_back(camera, seen)
            yield Shot.take(universe, camera)


def drawn_back(camera: Camera, box: Box) -> Camera:
    """A little nearer to showing the whole box. It stays put while it does, so that frames differ little."""
    if camera.shows(box):
        return camera
    goal = camera.framing(box, margin=Fraction(2), whole=False)
    x, y, span = (
        now + (then - now) / EASING
        for now, then in ((camera.x, goal.x), (camera.y, goal.y), (1 / camera.scale, 1 / min(goal.scale, camera.scale)))
    )
    return camera._replace(x=x.limit_denominator(64), y=y.limit_denominator(64), scale=Fraction(float(1 / span)))
