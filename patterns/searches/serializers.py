"""Searches and their finds, in and out."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from common.api.errors import ErrorSerializer
from engine.rule import LIFE
from engine.soups import SYMMETRIES, merge
from jobs.models import Job
from patterns.searches import limits
from patterns.searches.finds import ORDERINGS, RARE
from patterns.searches.models import Find, Search
from patterns.searches.shards import soups_under_way
from patterns.sharing import Visibility

UNDETERMINED_IN_BRIEF = 50


class RuleField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=limits.MAX_RULE, help_text="Life-like or isotropic, in any spelling.", **options)


class SymmetryField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=40, help_text=f"One of {', '.join(SYMMETRIES)}.", **options)


class SearchFieldsSerializer(serializers.Serializer[Any]):
    visibility = serializers.ChoiceField(
        Visibility.choices, required=False, help_text="Public at first, which adds it to its rule's census."
    )


class NewSearchSerializer(SearchFieldsSerializer):
    rule = RuleField(default=str(LIFE))
    soups = serializers.IntegerField(min_value=1, help_text="How many, numbered from 0.")
    seed = serializers.CharField(
        default=None, allow_null=True, allow_blank=True, trim_whitespace=False, help_text="A new one by default."
    )
    symmetry = SymmetryField(default="C1")


class SearchQuerySerializer(serializers.Serializer[Any]):
    rule = RuleField(required=False)
    mine = serializers.BooleanField(default=False, help_text="Only your own, whatever their visibility.")


class SeriesSerializer(serializers.Serializer[Any]):
    """A search, and all that it takes to make its soups again."""

    id = serializers.CharField(source="slug")
    rule = serializers.CharField()
    symmetry = serializers.CharField()
    seed = serializers.CharField()


class LifespanSerializer(serializers.Serializer[Any]):
    soup = serializers.IntegerField()
    generations = serializers.IntegerField(help_text="Until it settles or dies.")


class ListedSearchSerializer(SeriesSerializer):
    url = serializers.SerializerMethodField()
    state = serializers.ChoiceField(Job.State.choices)
    soups = serializers.IntegerField()
    soups_done = serializers.IntegerField(help_text="Those that are in the census.")
    progress = serializers.FloatField(source="soups_done", help_text="From 0 to 1, with soups not yet in the census.")
    rate = serializers.FloatField(allow_null=True, help_text="Soups a second, on all workers together.")
    stopped = serializers.ChoiceField(Search.Stop.choices, allow_null=True, help_text="Why it ends before `soups`.")
    error = ErrorSerializer(allow_null=True, help_text="Why it failed.")
    undetermined_count = serializers.IntegerField()
    visibility = serializers.ChoiceField(Visibility.choices)
    mine = serializers.SerializerMethodField()
    created = serializers.DateTimeField()
    expires = serializers.DateTimeField(allow_null=True, help_text="Null while it runs, and if it stays for good.")

    def get_url(self, search: Search) -> str:
        return str(self.context["request"].build_absolute_uri(search.get_absolute_url()))

    def get_mine(self, search: Search) -> bool:
        return bool(search.owner_id == self.context["request"].user.pk)

    def to_representation(self, search: Search) -> dict[str, Any]:
        under_way = soups_under_way(search) if search.is_unfinished else None
        return {
            **super().to_representation(search),
            "state": search.state if under_way is None else Job.State.RUNNING,
            "progress": min(1, (search.soups_done + (under_way or 0)) / search.soups),
            "stopped": search.stopped or None,
        }


class SearchProgressSerializer(ListedSearchSerializer):
    longest = LifespanSerializer(many=True, help_text="The longest-lived soups.")
    undetermined = serializers.SerializerMethodField(help_text=f"The first {UNDETERMINED_IN_BRIEF}.")

    def get_undetermined(self, search: Search) -> list[int]:
        return list(search.undetermined[:UNDETERMINED_IN_BRIEF])


class SoupCensusEntrySerializer(serializers.Serializer[Any]):
    apgcode = serializers.CharField()
    name = serializers.CharField()
    count = serializers.IntegerField()
    samples = serializers.ListField(child=serializers.IntegerField(), help_text="The lowest soups that make it.")


class SearchSerializer(ListedSearchSerializer):
    longest = LifespanSerializer(many=True, help_text="The longest-lived soups.")
    undetermined = serializers.ListField(child=serializers.IntegerField(), help_text="The soups that did not settle.")
    census = serializers.SerializerMethodField(help_text="The commonest first.")

    @extend_schema_field(SoupCensusEntrySerializer(many=True))
    def get_census(self, search: Search) -> Any:
        return merge([search.census(search.finds.all())])["census"]


class SoupSerializer(serializers.Serializer[Any]):
    rle = serializers.CharField()


class FindQuerySerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(Find.Kind.labels, required=False)
    rare = serializers.BooleanField(default=False, help_text=f"Only those met once, or once in {RARE:,} soups at most.")
    new = serializers.BooleanField(default=False, help_text="Only those that the public gallery does not have.")
    ordering = serializers.ChoiceField(list(ORDERINGS), default="-count", help_text="`count` puts the rarest first.")

    def validate_kind(self, label: str) -> Find.Kind:
        return Find.Kind(Find.Kind.labels.index(label))


class RuleFindQuerySerializer(FindQuerySerializer):
    rule = RuleField(default=str(LIFE))
    symmetry = SymmetryField(required=False)


class FindSerializer(SoupCensusEntrySerializer):
    kind = serializers.CharField(help_text="still life, oscillator or spaceship.")
    period = serializers.IntegerField()
    rle = serializers.CharField(allow_null=True, help_text="Null if its apgcode is too long to be read.")
    search = SeriesSerializer(help_text="The first that met it. The samples are its soups.")
    in_gallery = serializers.BooleanField()
    pattern = serializers.CharField(allow_null=True, help_text="Its slug in the gallery, or else among your own.")
