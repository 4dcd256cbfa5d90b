"""One pattern's page, the page that uploads one, and the bare player that other sites may frame."""

from django.contrib.auth.models import AnonymousUser
from django.core.validators import slug_re
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from common.addresses import public_address
from common.embeds import embed_snippet, embeddable, not_shown
from engine import Rule
from engine.analysis.copies import MAX_CELLS, MAX_SIDE
from engine.analysis.names import counted
from engine.formats import FORMATS
from patterns import downloads, limits, parts
from patterns.models import Kind, SavedPattern
from patterns.versions import versions_of


def on_plane(pattern: SavedPattern) -> str:
    """What it would do on the infinite plane, if that is not what it does on its grid."""
    summary = str(pattern.identity.get("summary", "")).partition(" (on the infinite plane")[0].partition(": ")[0]
    is_known = pattern.identity.get("kind") != Kind.UNDETERMINED
    return summary if is_known and not pattern.summary.startswith(summary) else ""


def formats_of(pattern: SavedPattern) -> dict[str, str]:
    """The downloads to offer. Formats of two states are for rules of two."""
    has_two_states = pattern.has_spelled_rule and Rule.parse(pattern.rule).states == 2
    unfit = [name for name, format in FORMATS.items() if not (format.holds_states or has_two_states)]
    return {name: label for name, label in downloads.LABELS.items() if name not in unfit}


@require_safe
def pattern(request: HttpRequest, slug: str) -> HttpResponse:
    person = request.user
    shown = get_object_or_404(SavedPattern.objects.visible_to(person).select_related("owner", "parent"), slug=slug)
    headline, _, census = shown.summary.partition(": ")
    context = {
        "pattern": shown,
        "headline": headline,
        "census": census,
        "on_plane": on_plane(shown),
        "output": ", ".join(counted(each["count"], each["name"]) for each in shown.behaviour.get("output") or ()),
        "may_be_part": 0 < shown.population <= MAX_CELLS and max(shown.width, shown.height) <= MAX_SIDE,
        "made_of": parts.made_of(shown),
        "is_owner": shown.is_owned_by(person),
        "is_liked": person.is_authenticated and shown.likes.filter(person=person).exists(),
        "parent": shown.credited_parent(person),
        "linked_parent": shown.linked_parent(person),
        "versions": versions_of(shown, person),
        "address": public_address(request, shown.get_absolute_url()),
        "picture": public_address(request, shown.thumbnail_url),
        "snippet": embed_snippet(request, shown.get_absolute_url(), shown.name),
        "file_stem": downloads.file_stem(shown),
        "formats": formats_of(shown),
        "limits": limits,
    }
    return render(request, "gallery/pattern.html", context)


@require_safe
def upload(request: HttpRequest) -> HttpResponse:
    slug = request.GET.get("parent", "")
    visible = SavedPattern.objects.visible_to(request.user)
    parent = visible.filter(slug=slug).first() if slug_re.fullmatch(slug) else None
    return render(request, "gallery/upload.html", {"limits": limits, "parent": parent})


@require_safe
@embeddable
def embed(request: HttpRequest, slug: str) -> HttpResponse:
    if shown := SavedPattern.objects.visible_to(AnonymousUser()).filter(slug=slug).first():
        return render(request, "embeds/pattern.html", {"shown": shown})
    return not_shown(request, "pattern", "It is private, or it has been deleted.")
