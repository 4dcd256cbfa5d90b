"""Keeping rooms' thumbnails fresh. One costs as much as dozens of frames, so a worker's rooms queue for them."""

import time

from engine import pictures
from rooms.hosting import journal
from rooms.hosting.leases import Lease
from rooms.hosting.resources import Resources
from rooms.machine.room import RoomMachine

ROOM_SECONDS = 10  # between two of one room
WORKER_SECONDS = 0.2  # between any two


class Thumbnailer:
    def __init__(self, lease: Lease, resources: Resources) -> None:
        self.lease, self.resources = lease, resources
        self.version = ""  # that was drawn last
        self.due_at = 0.0
        self.is_queued = False

    def is_due(self, room: RoomMachine) -> bool:
        now = time.monotonic()
        if now >= self.due_at and not self.is_queued and self.version != room.version:
            self.is_queued, self.due_at = True, max(now, self.resources.thumbnails_until)
            self.resources.thumbnails_until = self.due_at + WORKER_SECONDS
        return self.is_queued and now >= self.due_at

    @property
    def is_queue_short(self) -> bool:
        return self.resources.thumbnails_until < time.monotonic() + ROOM_SECONDS

    async def draw(self, room: RoomMachine) -> None:
        self.is_queued, self.due_at = False, time.monotonic() + ROOM_SECONDS
        if self.version != room.version:
            self.version = room.version
            png = await self.resources.compute(pictures.thumbnail, room.board)
            await self.resources.chores.run(journal.save_thumbnail, self.lease.room_id, self.lease.epoch, png)
