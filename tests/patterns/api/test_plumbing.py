"""What all routes share: errors, rate limits, CORS and the schema."""

import re
from types import SimpleNamespace

import pytest
from django.core.cache import cache
from django.core.management import call_command
from django.db import OperationalError, connection

from common.api import throttles
from tests.support.samples import GLIDER


@pytest.fixture
def rates(settings, monkeypatch):
    """Limits are on, and it is always 45 s into the minute."""
    cache.clear()
    monkeypatch.setattr(throttles, "time", SimpleNamespace(time=lambda: 45))
    settings.RATE_LIMITS, settings.RATES = True, dict(settings.RATES)
    return settings.RATES


def test_every_failure_has_a_code_and_a_detail(visitor):
    def post_json(body):
        return visitor.post("evolve/", body, content_type="application/json")

    failures = [
        (404, "not_found", visitor.get("nowhere/")),
        (404, "not_found", visitor.get("jobs/7/")),
        (404, "not_found", visitor.get("nowhere")),
        (405, "method_not_allowed", visitor.get("evolve/")),
        (401, "authentication_failed", visitor.get("patterns/", HTTP_AUTHORIZATION="Bearer wrong")),
        (400, "parse_error", post_json("{")),
        (400, "parse_error", post_json("[" * 100_000)),
    ]
    for status, code, answer in failures:
        assert (answer.status_code, answer.json()["code"]) == (status, code)
        assert answer.json()["detail"]


def test_a_write_that_would_be_misunderstood_is_refused_and_names_the_cause(ada, shelve):
    path = f"patterns/{shelve(ada).slug}/"
    as_curl_sends_it = {"data": '{"visibility": "private"}', "content_type": "application/x-www-form-urlencoded"}
    for cause, answer in [
        ("application/json", ada.patch(path, **as_curl_sends_it)),
        ("The generation cannot", ada.send("evolve/?generation=4", GLIDER)),
        ("The rule cannot", ada.send("patterns/?rule=B36/S23", GLIDER)),
        ("never change", ada.patch(path, {"rule": "B36/S23"}, format="json")),
        ("The rle cannot", ada.post("rooms/", {"rle": GLIDER}, format="json")),
        ("The nickname cannot", ada.post("guests/", {"nickname": "Ada"}, format="json")),
    ]:
        assert answer.status_code == 400
        assert cause in answer.json()["detail"]


def test_what_was_read_may_be_sent_back_whole(ada, shelve):
    path = f"patterns/{shelve(ada).slug}/"
    changed = {**ada.get(path).json(), "name": "Renamed"}
    assert ada.put(path, changed, format="json").json() == changed


def test_a_post_without_the_last_slash_stays_a_post(visitor):
    answer = visitor.send("evolve?generations=4", GLIDER)
    assert (answer.status_code, answer["Location"]) == (308, "/api/v1/evolve/?generations=4")


def test_a_database_that_is_down_answers_503(visitor):
    def down(*_):
        raise OperationalError("connection refused")

    with connection.execute_wrapper(down):
        answer = visitor.get("patterns/")
    assert (answer.status_code, answer.json()["code"], answer["Retry-After"]) == (503, "unavailable", "2")


def test_one_who_floods_gets_429_and_costs_classmates_nothing(rates, ada, bob):
    rates["computing"] = (2, 4)
    answers = [ada.send("evolve/", GLIDER) for _ in range(6)]
    assert [answer.status_code for answer in answers] == [200, 200, 429, 429, 429, 429]
    assert (answers[-1].json()["code"], answers[-1]["Retry-After"]) == ("throttled", "15")
    assert bob.send("evolve/", GLIDER).status_code == ada.get("patterns/").status_code == 200


def test_a_picture_to_order_counts_as_computing(rates, runner, ada, shelve):
    rates["computing"] = (1, 4)
    path = f"/p/{shelve(ada).slug}.png"
    assert [ada.get(path + query).status_code for query in ("?width=64", "?width=65", "")] == [200, 429, 200]


def test_an_address_has_a_limit_whatever_it_claims_to_forward(rates, visitor):
    rates["requests"] = (1, 2)
    statuses = [visitor.get("patterns/", HTTP_X_FORWARDED_FOR=f"192.0.2.{n}").status_code for n in range(3)]
    assert statuses == [200, 200, 429]
    assert visitor.get("patterns/", REMOTE_ADDR="192.0.2.9").status_code == 200


def test_other_sites_may_read_but_never_with_cookies(ada, visitor, shelve):
    slug, origin = shelve(ada).slug, {"HTTP_ORIGIN": "https://blog.example"}
    for path in ("patterns/", f"/p/{slug}.rle"):
        headers = visitor.get(path, **origin).headers
        assert headers["Access-Control-Allow-Origin"] == "*"
        assert "Access-Control-Allow-Credentials" not in headers
    assert "Access-Control-Allow-Origin" not in visitor.get(f"/p/{slug}", **origin).headers


def test_the_schema_is_valid_and_leaves_nothing_to_guess(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")


def test_the_docs_page_needs_no_other_host(visitor):
    addresses = re.findall(r'(?:src|href)="([^"]+)"', visitor.get("docs/").text)
    assert len(addresses) >= 3
    assert all(re.match(r"/(?!/)", address) for address in addresses), addresses
