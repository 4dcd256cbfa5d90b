"""The hosts of one process, and the keeping of their leases."""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from common.database import DatabaseThreads
from rooms import bus, metrics
from rooms.hosting import leases
from rooms.hosting.host import Host
from rooms.hosting.peers import Peers
from rooms.hosting.resources import Resources
from rooms.messages import HostLeft, Summary

logger = logging.getLogger(__name__)

RENEW_SECONDS = 0.75
PEERS_SECONDS = 0.2
SHUTDOWN_SECONDS = 6.0


class Worker:
    def __init__(self) -> None:
        self.name = secrets.token_hex(8)
        self.claimed: set[int] = set()  # from before the lease is taken until it has been given back
        self.hosts: dict[int, Host] = {}
        self.is_open = True
        self.resources = Resources()
        self._lease_thread = DatabaseThreads("leases", 1)  # of its own, so that no big board delays a renewal

    async def host(self, room_ids: list[int]) -> None:
        """Begin to host those of the rooms that nobody does, as far as there is space for them."""
        space = max(0, settings.ROOMS_PER_WORKER - len(self.claimed)) if self.is_open else 0
        if not (wanted := set([room_id for room_id in room_ids if room_id not in self.claimed][:space])):
            return
        self.claimed |= wanted
        try:
            for lease in await self._lease_thread.run(leases.acquire, wanted, self.name):
                wanted.remove(lease.room_id)
                bus.spawn(self._hold(lease))
        except DatabaseError as error:
            logger.warning("Could not take rooms: %s", error)
        finally:
            self.claimed -= wanted

    async def _hold(self, lease: leases.Lease) -> None:
        try:
            await self._run(Host(lease, self.resources))
        except DatabaseError as error:
            logger.warning("Room %s cannot reach the database: %s", lease.room_id, error)
        finally:
            self.claimed.discard(lease.room_id)

    async def _run(self, host: Host) -> None:
        room_id = host.room_id
        logger.info("Hosting room %s in epoch %s", room_id, host.lease.epoch)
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
        await self.resources.chores.run(leases.release, host.lease)
        await bus.publish(bus.hubs_group(room_id), HostLeft())
        logger.info("Released room %s", room_id)

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        """Keep leases while inside; on leaving, have every room checkpoint and let go."""
        duties = [bus.spawn(self._keep_leases())]
        if connection.vendor == "postgresql":
            duties.append(bus.spawn(self._watch_peers()))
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
            for duty in duties:
                duty.cancel()

    async def _watch_peers(self) -> None:
        peers, thread = Peers(self.name), DatabaseThreads("peers", 1)
        try:
            while True:
                had_lock = bool(peers.connection)
                try:
                    for name in await thread.run(peers.newly_dead):
                        bus.spawn(self._free_rooms_of(name))
                except DatabaseError as error:
                    logger.warning("Could not look for other workers: %s", error)
                    if had_lock:
                        # The others may take this one for dead, so its hosts keep still until the next renewal.
                        for host in self.hosts.values():
                            host.lease.until = 0
                        continue
                await asyncio.sleep(PEERS_SECONDS)
        finally:
            thread.executor.submit(peers.close)

    async def _free_rooms_of(self, name: str) -> None:
        """Those who watch them then wake them, as after any handover."""
        with suppress(DatabaseError):  # the leases run out by themselves
            if room_ids := await self._lease_thread.run(leases.revoke, name):
                logger.warning("A worker has died, leaving %s rooms", len(room_ids))
                await asyncio.gather(*(bus.publish(bus.hubs_group(room_id), HostLeft()) for room_id in room_ids))

    async def _keep_leases(self) -> None:
        saved: dict[Host, Summary] = {}
        while True:
            await asyncio.sleep(RENEW_SECONDS)
            if not self.hosts:
                saved = {}
                continue
            summaries, asked_at = {host: host.lease.summary for host in self.hosts.values()}, time.monotonic()
            news = {host.room_id: summary for host, summary in summaries.items() if saved.get(host) != summary}
            try:
                held = await self._lease_thread.run(leases.renew, self.name, set(self.hosts), news)
            except DatabaseError as error:
                logger.warning("Could not renew leases: %s", error)
                continue
            saved = summaries
            for host in summaries:
                if host.room_id in held:
                    if not host.lease.is_held:
                        host.woken.set()
                    host.lease.until = asked_at + leases.LEASE_SECONDS
                    host.broadcast.pulse()
                else:
                    host.lease.until = 0
                    host.stop()


worker = Worker()
