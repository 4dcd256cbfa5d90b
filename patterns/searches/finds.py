"""Adding up searches, and saying which of their finds the gallery has."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from django.db.models import Min, Q, QuerySet, Sum

from engine import Rule, read_pattern, write_pattern
from engine.formats.apgcode import LONGEST as LONGEST_APGCODE
from engine.soups.census import LONGEST
from patterns.models import SavedPattern
from patterns.searches.models import Find, Search
from patterns.sharing import Viewer

RARE = 1000  # soups for each time that an object is met, at least
ORDERINGS = {"-count": ("-total", "kind", "-size", "first"), "count": ("total", "kind", "-size", "first")}

Total = dict[str, Any]


class Tally:
    """Searches of one rule, taken together."""

    def __init__(self, rule: Rule, searches: Sequence[Search]) -> None:
        self.rule, self.searches = rule, searches
        self.soups = sum(search.soups_done for search in searches)
        self.undetermined = sum(search.undetermined_count for search in searches)

    @classmethod
    def of_search(cls, search: Search) -> "Tally":
        return cls(search.series.rule, [search])

    @classmethod
    def of_rule(cls, rule: Rule, symmetry: str | None = None) -> "Tally":
        """Its public searches. Those of one seed and symmetry ran the same soups, so only the largest counts."""
        public = Search.objects.public().brief().filter(rule=rule.text, soups_done__gt=0)
        chosen = public.filter(symmetry=symmetry) if symmetry else public
        largest = {(search.symmetry, search.seed): search for search in chosen.order_by("soups_done", "-id")}
        return cls(rule, list(largest.values()))

    def longest(self) -> list[dict[str, Any]]:
        soups = [{**each, "search": search} for search in self.searches for each in search.longest]
        return sorted(soups, key=lambda each: (-each["generations"], each["search"].pk, each["soup"]))[:LONGEST]

    def totals(
        self, *, kind: Find.Kind | None = None, rare: bool = False, new: bool = False, ordering: str = "-count"
    ) -> QuerySet[Any, Any]:
        """For each object, how often it was met, and the row of the search that met it first."""
        finds = Find.objects.filter(search__in=self.searches)
        if kind is not None:
            finds = finds.filter(kind=kind)
        if new:
            finds = finds.exclude(apgcode__in=SavedPattern.objects.listed().filter(self.of_objects()).values("apgcode"))
        totals = finds.values("key", "kind", "size").annotate(total=Sum("count"), first=Min("pk"))
        if rare:
            totals = totals.filter(total__lte=max(1, self.soups // RARE))
        return totals.order_by(*ORDERINGS[ordering])

    def of_objects(self) -> Q:
        return Q(rule_key=self.rule.key) & ~Q(apgcode="")

    def described(self, totals: Sequence[Total], viewer: Viewer) -> list[dict[str, Any]]:
        """A page of totals, with what it takes to show each, to make it again, and to find it in the gallery."""
        finds = Find.objects.in_bulk([total["first"] for total in totals])
        searches = {search.pk: search for search in self.searches}
        saved = SavedPattern.objects.filter(self.of_objects(), apgcode__in=[find.apgcode for find in finds.values()])
        listed, findable = oldest_of(saved.listed()), oldest_of(saved.findable_by(viewer))
        return [
            {
                "apgcode": find.apgcode,
                "name": find.name,
                "kind": find.get_kind_display(),
                "period": 1 if find.kind == Find.Kind.STILL_LIFE else find.size,
                "count": total["total"],
                "rle": rle_of(find.apgcode, self.rule),
                "search": searches[find.search_id],
                "samples": find.samples,
                "in_gallery": find.apgcode in listed,
                "pattern": listed.get(find.apgcode) or findable.get(find.apgcode),
            }
            for total in totals
            if (find := finds.get(total["first"]))  # unless it has just expired
        ]


@lru_cache(maxsize=256)  # a page asks for the same finds again after every shard
def rle_of(apgcode: str, rule: Rule) -> str | None:
    if len(apgcode) > LONGEST_APGCODE:
        return None
    return write_pattern(replace(read_pattern(apgcode), rule=rule, name=""))


def oldest_of(patterns: QuerySet[SavedPattern]) -> dict[str, str]:
    """For each apgcode, the slug of the first pattern that had it."""
    return dict(patterns.order_by("-id").values_list("apgcode", "slug"))
