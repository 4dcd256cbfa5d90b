"""The pages of `POST patterns/search/?part=true`."""

from typing import Any

from django.db.models import QuerySet

from common.api.paging import KeysetPagination
from engine import Box
from engine.analysis.copies import Forms
from patterns import limits
from patterns.models import SavedPattern
from patterns.parts import Uses, find_uses


class UsesPagination(KeysetPagination):
    """Newest first. Where few of many candidates hold the object, a page may be short and still have a next one."""

    def __init__(self, forms: Forms) -> None:
        self.forms, self.uses, self.is_backwards = forms, Uses({}), False

    def rows_beyond(self, queryset: QuerySet[Any], fields: list[str], edge: list[str], count: int) -> list[Any]:
        self.is_backwards = fields != self.fields
        self.uses = find_uses(
            self.forms, queryset, count, edge=int(edge[0]) if edge else None, rising=self.is_backwards
        )
        return list(queryset.filter(pk__in=self.uses.boxes).order_by(*fields))

    def places_in(self, pattern: SavedPattern) -> dict[str, Any]:
        boxes = self.uses.boxes[pattern.pk]
        matches = [Box(*box)._asdict() for box in boxes[: limits.MAX_MATCHES].tolist()]
        return {"matches": matches, "match_count": len(boxes)}

    def get_next_link(self) -> str | None:
        return self.link_from_pause(backwards=False) or super().get_next_link()

    def get_previous_link(self) -> str | None:
        return self.link_from_pause(backwards=True) or super().get_previous_link()

    def link_from_pause(self, *, backwards: bool) -> str | None:
        if self.uses.paused_at is None or backwards != self.is_backwards:
            return None
        return self.link(SavedPattern(pk=self.uses.paused_at), backwards=backwards)
