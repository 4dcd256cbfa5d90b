"""Search, filters and sorting, for the API and the gallery alike."""

import re
from typing import Any

import django_filters as filters
from django import forms
from django.contrib.auth import get_user_model
from django.core.validators import EMPTY_VALUES
from django.db import connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.expressions import Combinable
from django.db.models.lookups import Exact, GreaterThanOrEqual, LessThanOrEqual

from common import text
from common.api.paging import with_first
from engine.errors import LifeError
from engine.rule import Rule
from patterns.computing.work import key_of
from patterns.limits import MAX_FIGURE, MAX_TAGS
from patterns.models import Category, Kind, SavedPattern, Term
from patterns.search import Figure, read_query, singulars, speeds_meant_by
from patterns.sharing import Visibility, owned_by

Patterns = QuerySet[SavedPattern]

UNKNOWN_TABLE = (
    "That rule is not known. Tables may share a name, so for someone's own, follow the link on one of its patterns' "
    "pages, or give its rule_key."
)
COMMON = 6000  # patterns with a term
SORTED = 1000  # patterns with a period
PERIOD_TESTS = {"period": Exact, "min_period": GreaterThanOrEqual, "max_period": LessThanOrEqual}
ANALYSED = ("kind", *PERIOD_TESTS, "speed", "apgcode")  # the filters by what analysis finds
SIZES = {"tiny": (0, 16), "small": (17, 64), "medium": (65, 512), "large": (513, MAX_FIGURE)}  # by the longer side
SIZE_CHOICES = [
    ("tiny", "Up to 16 cells across"),
    ("small", "17 to 64 across"),
    ("medium", "65 to 512 across"),
    ("large", "Over 512 across"),
]
ORDERINGS = {  # the value of `ordering`: its label, and the field
    "-created": ("Newest", "-id"),
    "-likes": ("Most liked", "-like_count"),
    "name": ("Name, A to Z", "name"),
    "population": ("Fewest cells", "population"),
    "-population": ("Most cells", "-population"),
    "created": ("Oldest", "id"),
    "likes": ("Least liked", "like_count"),
    "-name": ("Name, Z to A", "-name"),
}


class RuleField(forms.CharField):
    def to_python(self, value: Any) -> str:
        """The rule's key."""
        typed = (value or "").strip()
        try:
            return typed and key_of(Rule.parse(typed))
        except LifeError as error:
            if key := re.search(r"@[0-9a-f]{32}$", typed):
                return key[0]
            raise forms.ValidationError(UNKNOWN_TABLE if "missing_rule" in error.facts else error.detail) from None


class RuleFilter(filters.CharFilter):  # type: ignore[misc]
    field_class = RuleField


class SpeedField(forms.CharField):
    def clean(self, value: Any) -> list[str]:
        typed = super().clean(value)
        if typed and not speeds_meant_by(typed):
            raise forms.ValidationError("Write it like c/4, 2c/5 orthogonal or (2,1)c/6.")
        return speeds_meant_by(typed)


class SpeedFilter(filters.CharFilter):  # type: ignore[misc]
    field_class = SpeedField


class RepeatedField(forms.CharField):
    """A parameter that may be given several times."""

    widget = forms.MultipleHiddenInput

    def clean(self, value: Any) -> list[str]:
        values = dict.fromkeys(filter(None, map(super().clean, value or ())))
        if len(values) > MAX_TAGS:
            raise forms.ValidationError(f"No pattern has more than {MAX_TAGS}.")
        return list(values)


class RepeatedFilter(filters.CharFilter):  # type: ignore[misc]
    field_class = RepeatedField


class CountFilter(filters.NumberFilter):  # type: ignore[misc]
    field_class = forms.IntegerField

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, min_value=0, max_value=MAX_FIGURE, **options)


def starting_with(word: str) -> Q:
    if connection.vendor == "sqlite":  # its LIKE ignores case, and so cannot use the index
        return Q(text__gte=word, text__lt=word + "\U0010ffff")
    return Q(text__startswith=word)


def having_terms(patterns: Patterns, conditions: list[Q]) -> Patterns:
    """Start from the rarest term if it is rare. If all are common, going down the list soon fills a page."""
    terms = [Term.objects.filter(condition) for condition in conditions]
    if connection.vendor == "sqlite":  # PostgreSQL has the statistics to choose for itself
        counts = [each[:COMMON].count() for each in terms]
        if min(counts) < COMMON:
            patterns = patterns.filter(pk__in=terms.pop(counts.index(min(counts))).values("pattern"))
    return patterns.filter(*(Exists(each.filter(pattern=OuterRef("pk"))) for each in terms))


def saying(word: str) -> Q:
    """The terms that begin with the word, or are its singular."""
    return starting_with(word) | Q(text__in=singulars(word))


def having_period(**lookups: int) -> Q:
    """Either of a pattern's periods. Two indexes need a sort, so a common one is met sooner by going down the list."""

    def meeting(period: Combinable) -> Q:
        return Q(*(PERIOD_TESTS[lookup](period, value) for lookup, value in lookups.items()))

    own, other = meeting(F("period")), meeting(F("other_period"))
    if not SavedPattern.objects.filter(other).exists():
        return own
    is_common = connection.vendor == "sqlite" and SavedPattern.objects.filter(own).order_by()[:SORTED].count() == SORTED
    return own | (meeting(F("other_period") + 0) if is_common else other)  # no index serves a sum


