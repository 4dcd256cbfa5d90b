"""What a load balancer or an orchestrator asks, and the heartbeat by which a web process knows that a worker runs."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import redis
from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from common.storage import storage_fault
from jobs import runner
from rooms.hosting.worker import worker

ANY_WORKER = "lifeserver:worker"  # with ":HOSTNAME", a worker on that machine or in that container
HEARTBEAT_SECONDS = 1
SILENCE_SECONDS = 4


@cache
def _redis() -> redis.Redis:
    return redis.Redis.from_url(settings.REDIS_URL, socket_timeout=1, socket_connect_timeout=1)


def beat() -> None:
    if runner.broken.is_set():
        return
    with suppress(redis.RedisError):  # the broker logs an outage
        for key in (ANY_WORKER, f"{ANY_WORKER}:{socket.gethostname()}"):
            _redis().set(key, 1, ex=SILENCE_SECONDS)


async def keep_beating() -> None:
    """Paced by the event loop, so that a worker whose loop is stuck counts as gone."""
    while True:
        await asyncio.sleep(HEARTBEAT_SECONDS)
        await asyncio.to_thread(beat)


def _database_answers() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return True


def _state(check: Callable[[], object]) -> str:
    with suppress(DatabaseError, redis.RedisError):
        if check():
            return "ok"
    return "down"


def alive() -> JsonResponse:
    return JsonResponse({"status": "ok"})


def ready() -> JsonResponse:
    parts = {"database": _state(_database_answers)}
    if settings.REDIS_URL:
        parts |= {"redis": _state(_redis().ping), "worker": _state(lambda: _redis().exists(ANY_WORKER))}
    else:
        parts["worker"] = _state(lambda: worker.is_open and not runner.broken.is_set())
    # On a full disk SQLite may not even open. Asking a PostgreSQL that is down would only double the wait.
    if (parts["database"] == "ok" or connection.vendor == "sqlite") and (fault := storage_fault()):
        parts |= {"database": "down", "detail": fault.detail}
    is_ready = "down" not in parts.values()
    return JsonResponse({"status": "ok" if is_ready else "down", **parts}, status=200 if is_ready else 503)


PROBES = {"/healthz": alive, "/readyz": ready}


class ProbeMiddleware(MiddlewareMixin):
    """Comes first, since a probe arrives over plain HTTP and names the server by whatever address it has."""

    def process_request(self, request: HttpRequest) -> JsonResponse | None:
        probe = PROBES.get(request.path)
        return probe() if probe else None
