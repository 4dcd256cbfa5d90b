"""What a search found, as plain JSON. Censuses of different soups merge to the same result in any order."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypedDict

from engine.analysis.names import object_name

SAMPLES = 5  # of each object
LONGEST = 10
TRIAL = 100  # the soups that tell whether a rule is explosive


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
    longest = sorted(lifespans, key=lambda each: (-each["generations"], each["soup"]))[:LONGEST]
    return Census(soups=soups, census=finds, longest=longest, undetermined=sorted(undetermined))


def is_explosive(census: Census) -> bool:
    """Whether most of the first TRIAL soups did not settle. A search of such a rule should stop after those."""
    return census["soups"] > 0 and 2 * sum(n < TRIAL for n in census["undetermined"]) > min(census["soups"], TRIAL)


def name_of(apgcode: str) -> str:
    kind, size = apgcode[1], int(apgcode[2:].partition("_")[0])
    return object_name(apgcode, size, 1 if kind == "s" else size, moves=kind == "q")
