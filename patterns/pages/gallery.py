"""Lists of patterns as pages of cards."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from rest_framework.request import Request

from common.api.paging import KeysetPagination
from common.errors import Refusal
from patterns.filters import PatternFilter
from patterns.models import Kind, SavedPattern, owned_by

CARDS_A_PAGE = 24
FINER_FILTERS = ("period", "rule", "size", "tag")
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


def page_of(request: HttpRequest, patterns: QuerySet[SavedPattern]) -> dict[str, Any]:
    """The context for gallery/cards.html."""
    paging = KeysetPagination()
    paging.page_size = CARDS_A_PAGE
    try:
        rows = paging.paginate_queryset(patterns.select_related("owner"), Request(request))
    except Refusal:
        raise Http404 from None
    return {"patterns": rows, "previous": paging.get_previous_link(), "next": paging.get_next_link()}


def shelf(request: HttpRequest, name: str, patterns: QuerySet[SavedPattern]) -> HttpResponse:
    filters = PatternFilter(request.GET, patterns, request=request)
    form = filters.form
    form.fields["size"].empty_label = "Any"
    form.fields["rule"].widget.attrs["list"] = "rules"
    context = {
        "shelf": name,
        "form": form,
        "kinds": KINDS,
        "finer_filters": [form[field] for field in FINER_FILTERS],
        "is_finely_filtered": any(request.GET.get(field) for field in FINER_FILTERS),
        "is_filtered": any(request.GET.get(field) for field in form.fields if field != "ordering"),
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
def matches(request: HttpRequest) -> HttpResponse:
    """What a search by pasting found. The API does the search, since it may need a job; this shows the cards."""
    slugs = [slug for slug in request.GET.getlist("slug") if slug.isalnum()]
    patterns = SavedPattern.objects.findable_by(request.user).filter(slug__in=slugs)
    return render(request, "gallery/matches.html", page_of(request, patterns))
