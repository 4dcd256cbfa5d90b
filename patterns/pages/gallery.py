"""Lists of patterns as pages of cards."""

import re
from typing import Any, NamedTuple

from django.db.models import Case, QuerySet, When
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls.converters import SlugConverter
from django.views.decorators.http import require_safe
from rest_framework.request import Request

from common.api.paging import KeysetPagination
from common.errors import Refusal
from patterns.filters import PatternFilter
from patterns.models import Kind, SavedPattern
from patterns.sharing import owned_by

CARDS_A_PAGE = 24
MOST_MATCHES = KeysetPagination.max_page_size
FINER_FILTERS = ("min_period", "max_period", "speed", "rule", "size")
PLAIN_FILTERS = ("q", "kind", "ordering")  # whose controls are always in sight
KINDS = {
    Kind.STILL_LIFE: "Still lifes",
    Kind.OSCILLATOR: "Oscillators",
    Kind.SPACESHIP: "Spaceships",
    Kind.GUN: "Guns",
    Kind.PUFFER: "Puffers",
    Kind.SETTLES: "Settle down",
    Kind.DIES_OUT: "Die out",
    Kind.UNDETERMINED: "Undetermined",
}


def page_of(request: HttpRequest, shown: QuerySet[Any], name: str = "patterns") -> dict[str, Any]:
    """The context for a list of cards, such as gallery/cards.html."""
    paging = KeysetPagination()
    paging.page_size = CARDS_A_PAGE
    try:
        rows = paging.paginate_queryset(shown.select_related("owner"), Request(request))
    except Refusal:
        raise Http404 from None
    return {name: rows, "previous": paging.get_previous_link(), "next": paging.get_next_link()}


class Choice(NamedTuple):
    """A filter that is in force, and the query that is left without it."""

    name: str
    label: str
    value: str
    without: str


def choices_in(request: HttpRequest, form: Form) -> list[Choice]:
    """Whatever narrows the list is shown and can be cleared, whether or not the page has a control for it."""
    choices = []
    for field in (field for field in form if field.name not in PLAIN_FILTERS):
        values = request.GET.getlist(field.name)
        for value in dict.fromkeys(filter(None, values if field.name == "tag" else values[-1:])):
            rest = request.GET.copy()
            rest.pop("cursor", None)
            rest.setlist(field.name, [other for other in values if other != value and field.name == "tag"])
            choices.append(Choice(field.name, str(field.label), value, rest.urlencode()))
    return choices


def shelf(request: HttpRequest, name: str, patterns: QuerySet[SavedPattern]) -> HttpResponse:
    filters = PatternFilter(request.GET, patterns, request=request)
    form = filters.form
    form.fields["rule"].widget.attrs["list"] = "rules"
    form.fields["speed"].widget.attrs["placeholder"] = "c/4"
    choices = choices_in(request, form)
    context = {
        "shelf": name,
        "form": form,
        "kinds": KINDS,
        "finer_filters": [form[field] for field in FINER_FILTERS],
        "choices": choices,
        "awaiting_analysis": filters.awaiting_analysis(),
        "unseen_choices": [choice for choice in choices if choice.name not in FINER_FILTERS],
        "is_filtered": choices or request.GET.get("q") or request.GET.get("kind"),
        **page_of(request, filters.qs if filters.is_valid() else patterns.none()),
    }
    return render(request, "gallery/gallery.html", context)


@require_safe
def everything(request: HttpRequest) -> HttpResponse:
    return shelf(request, "all", SavedPattern.objects.listed())


@require_safe
def mine(request: HttpRequest) -> HttpResponse:
    return shelf(request, "mine", SavedPattern.objects.filter(owned_by(request.user)))


@require_safe
def liked(request: HttpRequest) -> HttpResponse:
    patterns = SavedPattern.objects.visible_to(request.user)
    return shelf(request, "liked", patterns.filter(likes__person=request.user.pk or 0))


@require_safe
def uses(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    """The frame for a search by a part, which its script asks of the API."""
    part = slug and get_object_or_404(SavedPattern.objects.visible_to(request.user), slug=slug)
    return render(request, "gallery/uses.html", {"part": part})


@require_safe
def matches(request: HttpRequest) -> HttpResponse:
    """What a search by pasting found. The API does the search, since it may need a job; this shows the cards."""
    slugs = [slug for slug in request.GET.getlist("slug") if re.fullmatch(SlugConverter.regex, slug)]
    place = Case(*(When(slug=slug, then=place) for place, slug in enumerate(slugs[:MOST_MATCHES])), default=0)
    patterns = SavedPattern.objects.findable_by(request.user).filter(slug__in=slugs[:MOST_MATCHES])
    patterns = patterns.annotate(place=place).order_by("place")
    return render(request, "gallery/matches.html", page_of(request, patterns))
