"""The hosts of one process, and the leases and threads that they share."""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

from django.conf import settings
from django.db import Error as DatabaseError

from common.database import DatabaseThreads
from rooms import bus, metrics
from rooms.hosting import leases
from rooms.hosting.host import Host
from rooms.messages import Gone, Summary

logger = logging.getLogger(__name__)

T = TypeVar("T")

RENEW_SECONDS = 0.75
SHUTDOWN_SECONDS = 6.0


class Worker:
    def __init__(self) -> None:
        self.name = secrets.token_hex(8)
        self.claimed: set[int] = set()  # from before the lease is taken until it has been given back
        self.hosts: dict[int, Host] = {}
        self.running: set[int] = set()
        self.hungry: set[int] = set()  # rooms that could use more time than they get
        self.plane_bytes: dict[int, int] = {}
        self.is_open = True
        self.database = DatabaseThreads("journal", 3)
        self._lease_thread = DatabaseThreads("leases", 1)  # of its own, so that no big board delays a renewal
        self._compute_threads = ThreadPoolExecutor(32, thread_name_prefix="rooms")

    async def compute(self, function: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._compute_threads, function, *arguments)

    def must_give_way(self, room_id: int) -> bool:
        """Whether the infinite rooms together have outgrown their memory, and this one has more than its share."""
        if room_id not in self.plane_bytes or sum(self.plane_bytes.values()) <= settings.PLANE_BYTES_PER_WORKER:
            return False
        return bool(self.plane_bytes[room_id] * len(self.plane_bytes) > settings.PLANE_BYTES_PER_WORKER)

    async def host(self, room_id: int) -> None:
        if not self.is_open or room_id in self.claimed or len(self.claimed) >= settings.ROOMS_PER_WORKER:
            return
        self.claimed.add(room_id)
        try:
            asked_at = time.monotonic()
            if lease := await self.database.run(leases.acquire, room_id, self.name):
                host = Host(self, room_id, *lease)
                host.extend_lease(asked_at + leases.LEASE_SECONDS)
                await self._run(host)
        except DatabaseError as error:
            logger.warning("Room %s cannot reach the database: %s", room_id, error)
        finally:
            self.claimed.discard(room_id)

    async def _run(self, host: Host) -> None:
        room_id = host.room_id
        logger.info("Hosting room %s in epoch %s", room_id, host.broadcast.position.epoch)
        self.hosts[room_id] = host
        try:
            with metrics.ROOMS.track_inprogress():
                await host.run()
        except DatabaseError as error:
            logger.warning("Room %s could not write its journal, and will be reloaded: %s", room_id, error)
        except Exception:
            # The lease is left to run out, which spaces out the attempts if the room fails again.
            logger.exception("Room %s failed, and will be reloaded", room_id)
            return
        finally:
            del self.hosts[room_id]
            self.running.discard(room_id)
            self.hungry.discard(room_id)
            self.plane_bytes.pop(room_id, None)
        await self.database.run(leases.release, room_id, self.name, host.summary)
        await bus.publish(bus.hubs_group(room_id), Gone())
        logger.info("Released room %s", room_id)

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        """Keep leases while inside; on leaving, have every room checkpoint and let go."""
        keeper = bus.spawn(self._keep_leases())
        try:
            yield
        finally:
            self.is_open = False
            with suppress(TimeoutError):
                async with asyncio.timeout(SHUTDOWN_SECONDS):
                    while self.claimed:
                        for host in self.hosts.values():
                            host.stop()
                        await asyncio.sleep(0.02)
            keeper.cancel()

    async def _keep_leases(self) -> None:
        saved: dict[Host, Summary] = {}
        while True:
            await asyncio.sleep(RENEW_SECONDS)
            if not self.hosts:
                saved = {}
                continue
            summaries, asked_at = {host: host.summary for host in self.hosts.values()}, time.monotonic()
            news = {host.room_id: summary for host, summary in summaries.items() if saved.get(host) != summary}
            try:
                held = await self._lease_thread.run(leases.renew, self.name, set(self.hosts), news)
            except DatabaseError as error:
                logger.warning("Could not renew leases: %s", error)
                continue
            saved = summaries
            for host in summaries:
                if host.room_id in held:
                    host.extend_lease(asked_at + leases.LEASE_SECONDS)
                    bus.spawn(host.broadcast.pulse())
                else:
                    host.extend_lease(0)
                    host.stop()


worker = Worker()
