"""A collection's page, and the lists of collections. Its owner's changes go through the API."""

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_safe

from common.addresses import public_address, qr_code
from patterns import limits
from patterns.collections.models import Collection
from patterns.pages.gallery import page_of
from patterns.sharing import owned_by


def shelf(request: HttpRequest, name: str, collections: QuerySet[Collection]) -> HttpResponse:
    page = page_of(request, collections, "collections")
    return render(request, "collections/list.html", {"shelf": name, "limits": limits, **page})


@require_safe
def public(request: HttpRequest) -> HttpResponse:
    return shelf(request, "all", Collection.objects.listed().summarised_for(request.user))


@require_safe
def mine(request: HttpRequest) -> HttpResponse:
    return shelf(request, "mine", Collection.objects.filter(owned_by(request.user)).summarised_for(request.user))


@require_safe
def collection(request: HttpRequest, slug: str) -> HttpResponse:
    person = request.user
    shown = get_object_or_404(Collection.objects.visible_to(person).select_related("owner"), slug=slug)
    address, is_owner = public_address(request, shown.get_absolute_url()), shown.is_owned_by(person)
    context = {
        "collection": shown,
        "entries": shown.entries_for(person),
        "unavailable": shown.unavailable_entries() if is_owner else (),
        "is_owner": is_owner,
        "address": address,
        "qr_code": qr_code(address),
        "limits": limits,
    }
    return render(request, "collections/collection.html", context)


urlpatterns = [path("collections", public), path("collections/mine", mine), path("collections/<slug:slug>", collection)]
