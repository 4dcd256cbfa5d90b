"""Which frames each viewer gets next. No I/O: frames come in, and packets go to outboxes.

The feed keeps the recent step frames and the last key frame of each view. A viewer in step gets the steps that it has
not had. Any other gets a kept key frame if that is still cheap to catch up from, or else waits for a new one.
"""

import time
from collections import deque
from collections.abc import Callable, Collection
from itertools import islice
from typing import NamedTuple

from rooms import metrics
from rooms.messages import FrameSpec, KeyFrame, Position, StepFrame
from rooms.sockets.viewer import Packet, Viewer, packet, size_of

KEPT_STEPS = 200
CATCH_UP_CELLS = 3e8  # cell updates: a fraction of a second on a phone
CATCH_UP_BYTES = 256 * 2**10
MOST_FETCHES = 8

_AS_RLE = FrameSpec(as_rle=True)
_WHOLE = (FrameSpec(), FrameSpec(is_equipped=True))


class KeptKey(NamedTuple):
    key: KeyFrame
    packets: list[Packet]


class Feed:
    def __init__(self, viewers: Collection[Viewer], fetch: Callable[[FrameSpec], object]) -> None:
        """`fetch` starts getting a key frame, which ends in a call of `on_key`."""
        self.viewers, self.fetch = viewers, fetch
        self.latest = Position(0, 0)
        self.generation = 0
        self.steps: deque[list[Packet]] = deque(maxlen=KEPT_STEPS)  # unbroken, and ending at `latest`
        self.keys: dict[FrameSpec, KeptKey] = {}
        self.fetching: set[FrameSpec] = set()
        self.is_finite = False
        self.needs: frozenset[str] = frozenset()

    def on_step(self, step: StepFrame) -> None:
        if step.position <= self.latest:
            return
        follows = step.position == (self.latest.epoch, self.latest.frame + 1)
        if step.text is None or not follows:
            self.steps.clear()
        if step.text is not None:  # even after a gap, since a key frame of just before it may be on its way
            self.steps.append([packet(step.text)])
        if not follows and self.latest.epoch:
            metrics.RESYNCS.labels("gap").inc()
        self.latest, self.generation = step.position, step.generation
        self.serve_all()

    def on_pulse(self, position: Position) -> None:
        self.on_step(StepFrame(position, self.generation, None))

    def on_key(self, spec: FrameSpec, key: KeyFrame | None) -> None:
        self.fetching.discard(spec)
        if key and key.position.epoch >= self.latest.epoch:
            if key.position.epoch > self.latest.epoch:
                self.steps.clear()
                self.latest, self.generation = key.position, key.generation
            self.is_finite, self.needs = key.is_finite, key.needs
            in_use = {self.spec_of(viewer) for viewer in self.viewers}
            self.keys = {kept: frame for kept, frame in self.keys.items() if kept in in_use}
            fresh = self.keys[spec] = KeptKey(key, [*map(packet, key.texts), *map(packet, key.parts)])
            now = time.monotonic()
            for viewer in self.viewers:
                # However far the room has moved on meanwhile, this is the best that a waiting viewer can have.
                if self.spec_of(viewer) == spec and viewer.backlog.is_open(now) and self._wants_key(viewer):
                    self._send_key(viewer, spec, fresh)
        self.serve_all()

    def resync(self, viewer: Viewer) -> None:
        metrics.RESYNCS.labels("asked").inc()
        viewer.base = None
        self.keys.pop(self.spec_of(viewer), None)  # replaying from it again could go wrong in the same way
        self.serve(viewer, time.monotonic())

    def spec_of(self, viewer: Viewer) -> FrameSpec:
        """As few different ones as may be, so that viewers share frames."""
        if viewer.wants_rle:
            return _AS_RLE
        is_equipped = bool(self.needs) and self.needs <= viewer.replays
        return FrameSpec(viewer.view, False, is_equipped) if viewer.view and not self.is_finite else _WHOLE[is_equipped]

    def serve_all(self) -> None:
        now = time.monotonic()
        for viewer in self.viewers:
            self.serve(viewer, now)

    def serve(self, viewer: Viewer, now: float) -> None:
        if not viewer.backlog.is_open(now):
            if viewer.base and viewer.position < self.latest:
                metrics.RESYNCS.labels("slow").inc()
                viewer.base = None
            return
        self._send_steps(viewer)
        if not self._wants_key(viewer):
            return
        spec = self.spec_of(viewer)
        kept = self.keys.get(spec)
        if kept and self._is_fresh(kept.key):
            self._send_key(viewer, spec, kept)
        elif spec not in self.fetching and len(self.fetching) < MOST_FETCHES:
            self.fetching.add(spec)
            self.fetch(spec)

    def _wants_key(self, viewer: Viewer) -> bool:
        """One key frame at a time, so that they go at the pace at which the viewer confirms."""
        base = viewer.base
        return not viewer.backlog.keys and (
            base is None or viewer.base_spec != self.spec_of(viewer) or self._is_ageing(base)
        )

    def _is_ageing(self, key: KeyFrame) -> bool:
        return key.lifetime is not None and self.generation - key.generation > key.lifetime // 2

    def _is_fresh(self, key: KeyFrame) -> bool:
        steps = self._steps_since(key.position, key)
        if not steps:
            return steps is not None
        return (
            not self._is_ageing(key)
            and (self.generation - key.generation) * key.cost <= CATCH_UP_CELLS
            and sum(size_of(step[0]) for step in steps) <= CATCH_UP_BYTES
        )

    def _steps_since(self, position: Position, base: KeyFrame) -> list[list[Packet]] | None:
        """The steps that bring a board grown from `base` up to date, or None if steps cannot."""
        if position >= self.latest:
            return []
        missed = self.latest.frame - position.frame
        if position.epoch != self.latest.epoch or missed > len(self.steps) or not base.cost:
            return None
        if base.lifetime is not None and self.generation - base.generation > base.lifetime:
            return None
        return [self.steps[-1]] if missed == 1 else list(islice(self.steps, len(self.steps) - missed, None))

    def _send_steps(self, viewer: Viewer) -> None:
        if viewer.base is None:
            return
        steps = self._steps_since(viewer.position, viewer.base)
        if steps is None:
            viewer.base = None
            return
        for step in steps:
            viewer.send_frame(Position(viewer.position.epoch, viewer.position.frame + 1), step, is_key=False)

    def _send_key(self, viewer: Viewer, spec: FrameSpec, kept: KeptKey) -> None:
        viewer.base, viewer.base_spec = kept.key, spec
        viewer.send_frame(kept.key.position, kept.packets, is_key=True)
        self._send_steps(viewer)
