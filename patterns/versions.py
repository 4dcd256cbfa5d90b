"""What a pattern came from, and what came from it. A fork is a version whose cells have not changed."""

from typing import NamedTuple

from common.errors import Refusal
from engine.errors import quoted
from patterns.models import SavedPattern
from patterns.sharing import Viewer

MOST_VERSIONS = 24  # that are shown in each direction; the last one's own page goes on from there


class Versions(NamedTuple):
    """Both are oldest first."""

    earlier: list[SavedPattern]
    later: list[SavedPattern]


def named_parent(slug: str, user: Viewer) -> SavedPattern:
    if parent := SavedPattern.objects.visible_to(user).filter(slug=slug).first():
        return parent
    detail = f"There is no pattern {quoted(slug)} to be its parent, or it is private."
    raise Refusal("invalid", detail, fields={"parent": [detail]})


def versions_of(pattern: SavedPattern, user: Viewer) -> Versions:
    """Only those that this person could reach from page to page, so a line ends at a version that they may not see."""
    return Versions(_earlier(pattern, user), _later(pattern, user))


def _earlier(pattern: SavedPattern, user: Viewer) -> list[SavedPattern]:
    line: list[SavedPattern] = []
    while len(line) < MOST_VERSIONS and (parent := pattern.linked_parent(user)):
        pattern = SavedPattern.objects.select_related("owner", "parent").filter(pk=parent.pk).first() or parent
        line.insert(0, pattern)
    return line


def _later(pattern: SavedPattern, user: Viewer) -> list[SavedPattern]:
    """The nearest are taken first, and among those the newest."""
    findable = SavedPattern.objects.findable_by(user).select_related("owner")
    found: list[SavedPattern] = []
    children = [pattern]
    while children := list(findable.filter(parent__in=children)[: MOST_VERSIONS - len(found)]):
        found += children
    return sorted(found, key=lambda version: version.pk)