def having_figure(figure: Figure) -> Q:
    """A period or a speed as analysis found it, or as someone put it: many a gun is named for its stream."""
    words = text.words(figure.typed)
    said = Q(*(Q(pk__in=Term.objects.filter(text=word).values("pattern")) for word in words))
    found = having_period(period=int(figure.values[0])) if figure.field == "period" else Q(speed__in=figure.values)
    return found | said & (Q(name__icontains=figure.typed) if words[1:] else Q())


def named(query: str) -> Q:
    """Those that are called just that, or its singular."""
    name = Term.for_name(query)
    return Q(pk__in=Term.objects.filter(text__in=[name, *singulars(name)]).values("pattern"))


class PatternFilter(filters.FilterSet):  # type: ignore[misc]
    """Give it a queryset of what may be shown: `listed()` or `findable_by(user)`."""

    q = filters.CharFilter(
        method="search", label="Search", help_text="Words or their beginnings, and figures such as p30 and c/4."
    )
    tag = RepeatedFilter(method="tagged", label="Tag", help_text="Repeat it for patterns that have all of several.")
    owner = filters.CharFilter(method="saved_by", label="Owner", help_text="A username.")
    mine = filters.BooleanFilter(method="owned", label="Mine", help_text="Only your own, whatever their visibility.")
    visibility = filters.ChoiceFilter(choices=Visibility.choices)
    rule = RuleFilter(
        "rule_key", label="Rule", help_text="In any spelling (B36/S23, 23/36, HighLife), or a `rule_key`."
    )
    kind = filters.ChoiceFilter(choices=Kind.choices)
    period = CountFilter(
        method="periodic", label="Period", help_text="Its own, its stream's, or that of what it turns into."
    )
    min_period = CountFilter(method="periodic", label="Period from")
    max_period = CountFilter(method="periodic", label="Period up to")
    speed = SpeedFilter(lookup_expr="in", label="Speed", help_text="Such as c/4, 2c/5 orthogonal or (2,1)c/6.")
    apgcode = filters.CharFilter(label="apgcode", help_text="Such as xq4_153.")
    size = filters.ChoiceFilter(method="sized", choices=SIZE_CHOICES, label="Size", empty_label="Any")
    min_population = CountFilter("population", "gte", label="Cells from")
    max_population = CountFilter("population", "lte", label="Cells up to")
    preset = filters.BooleanFilter("is_preset", label="Classics")
    category = filters.ChoiceFilter(
        method="shelved", choices=Category.choices, label="Category", help_text="Of presets."
    )
    ordering = filters.ChoiceFilter(
        method="ordered", choices=[(value, label) for value, (label, _) in ORDERINGS.items()], label="Sort by"
    )

    class Meta:
        model = SavedPattern
        fields = ()

    def awaiting_analysis(self) -> int | None:
        """How many patterns meet all else that is asked, but may be missing until analysed. None if that cannot be."""
        asked = self.form.cleaned_data if self.is_valid() else {}
        words, figures = read_query(asked.get("q") or "")
        if not figures and all(asked.get(name) in EMPTY_VALUES for name in ANALYSED):
            return None
        if not (waiting := self.queryset.filter(kind="")).exists():
            return 0
        rest = self.data.copy()
        for name in ANALYSED:
            rest.pop(name, None)
        rest["q"] = " ".join(words)
        return int(type(self)(rest, queryset=waiting, request=self.request).qs.count())

    def search(self, patterns: Patterns, _: str, query: str) -> Patterns:
        words, figures = read_query(query)
        if not words and not figures:
            return patterns.none()
        patterns = having_terms(patterns, list(map(saying, words))) if words else patterns
        patterns = patterns.filter(*map(having_figure, figures))
        return patterns if self.form.cleaned_data.get("ordering") else with_first(patterns, named(query))

    def tagged(self, patterns: Patterns, _: str, tags: list[str]) -> Patterns:
        return having_terms(patterns, [Q(text=Term.for_tag(text.tag(tag))) for tag in tags])

    def saved_by(self, patterns: Patterns, _: str, username: str) -> Patterns:
        owner = get_user_model().objects.named(username)
        return patterns.filter(owner=owner) if owner else patterns.none()

    def owned(self, patterns: Patterns, _: str, mine: bool) -> Patterns:
        return patterns.filter(owned_by(self.request.user)) if mine and self.request else patterns

    def periodic(self, patterns: Patterns, name: str, _: int) -> Patterns:
        """The first of these filters applies all, since one and the same period must meet them."""
        given = {key: value for key in PERIOD_TESTS if (value := self.form.cleaned_data.get(key)) is not None}
        if name != next(iter(given)):
            return patterns
        return patterns.filter(having_period(**given))

    def sized(self, patterns: Patterns, _: str, size: str) -> Patterns:
        least, most = SIZES[size]
        return patterns.filter(Q(width__gte=least) | Q(height__gte=least), width__lte=most, height__lte=most)

    def shelved(self, patterns: Patterns, _: str, category: str) -> Patterns:
        return patterns.filter(is_preset=True, category=category)

    def ordered(self, patterns: Patterns, _: str, ordering: str) -> Patterns:
        return patterns.order_by(ORDERINGS[ordering][1])
