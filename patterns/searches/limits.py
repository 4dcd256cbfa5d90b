"""What soup searches may take. docs/limits.md states these."""

from datetime import timedelta
from typing import Any, NamedTuple


class Allowance(NamedTuple):
    soups: int  # in one search
    hours: int  # of computing for one search, since rules differ a thousandfold in speed
    searches: int  # in a day


GUEST_ALLOWANCE = Allowance(soups=1_000_000, hours=1, searches=50)
ACCOUNT_ALLOWANCE = Allowance(soups=10_000_000, hours=10, searches=200)

UNFINISHED_PER_PERSON = 2
UNFINISHED_PER_SERVER = 200
CENSUS_BYTES = 2 * 2**20  # as JSON; under some rules every soup leaves something new
MAX_RULE = 200  # characters, which is more than the longest spelling of an isotropic rule
KEPT_FOR = timedelta(days=30)


def allowance_of(person: Any) -> Allowance:
    """A visitor would search as a guest."""
    return GUEST_ALLOWANCE if getattr(person, "is_guest", True) else ACCOUNT_ALLOWANCE
