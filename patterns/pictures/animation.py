"""Which generations a picture shows, and from where."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from engine import Box, InfinitePlane, LifeError, Pattern, Universe
from engine.bodies import Tree
from engine.errors import OutOfTime
from engine.evolution import universe_for
from engine.quadtree import LEAF_SIDE
from patterns.pictures.canvas import Camera, Shot

MOST_FRAMES = 150
MOST_PIXELS = 80_000_000  # in all frames together
SECONDS = 8
GUN_MARGIN = Fraction(3, 2)  # room to see what it fires
BOARD_MARGIN = Fraction(1)
EASING = 12  # the camera covers one part in so many of its way in each frame


class Behaviour(NamedTuple):
    """The fields of an Identity that shape an animation."""

    kind: str | None = None
    period: int | None = None
    generation: int | None = None


UNKNOWN = Behaviour()


def union(first: Box, second: Box) -> Box:
    x, y = min(first.x, second.x), min(first.y, second.y)
    return Box(x, y, max(first.right, second.right) - x, max(first.bottom, second.bottom) - y)


def silhouette(pattern: Pattern) -> Pattern:
    """With every cell in state 1."""
    if pattern.body.top_state <= 1:
        return pattern
    nodes = pattern.body.tree().nodes
    return replace(pattern, body=Tree(nodes._replace(leaves=nodes.leaves[:, :LEAF_SIDE].copy())))


class Animation:
    def __init__(self, pattern: Pattern, behaviour: Behaviour, width: int) -> None:
        self.pattern, self.width = pattern, width
        # Analysis is on the infinite plane, so it says nothing of a pattern on a grid.
        self.kind, period, self.ending = UNKNOWN if pattern.grid else behaviour
        self.period = period or 1
        self.loops = self.kind in ("still life", "oscillator", "spaceship", "gun")
        self.deadline = time.monotonic() + SECONDS
        self.most_frames = min(MOST_FRAMES, MOST_PIXELS // (width * width * 3 // 4))
        self.box = pattern.box
        self.camera = Camera.framing(self.box, width)
        self.travel = (0, 0)  # in one period
        with suppress(LifeError):  # it cannot run here, or not in time
            self.aim()

    def aim(self) -> None:
        if self.pattern.grid and (board := self.pattern.grid.extent):
            self.box = universe_for(self.pattern).bounds() or board
            self.camera = Camera.framing(board, self.width, margin=BOARD_MARGIN)
        elif self.kind == "gun":
            self.camera = Camera.framing(self.box, self.width, margin=GUN_MARGIN)
        elif self.kind in ("oscillator", "spaceship") and self.camera.scale >= 1:
            self.aim_at_every_phase()
        elif self.kind == "spaceship":
            end = self.advance(universe_for(self.pattern), self.period).bounds() or self.box
            self.travel = (end.x - self.box.x, end.y - self.box.y)

    def aim_at_every_phase(self) -> None:
        universe, times = universe_for(self.pattern), self.cycle()
        boxes = [self.advance(universe, late - early).bounds() or self.box for early, late in pairwise(times)]
        dx, dy = self.travel = (boxes[-1].x - self.box.x, boxes[-1].y - self.box.y)
        followed = [
            box._replace(x=box.x - round(dx * at / self.period), y=box.y - round(dy * at / self.period))
            for at, box in zip(times[1:], boxes, strict=True)
        ]
        self.camera = Camera.framing(reduce(union, followed), self.width)

    def cycle(self) -> list[int]:
        """Generations from 0 to the period, both included."""
        count = min(self.period, self.most_frames)
        return [self.period * index // count for index in range(count + 1)]

    def advance(self, universe: Universe, generations: int) -> Universe:
        left = self.deadline - time.monotonic()
        if left <= 0 or universe.advance(generations, seconds=left) < generations:
            raise OutOfTime("The animation is cut short.")
        return universe

    def poster(self) -> Shot:
        """The pattern as it is. Any pattern has one, also if its rule or grid cannot run."""
        rule = self.pattern.rule
        has_colours = rule.states > 2 and not InfinitePlane.why_not(rule)
        plane = InfinitePlane(rule) if has_colours else InfinitePlane()
        plane.paste(self.pattern if has_colours else silhouette(self.pattern), self.box.x, self.box.y)
        return Shot.take(plane, self.camera)

    def frames(self) -> list[tuple[Shot, Shot | None]]:
        """Each shot, with the one before it."""
        shots: list[Shot] = []
        with suppress(LifeError):
            for shot in self.loop() if self.loops else self.story():
                shots.append(shot)  # one by one, to keep what was shot before time ran out
        if self.loops and len(shots) > 1:
            *frames, last = pairwise(shots)  # the last shot is the first again, and has a trail
            return [(shot, before) for before, shot in (last, *frames)]
        shots = shots or [self.poster()]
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
        stride = max(1, int(2 / camera.scale)) if camera.scale < 1 and not self.pattern.grid else 1
        is_short = self.ending is not None and self.kind in ("dies out", "settles")
        count = min(self.most_frames, (self.ending or 0) // stride + 8) if is_short else self.most_frames * 2 // 3
        yield Shot.take(universe, camera)
        for _ in range(count - 1):
            seen = union(seen, self.advance(universe, stride).bounds() or seen)
            if not self.pattern.grid:
                camera = drawn_back(camera, seen)
            yield Shot.take(universe, camera)


def drawn_back(camera: Camera, box: Box) -> Camera:
    """A little nearer to showing the whole box. It stays put while it does, so that frames differ little."""
    reach_x, reach_y = camera.width / camera.scale * 9 / 20, camera.height / camera.scale * 9 / 20
    if (
        max(camera.x - box.x, box.right - camera.x) <= reach_x
        and max(camera.y - box.y, box.bottom - camera.y) <= reach_y
    ):
        return camera
    goal = Camera.framing(box, camera.width, margin=Fraction(2), whole=False)
    x, y, span = (
        now + (then - now) / EASING
        for now, then in ((camera.x, goal.x), (camera.y, goal.y), (1 / camera.scale, 1 / min(goal.scale, camera.scale)))
    )
    return camera._replace(x=x.limit_denominator(64), y=y.limit_denominator(64), scale=Fraction(float(1 / span)))
