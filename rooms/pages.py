"""The room's page, its embed, its thumbnail, and the page that an invitation opens."""

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe
from django.views.generic import TemplateView

from common.addresses import public_address
from common.embeds import embed_snippet, embeddable, not_shown
from common.errors import Refusal, status_of
from rooms.access import look_up
from rooms.commands import Power
from rooms.machine.referee import KINDS
from rooms.models import Thumbnail


@require_safe
@ensure_csrf_cookie
def room_page(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        room = look_up(slug, request.user).room
    except Refusal as refusal:
        return render(request, "turned_away.html", {"refusal": refusal}, status=status_of(refusal.code))
    # A kind of play may have a page of its own, which extends the room's.
    templates = [f"play/{room.play}.html", "room.html"]
    page = room.get_absolute_url()
    to_share = {"address": public_address(request, page), "snippet": embed_snippet(request, page, room.name)}
    has_drawing = Power.DRAW in KINDS[room.play].powers
    return render(request, templates, {"room": room, "has_drawing": has_drawing, **to_share})


@require_safe
@embeddable
def embed(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        room = look_up(slug, AnonymousUser()).room
    except Refusal as refusal:
        return not_shown(request, "room", refusal.detail, status_of(refusal.code))
    return render(request, "embeds/room.html", {"shown": room})


@require_safe
@cache_control(private=True, max_age=5)
def thumbnail(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        room = look_up(slug, request.user).room
    except Refusal as refusal:
        raise (Http404 if refusal.code == "not_found" else PermissionDenied)(refusal.detail) from None
    return HttpResponse(bytes(get_object_or_404(Thumbnail, room=room).png), "image/png")


urlpatterns = [
    path("r/<slug:slug>", room_page, name="room"),
    path("r/<slug:slug>/embed", embed),
    path("r/<slug:slug>.png", thumbnail),
    path("join", ensure_csrf_cookie(TemplateView.as_view(template_name="join.html"))),
]
