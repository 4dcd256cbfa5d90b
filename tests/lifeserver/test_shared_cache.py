"""Rate limits in a real Redis, and without it."""

import pytest
import redis
from django.core.cache import cache

from common.api import throttles
from lifeserver import shared_cache
from tests.support.services import Redis


@pytest.fixture
def shared(settings, monkeypatch):
    server = Redis()
    server.start()
    backend = {"BACKEND": "lifeserver.shared_cache.SharedCache", "LOCATION": server.url}
    settings.CACHES = {"default": {**settings.CACHES["default"], **backend}}
    monkeypatch.setattr(throttles, "WINDOW_SECONDS", 10**10)
    yield server
    server.stop()


def test_counting_goes_on_while_redis_is_away_and_returns_to_it(shared, caplog):
    assert [throttles.count("ada") for _ in range(3)] == [1, 2, 3]
    shared.stop()
    assert [throttles.count("ada") for _ in range(2)] == [1, 2]
    assert caplog.text.count("count in this process alone") == 1
    shared.start()
    shared_cache.link_to(shared.url).retry_at = 0
    assert throttles.count("ada") == 1
    with redis.Redis.from_url(shared.url) as other:
        [key] = other.keys("lifeserver:*")
        assert other.ttl(key) > 0
        other.incr(key)
    assert throttles.count("ada") == 3


def test_wrong_passwords_are_counted_in_redis_and_logging_in_outlasts_it(shared, db, client, settings):
    settings.ACCOUNT_RATE_LIMITS = {"login_failed": "2/5m/key"}

    def is_held_back():
        response = client.post("/accounts/login/", {"login": "nobody", "password": "wrong"})
        assert response.status_code in (200, 429)
        return "too many" in response.text.lower()

    assert [is_held_back() for _ in range(3)] == [False, False, True]
    shared.stop()
    assert [is_held_back() for _ in range(3)] == [False, False, True]


def test_it_keeps_the_promises_of_a_django_cache(shared):
    assert (cache.get("key", "none"), cache.add("key", [1.5]), cache.add("key", 2)) == ("none", True, False)
    assert cache.get("key") == [1.5]
    assert (cache.delete("key"), cache.delete("key")) == (True, False)
    with pytest.raises(ValueError, match="not found"):
        cache.incr("key")
