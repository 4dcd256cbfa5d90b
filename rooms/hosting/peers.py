"""Noticing at once that another worker has died, which its leases would take seconds to show.

Each worker holds an advisory lock under its name, on a connection that ends with its process. A worker that is only
slow or frozen keeps its lock, so load cannot make it seem dead.
"""

import time
from typing import Any

from django.db import Error as DatabaseError
from django.db import connection

from common.database import unpooled_connection

GRACE_SECONDS = 0.3  # in which a worker that has only lost its connection takes its lock again

LOCKS = """
SELECT lpad(to_hex(classid::bigint), 8, '0') || lpad(to_hex(objid::bigint), 8, '0') FROM pg_locks
WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""


class Peers:
    """For PostgreSQL, and for one thread. A worker's name is 16 hexadecimal digits."""

    def __init__(self, name: str) -> None:
        self.key = int.from_bytes(bytes.fromhex(name), signed=True)
        self.connection: Any = None
        self.missing_since: dict[str, float | None] = {}  # of every worker that this connection has seen

    def newly_dead(self) -> set[str]:
        """The workers whose locks have gone. Taking this worker's own lock is part of the first call."""
        try:
            with connection.wrap_database_errors:
                if not self.connection:
                    self.connection = unpooled_connection()
                    self.connection.execute("SELECT pg_advisory_lock_shared(%s)", [self.key])
                present = [name for (name,) in self.connection.execute(LOCKS)]
        except DatabaseError:
            self.close()
            raise
        now = time.monotonic()
        absent = {name: since or now for name, since in self.missing_since.items() if name not in present}
        dead = {name for name, since in absent.items() if now - since >= GRACE_SECONDS}
        self.missing_since = {name: absent.get(name) for name in {*present, *absent} - dead}
        return dead

    def close(self) -> None:
        """Also forget everyone: when PostgreSQL restarts, all locks go and nobody has died."""
        if self.connection:
            self.connection.close()
        self.connection, self.missing_since = None, {}
