"""The arithmetic of limits. Windows and macOS are only imitated."""

import logging
import resource
import sys

import pytest

from lifeserver.serving import capacity


@pytest.fixture
def file_limit(monkeypatch, caplog):
    """Sets (soft, hard), and a ceiling that the system does not tell."""
    caplog.set_level(logging.INFO, "lifeserver")

    def pretend(soft, hard, ceiling=sys.maxsize):
        limits = [soft, hard]

        def setrlimit(_, wanted):
            if wanted[0] > ceiling:
                raise ValueError("current limit exceeds maximum limit")
            limits[:] = wanted

        monkeypatch.setattr(resource, "getrlimit", lambda _: tuple(limits))
        monkeypatch.setattr(resource, "setrlimit", setrlimit)
        capacity.raise_open_file_limit()
        capacity.report_shortfall()
        return limits[0]

    return pretend


def places():
    occupancy = capacity.Occupancy()
    while occupancy.has_room():
        occupancy.add(1)
    return occupancy.counts[0]


def test_the_usual_limit_is_raised_and_a_crowd_fits(file_limit, caplog):
    assert file_limit(1024, 524_288) == 524_288
    assert (places(), caplog.text) == (12_000, "")


def test_a_ceiling_that_is_not_told_is_found(file_limit):
    assert file_limit(256, resource.RLIM_INFINITY, ceiling=61_440) == 24_576


def test_a_limit_that_cannot_be_raised_is_reported_and_kept_to(file_limit, caplog):
    assert file_limit(1024, 1024) == 1024
    assert (places(), capacity.most_connections()) == (547, 683)
    assert "room for 547 viewers" in caplog.text
    assert "ulimit" in caplog.text


def test_on_windows_all_connections_together_stay_under_512(file_limit, caplog, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        assert file_limit(1024, 524_288) == 1024
        assert (places(), capacity.most_connections()) == (384, 480)
    assert "room for 384 viewers. On Windows" in caplog.text
