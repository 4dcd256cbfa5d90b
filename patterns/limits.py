"""What the library and its jobs accept. docs/limits.md states these."""

from typing import NamedTuple

from engine.limits import MAX_BYTES

FILE_TOO_LARGE = f"A pattern file may have {MAX_BYTES // 2**20} MB. Gzip it, or use macrocell."

MAX_NAME = 120
MAX_DESCRIPTION = 4000
MAX_TAGS = 12
MAX_TAG = 40
MAX_REASON = 1000
MAX_FIGURE = 2**63 - 1  # a saved pattern's width, height and population are database integers


class Allowance(NamedTuple):
    patterns: int
    megabytes: int


GUEST_ALLOWANCE = Allowance(patterns=500, megabytes=100)
ACCOUNT_ALLOWANCE = Allowance(patterns=10_000, megabytes=1000)

MAX_GENERATIONS = 10**18

JOBS_PER_PERSON = 4  # unfinished at one time
JOBS_PER_ADDRESS = 60
JOB_SECONDS = 120
JOB_BYTES = 3 * 2**30
JOB_ATTEMPTS = 3
JOB_KEPT_SECONDS = 3600
