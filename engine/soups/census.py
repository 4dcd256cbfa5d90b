"""What a search found, as plain JSON. Censuses of different soups merge to the same result in any order."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypedDict

from engine.analysis.names import object_name

SAMPLES = 5  # of each object
LONGEST = 10
TRIAL = 100  # the soups that tell whether a rule is explosive
MOST_KINDS = 50_000
MOST_CHARACTERS = 20_000_000  # in all apgcodes together
MOST_UNDETERMINED = 1_000_000


class Find(TypedDict):
    apgcode: str
    name: str
    count: int
    samples: list[int]  # the lowest numbers of the soups that make it


class Lifespan(TypedDict):
    soup: int
    generations: int  # until it settles or dies


class Census(TypedDict):
    soups: int
    census: list[Find]  # the commonest first
    longest: list[Lifespan]
    undetermined: list[int]  # the soups that did not settle. None of their objects is counted


def merge(censuses: Iterable[Census] = ()) -> Census:
    """The census of all of their soups, which must differ."""
    soups, names, counts = 0, {}, Counter[str]()
    samples: dict[str, list[int]] = defaultdict(list)
    lifespans, undetermined = [], []
    for census in censuses:
        soups += census["soups"]
        lifespans += census["longest"]
        undetermined += census["undetermined"]
        for find in census["census"]:
            code = find["apgcode"]
            names[code] = find["name"]
            counts[code] += find["count"]
            samples[code] += find["samples"]
    finds = [
        Find(apgcode=code, name=names[code], count=counts[code], samples=sorted(samples[code])[:SAMPLES])
        for code in sorted(counts, key=lambda code: (-counts[code], code))
    ]
    return Census(soups=soups, census=finds, longest=longest_of(lifespans), undetermined=sorted(undetermined))


def longest_of(lifespans: list[Lifespan]) -> list[Lifespan]:
    return sorted(lifespans, key=lambda each: (-each["generations"], each["soup"]))[:LONGEST]


def to_beat(longest: list[Lifespan]) -> int:
    """The generations that a soup must reach to have a chance of a place."""
    return longest[-1]["generations"] if len(longest) == LONGEST else 0


def is_explosive(census: Census) -> bool:
    """Whether over a fifth of the first TRIAL soups did not settle. A search of such a rule should stop after those.

    Among a few soups, one or two that did not are taken for chance.
    """
    tried, unsettled = min(census["soups"], TRIAL), sum(number < TRIAL for number in census["undetermined"])
    return 5 * unsettled > tried and unsettled >= min(tried, 5)


def is_full(census: Census) -> bool:
    """Whether a search should stop to keep within its memory. In some rules every soup makes a new, large object."""
    return (
        len(census["census"]) >= MOST_KINDS
        or len(census["undetermined"]) >= MOST_UNDETERMINED
        or sum(len(find["apgcode"]) for find in census["census"]) >= MOST_CHARACTERS
    )


def name_of(apgcode: str) -> str:
    kind, size = apgcode[1], int(apgcode[2:].partition("_")[0])
    return object_name(apgcode, size, 1 if kind == "s" else size, moves=kind == "q")
