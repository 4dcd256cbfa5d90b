"""How many connections a process can hold, and how many sockets a server lets in."""

import logging
import sys
from collections.abc import MutableSequence
from contextlib import suppress
from functools import cached_property

from django.conf import settings

logger = logging.getLogger(__name__)

SOCKETS_PER_PROCESS = 12_000  # unless LIFESERVER_MAX_SOCKETS says otherwise
OPEN_FILES = (2**20, 65_536, 24_576, 10_240)  # macOS names no ceiling, but refuses what is over it
OWN_FILES = 512  # for databases, jobs and uploads
FOR_REQUESTS = 1000  # connections that sockets may not take, or a fifth of all if that is less
SELECT_LIMIT = 512  # sockets in one select(), by which Daphne's loop waits on Windows, and past which it fails
OWN_SOCKETS = 32  # of those, the loop's own and the ones to Redis


def raise_open_file_limit() -> None:
    """Every viewer is an open file, and the usual limit is 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in OPEN_FILES:
            limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            if soft == resource.RLIM_INFINITY or soft >= limit:
                return
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
                return


def most_connections() -> int:
    if sys.platform == "win32":
        return SELECT_LIMIT - OWN_SOCKETS
    import resource

    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = OPEN_FILES[0] if soft == resource.RLIM_INFINITY else soft
    return files - min(OWN_FILES, files // 3)


def most_sockets_in_a_process() -> int:
    connections = most_connections()
    return connections - min(FOR_REQUESTS, connections // 5)


def sockets_wanted(processes: int) -> int:
    return settings.MAX_SOCKETS or SOCKETS_PER_PROCESS * processes


def report_shortfall(processes: int = 1) -> None:
    if (most := most_sockets_in_a_process() * processes) < sockets_wanted(processes):
        cause = (
            f"On Windows a process can wait on only {SELECT_LIMIT} connections. For more, run it under WSL or Docker"
            if sys.platform == "win32"
            else "It may not open enough files. For more, raise `ulimit -Hn`, or systemd's LimitNOFILE"
        )
        logger.info("This server has room for %s viewers. %s.", f"{most:,}", cause)


class Occupancy:
    """The open sockets of each process on one port. Several processes keep `counts` in memory that they share."""

    def __init__(self) -> None:
        self.counts: MutableSequence[int] = [0]
        self.index = 0

    @cached_property
    def own_limit(self) -> int:
        return most_sockets_in_a_process()

    def has_room(self, reserve: int = 0) -> bool:
        is_room_here = self.counts[self.index] < self.own_limit + reserve
        return is_room_here and sum(self.counts) < sockets_wanted(len(self.counts)) + reserve

    def add(self, change: int) -> None:
        self.counts[self.index] += change


occupancy = Occupancy()
