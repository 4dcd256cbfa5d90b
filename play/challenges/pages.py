"""The list of challenges, the page that a challenge's link opens, and the wall."""

from typing import Any
from urllib.parse import urlsplit

import msgspec
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from common.addresses import public_address, qr_code
from play.challenges.attempts import find_attempt
from play.challenges.models import Attempt, Challenge


def card_of(challenge: Challenge) -> dict[str, Any]:
    """What a page's script needs to draw a challenge."""
    terms = challenge.terms
    marks = msgspec.to_builtins({"area": terms.area, "goal": terms.goal})
    return {"slug": challenge.slug, "picture": challenge.picture, **marks}


@require_safe
@ensure_csrf_cookie
def challenge_list(request: HttpRequest) -> HttpResponse:
    person: Any = request.user
    listed = list(Challenge.objects.listed_for(person).defer("start"))
    attempted = Challenge.objects.for_person(person).filter(attempts__pupil=person.pk, author__isnull=False)
    given = list(attempted.exclude(author=person.pk).defer("start").distinct().order_by("-id")) if person.pk else []
    course = [challenge for challenge in listed if not challenge.author_id]
    unsolved = [challenge for challenge in course if not challenge.solved]  # type: ignore[attr-defined]
    context = {
        "course": course,
        "own": listed[len(course) :],
        "given": given,
        "done": len(course) - len(unsolved),
        "next": unsolved[0] if unsolved else None,
        "cards": [card_of(challenge) for challenge in listed + given],
    }
    return render(request, "challenges/list.html", context)


@require_safe
@ensure_csrf_cookie
def invitation(request: HttpRequest, slug: str) -> HttpResponse:
    challenge = get_object_or_404(Challenge, slug=slug)
    is_author = challenge.is_by(request.user.pk)
    attempt = find_attempt(challenge, request.user) if request.user.is_authenticated else None
    if attempt and attempt.room and not is_author:
        return redirect(attempt.room)
    context = {"challenge": challenge, "is_author": is_author, "cards": [card_of(challenge)]}
    if request.user.pk and Attempt.objects.filter(pupil=request.user.pk, challenge__author__isnull=False).exists():
        context["known_name"] = str(request.user)  # any other guest has only a made-up one
    return render(request, "challenges/invitation.html", context)


@require_safe
@ensure_csrf_cookie
def wall(request: HttpRequest, slug: str) -> HttpResponse:
    challenge = get_object_or_404(Challenge, slug=slug)
    if not challenge.is_by(request.user.pk):
        raise PermissionDenied("Only the challenge's author may see its wall.")
    link = public_address(request, challenge.get_absolute_url())
    context = {
        "challenge": challenge,
        "cards": [card_of(challenge)],
        "link": link,
        "qr": qr_code(link),
        "is_local": urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1"),
        "has_pupils": challenge.pupils_attempts().exists(),
    }
    return render(request, "challenges/wall.html", context)


urlpatterns = [
    path("challenges", challenge_list),
    path("c/<slug:slug>", invitation),
    path("c/<slug:slug>/wall", wall),
]
