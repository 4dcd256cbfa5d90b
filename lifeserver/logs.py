"""Filters that keep the log readable when something is wrong."""

import logging

import psycopg
import redis
from django import db

OUTAGES = (redis.ConnectionError, redis.TimeoutError, psycopg.OperationalError, db.OperationalError, db.InterfaceError)
REPEAT_SECONDS = 30


class BriefOutages(logging.Filter):
    """While Redis or the database is down, everything that retries says so every second, some with a traceback."""

    def __init__(self) -> None:
        super().__init__()
        self.said_at: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        raised = record.exc_info[1] if record.exc_info else None
        if not any(isinstance(value, OUTAGES) for value in (raised, *(record.args or ()))):
            return True
        place = record.pathname, record.lineno
        if record.created - self.said_at.get(place, 0) < REPEAT_SECONDS:
            return False
        self.said_at[place] = record.created
        _reword(record, " ".join((record.getMessage() + (f": {raised}" if raised else "")).split()))
        return True


class ExplainHost(logging.Filter):
    """Django logs an unknown Host header with a traceback, and names a setting that has another name here."""

    def filter(self, record: logging.LogRecord) -> bool:
        _reword(record, record.getMessage().replace(" ALLOWED_HOSTS", " LIFESERVER_ALLOWED_HOSTS"))
        return True


def _reword(record: logging.LogRecord, line: str) -> None:
    record.msg = line
    record.args = record.exc_info = None
