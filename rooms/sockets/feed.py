"""Which frames each viewer gets next. No I/O: frames come in, and bytes go to wires.

The feed keeps the recent step frames and the last key frame of each view. A viewer in step gets the steps that it has
not had. Any other gets a kept key frame if that is still cheap to catch up from, or else waits for a new one.
"""

import math
import time
from collections import deque
from collections.abc import Callable, Collection
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from rooms import metrics
from rooms.messages import FrameSpec, KeyFrame, Position, StepFrame, Window
from rooms.sockets.viewer import NOWHERE, Viewer
from rooms.sockets.wire import frame

KEPT_STEPS = 200
SPARE_KEY_SECONDS = 2.0  # for which a key frame waits for the spectators who asked for it
CATCH_UP_CELLS = 3e8  # cell updates: a fraction of a second on a phone
CATCH_UP_BYTES = 256 * 2**10
MOST_FETCHES = 8
SPECTATORS_TILE, SPECTATORS_MARGIN = 256, 256  # pixels, and cells

_AS_RLE = FrameSpec(as_rle=True)
_WHOLE = (FrameSpec(), FrameSpec(is_equipped=True))


@lru_cache(4096)
def _for_spectators(view: Window) -> Window:
    """A crowd gets larger windows, of which there are fewer different ones and which last longer."""
    return view.in_tiles(SPECTATORS_TILE)._replace(margin=SPECTATORS_MARGIN)


class KeptKey(NamedTuple):
    key: KeyFrame
    data: bytes
    number: int
    came_at: float


class Feed:
    def __init__(self, prompt: Collection[Viewer], fetch: Callable[[FrameSpec], object]) -> None:
        """Those in `prompt` are served as each frame comes, and others when they are brought.

        `fetch` starts getting a key frame, which ends in a call of `on_key`.
        """
        self.prompt, self.fetch = prompt, fetch
        self.latest = NOWHERE
        self.generation = 0
        self.steps: deque[bytes] = deque(maxlen=KEPT_STEPS)  # unbroken, and ending at `latest`
        self.batches: dict[int, bytes] = {}  # the last so many of those, joined
        self.keys: dict[FrameSpec, KeptKey] = {}
        self.keys_received = 0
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
            self.steps.append(frame(step.text))
        if not follows and self.latest.epoch:
            metrics.RESYNCS.labels("gap").inc()
        self.batches.clear()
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
            now, in_use = time.monotonic(), {self.spec_of(viewer) for viewer in self.prompt}
            for other, kept in list(self.keys.items()):
                if other not in in_use and now - kept.came_at > SPARE_KEY_SECONDS:
                    del self.keys[other]
            self.keys_received += 1
            data = b"".join([*map(frame, key.texts), *map(frame, key.parts)])
            self.keys[spec] = KeptKey(replace(key, texts=[], parts=[]), data, self.keys_received, now)
        self.serve_all()

    def resync(self, viewer: Viewer) -> None:
        metrics.RESYNCS.labels("asked").inc()
        spec = self.spec_of(viewer)
        if spec in self.keys and self.keys[spec].key is viewer.base:
            del self.keys[spec]  # replaying from it again could go wrong in the same way
        viewer.base = None

    def spec_of(self, viewer: Viewer) -> FrameSpec:
        """As few different ones as may be, so that viewers share frames."""
        if viewer.wants_rle:
            return _AS_RLE
        is_equipped = bool(self.needs) and self.needs <= viewer.replays
        if self.is_finite or not viewer.view:
            return _WHOLE[is_equipped]
        return FrameSpec(_for_spectators(viewer.view) if viewer.is_spectator else viewer.view, False, is_equipped)

    def serve_all(self) -> None:
        now = time.monotonic()
        for viewer in self.prompt:
            self.serve(viewer, now)

    def serve(self, viewer: Viewer, now: float, news: bytes = b"") -> None:
        """The news goes in one write with the steps, since a write costs more than all the rest."""
        if not viewer.backlog.is_open(now):
            viewer.send(news)
            if viewer.base and viewer.position < self.latest:
                metrics.RESYNCS.labels("slow").inc()
                viewer.base = None
            return
        viewer.send(news + self._take_steps(viewer, now))
        # One key frame at a time, so that they go at the pace at which the viewer confirms.
        if viewer.backlog.keys:
            return
        spec, base = self.spec_of(viewer), viewer.base
        if base is None or viewer.base_spec != spec or self._is_ageing(base):
            self._offer_key(viewer, spec, now)

    def _offer_key(self, viewer: Viewer, spec: FrameSpec, now: float) -> None:
        kept = self.keys.get(spec)
        # However far the room has moved on meanwhile, one that came while it waited is the best that it can have.
        if kept and (kept.number >= viewer.awaited_key or self._is_fresh(kept.key)):
            viewer.base, viewer.base_spec, viewer.position = kept.key, spec, kept.key.position
            viewer.awaited_key = math.inf
            viewer.backlog.add_key(viewer.position.frame, now)
            viewer.send(kept.data)
            viewer.send(self._take_steps(viewer, now))
            return
        viewer.awaited_key = min(viewer.awaited_key, self.keys_received + 1)
        if spec not in self.fetching and len(self.fetching) < MOST_FETCHES:
            self.fetching.add(spec)
            self.fetch(spec)

    def _is_ageing(self, key: KeyFrame) -> bool:
        return key.lifetime is not None and self.generation - key.generation > key.lifetime // 2

    def _is_fresh(self, key: KeyFrame) -> bool:
        steps = self._steps_since(key.position, key)
        if not steps:
            return steps is not None
        return (
            not self._is_ageing(key)
            and (self.generation - key.generation) * key.cost <= CATCH_UP_CELLS
            and len(steps) <= CATCH_UP_BYTES
        )

    def _steps_since(self, position: Position, base: KeyFrame) -> bytes | None:
        """The steps that bring a board grown from `base` up to date, or None if steps cannot."""
        if position >= self.latest:
            return b""
        missed = self.latest.frame - position.frame
        if position.epoch != self.latest.epoch or missed > len(self.steps) or not base.cost:
            return None
        if base.lifetime is not None and self.generation - base.generation > base.lifetime:
            return None
        if missed not in self.batches:
            self.batches[missed] = b"".join([*islice(reversed(self.steps), missed)][::-1])
        return self.batches[missed]

    def _take_steps(self, viewer: Viewer, now: float) -> bytes:
        """What the viewer has not had, which is then counted as sent."""
        steps = self._steps_since(viewer.position, viewer.base) if viewer.base else None
        if steps is None:
            viewer.base = None
            return b""
        if steps:
            size = 0 if viewer.is_spectator else len(steps)  # a spectator confirms rarely, and is judged by its wire
            viewer.backlog.add_steps(viewer.position.frame + 1, self.latest.frame, size, now)
            viewer.position = self.latest
        return steps
