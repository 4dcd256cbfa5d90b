"""Taking the census of a range of soups."""

import time
from collections.abc import Callable
from math import inf

from engine.analysis import identify
from engine.soups.census import Census, Find, Lifespan, merge, name_of
from engine.soups.seeds import Soups


def search(
    soups: Soups, numbers: range, *, seconds: float = inf, progress: Callable[[float], None] | None = None
) -> Census:
    """The census of those soups or, once `seconds` have passed, of the first of them: `soups` says how many."""
    deadline, census = time.monotonic() + seconds, merge()
    for number in numbers:
        census = merge([census, identified(soups, number)])
        if progress:
            progress(census["soups"] / len(numbers))
        if time.monotonic() > deadline:
            break
    return census


def identified(soups: Soups, number: int) -> Census:
    """The census of one soup, by `identify`."""
    identity = identify(soups.soup(number), seconds=1)
    entries = [(entry["apgcode"], entry["count"]) for entry in identity.census or []]
    if not entries and identity.kind != "dies out":
        entries = [(identity.apgcode, 1)]
    finds = [Find(apgcode=code, name=name_of(code), count=count, samples=[number]) for code, count in entries if code]
    if len(finds) < len(entries):
        return Census(soups=1, census=[], longest=[], undetermined=[number])
    lifespan = Lifespan(soup=number, generations=identity.generation or 0)
    return Census(soups=1, census=finds, longest=[lifespan], undetermined=[])
