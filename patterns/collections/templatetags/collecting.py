"""What a pattern's page shows of collections, which the library itself knows nothing of."""

from django import template
from django.db.models import Exists, OuterRef, QuerySet

from patterns.collections.limits import MAX_NOTE
from patterns.collections.models import Collection
from patterns.models import SavedPattern
from patterns.sharing import Viewer, owned_by

register = template.Library()


@register.simple_tag
def own_collections(user: Viewer, pattern: SavedPattern) -> QuerySet[Collection]:
    """Each says whether it `has_pattern`."""
    has_pattern = Exists(pattern.entries.filter(collection=OuterRef("pk")))
    return Collection.objects.filter(owned_by(user)).annotate(has_pattern=has_pattern)


@register.simple_tag
def longest_note() -> int:
    return MAX_NOTE
