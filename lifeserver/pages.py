"""The front page and the guide."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, re_path
from django.views.decorators.http import require_safe
from django.views.generic import RedirectView, TemplateView

from patterns.models import CLASSICS, SavedPattern

PICKS = 8


def picks() -> list[SavedPattern]:
    """The most liked patterns and, while those are few, the largest classic of each kind in turn."""
    listed = SavedPattern.objects.listed().select_related("owner")
    liked = list(listed.filter(like_count__gt=0).order_by("-like_count", "-id")[:PICKS])
    classics = list(listed.filter(is_preset=True, like_count=0).order_by("-population", "id"))
    shelves = [[classic for classic in classics if classic.category == name] for name in CLASSICS]
    return [*liked, *(shelf[turn] for turn in range(PICKS) for shelf in shelves if turn < len(shelf))][:PICKS]


@require_safe
def front(request: HttpRequest) -> HttpResponse:
    return render(request, "front.html", {"patterns": picks()})


urlpatterns = [
    path("", front),
    path("guide", TemplateView.as_view(template_name="guide.html")),
    re_path(r"^(?P<page>gallery|guide)/$", RedirectView.as_view(url="/%(page)s", query_string=True)),
    path("favicon.ico", RedirectView.as_view(url="/static/favicon.svg")),
]
