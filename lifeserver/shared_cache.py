"""Django's cache, in which every rate limit counts, kept in Redis so that all web processes count together.

Django's own backend for Redis would connect anew for each request under ASGI, and fail the request while Redis is away.
"""

import json
import logging
import time
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import redis
from django.core.cache.backends.base import DEFAULT_TIMEOUT, BaseCache
from django.core.cache.backends.locmem import LocMemCache
from redis.backoff import NoBackoff
from redis.retry import Retry

logger = logging.getLogger(__name__)

T = TypeVar("T")

TIMEOUT_SECONDS = 1
RETRY_SECONDS = 5
INCREMENT = "return redis.call('exists', KEYS[1]) == 1 and redis.call('incrby', KEYS[1], ARGV[1])"


class Link:
    """This process's connections to Redis. After a failure it is left alone for a while, so that few requests wait."""

    def __init__(self, url: str) -> None:
        # One more try, since a connection in the pool may be from before a restart.
        retry = Retry(NoBackoff(), 1, (redis.ConnectionError,))
        self.redis = redis.Redis.from_url(
            url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS, retry=retry
        )
        self.retry_at = 0.0

    def either(self, shared: Callable[[redis.Redis], Any], local: Callable[[], T]) -> T:
        if time.monotonic() >= self.retry_at:
            try:
                return shared(self.redis)  # type: ignore[no-any-return]
            except redis.RedisError as error:
                logger.warning("Rate limits count in this process alone until Redis answers: %s", error)
                self.retry_at = time.monotonic() + RETRY_SECONDS
        return local()


link_to = cache(Link)


class SharedCache(BaseCache):
    """Values are JSON. While Redis is away, each process keeps its own."""

    def __init__(self, url: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.either, self.local = link_to(url).either, LocMemCache(url, params)

    def _store(self, server: redis.Redis, key: str, value: Any, timeout: Any, version: int | None, *, nx: bool) -> bool:
        seconds = self.default_timeout if timeout is DEFAULT_TIMEOUT else timeout
        expiry = None if seconds is None else max(1, int(1000 * seconds))
        return bool(server.set(self.make_key(key, version), json.dumps(value), px=expiry, nx=nx))

    def add(self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> bool:
        return self.either(
            lambda server: self._store(server, key, value, timeout, version, nx=True),
            lambda: self.local.add(key, value, timeout, version),
        )

    def set(self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> None:
        self.either(
            lambda server: self._store(server, key, value, timeout, version, nx=False),
            lambda: self.local.set(key, value, timeout, version),
        )

    def get(self, key: str, default: Any = None, version: int | None = None) -> Any:
        def shared(server: redis.Redis) -> Any:
            stored: Any = server.get(self.make_key(key, version))
            return default if stored is None else json.loads(stored)

        return self.either(shared, lambda: self.local.get(key, default, version))

    def delete(self, key: str, version: int | None = None) -> bool:
        return self.either(
            lambda server: bool(server.delete(self.make_key(key, version))), lambda: self.local.delete(key, version)
        )

    def incr(self, key: str, delta: int = 1, version: int | None = None) -> int:
        value: int | None = self.either(
            lambda server: server.eval(INCREMENT, 1, self.make_key(key, version), str(delta)),
            lambda: self.local.incr(key, delta, version),
        )
        if value is None:
            raise ValueError(f"Key {key!r} not found")
        return value
