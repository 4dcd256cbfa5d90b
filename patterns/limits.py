"""What the library accepts. docs/limits.md states these."""

from typing import NamedTuple

MAX_NAME = 120
MAX_DESCRIPTION = 4000
MAX_TAGS = 12
MAX_TAG = 40
MAX_REASON = 1000
MAX_RULE_KEY = 200  # a longer spelling is indexed by its hash
MAX_FIGURE = 2**63 - 1  # a saved pattern's width, height and population are database integers


class Allowance(NamedTuple):
    patterns: int
    megabytes: int


GUEST_ALLOWANCE = Allowance(patterns=500, megabytes=100)
ACCOUNT_ALLOWANCE = Allowance(patterns=10_000, megabytes=1000)

MAX_GENERATIONS = 10**18
MAX_SERIES_STEPS = 1_000_000  # an answer of some megabytes

MAX_PIECES = 50_000  # of a pattern whose parts are indexed, at 16 bytes each
MAX_KINDS_OF_PIECE = 2000  # each is a row
MAX_MATCHES = 1000  # that are listed for one pattern
