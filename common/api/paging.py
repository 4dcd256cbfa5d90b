"""Pages that neither skip nor repeat a row when others are added or removed.

DRF's own cursor remembers one field and counts its way through ties, which goes wrong among thousands of patterns
with no likes. This one remembers the whole sort key of the row at the page's edge.
"""

from typing import Any

from django.core import signing
from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from common.api.queries import IGNORED
from common.errors import Refusal

LEADS = "leads"


def with_first(queryset: QuerySet[Any], condition: Q) -> QuerySet[Any]:
    """The rows that meet the condition and then the others, each in the queryset's order."""
    leads = ExpressionWrapper(condition, output_field=BooleanField())
    annotated: QuerySet[Any] = queryset.annotate(**{LEADS: leads})
    return annotated.order_by(f"-{LEADS}", *sort_key(queryset))


def sort_key(queryset: QuerySet[Any]) -> list[str]:
    """The queryset's order, made total by the primary key. Its fields must be the model's own, and never null."""
    fields = [str(field) for field in queryset.query.order_by or queryset.model._meta.ordering or ["-pk"]]
    if fields[-1].lstrip("-") not in ("pk", "id"):
        fields.append("-pk" if fields[-1].startswith("-") else "pk")
    return fields


def reverse(fields: list[str]) -> list[str]:
    return [field[1:] if field.startswith("-") else f"-{field}" for field in fields]


def beyond(fields: list[str], values: list[str]) -> Q:
    """The rows that come after these values, in a form that an index can serve."""
    name, lookup = (fields[0][1:], "lt") if fields[0].startswith("-") else (fields[0], "gt")
    past = Q(**{f"{name}__{lookup}": values[0]})
    if len(fields) == 1:
        return past
    return Q(**{f"{name}__{lookup}e": values[0]}) & (past | beyond(fields[1:], values[1:]))


def rows_beyond(queryset: QuerySet[Any], fields: list[str], edge: list[str], count: int) -> list[Any]:
    if fields[0].lstrip("-") != LEADS:
        return list(queryset.filter(beyond(fields, edge) if edge else Q()).order_by(*fields)[:count])
    # A query for each part can stop when the page is full. Sorting by the condition would visit every row.
    parts, rows = [True, False] if fields[0].startswith("-") else [False, True], list[Any]()
    for leads in parts[parts.index(edge[0] == "True") if edge else 0 :]:
        rows += rows_beyond(queryset.filter(**{LEADS: leads}), fields[1:], edge[1:], count - len(rows))
        edge = []
    return rows


class KeysetPagination(CursorPagination):
    """Follows the queryset's own order; newest first if it has none."""

    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 200

    def paginate_queryset(self, queryset: QuerySet[Any], request: Request, view: Any = None) -> list[Any]:  # type: ignore[override]
        self.url = request.build_absolute_uri()
        self.fields = sort_key(queryset)
        self.signer = signing.Signer(salt=f"cursor:{queryset.model._meta.label}:{self.fields}")
        size = self.get_page_size(request) or self.max_page_size
        backwards, edge = self.read_cursor(request.query_params.get(self.cursor_query_param))

        fields = reverse(self.fields) if backwards else self.fields
        rows = self.rows_beyond(queryset, fields, edge, size + 1)
        self.rows = rows[:size][::-1] if backwards else rows[:size]
        has_more = len(rows) > size
        self.has_previous, self.has_next = (has_more, bool(edge)) if backwards else (bool(edge), has_more)
        return self.rows

    def rows_beyond(self, queryset: QuerySet[Any], fields: list[str], edge: list[str], count: int) -> list[Any]:
        return rows_beyond(queryset, fields, edge, count)

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        page = super().get_paginated_response_schema(schema)
        about = "The parameters of the query that had no effect, if there were any."
        page["properties"][IGNORED] = {
            "type": "array",
            "items": {"type": "string"},
            "description": about,
            "example": [],
        }
        return page

    def read_cursor(self, cursor: str | None) -> tuple[bool, list[str]]:
        try:
            backwards, edge = self.signer.unsign_object(cursor) if cursor else (False, [])
        except signing.BadSignature:
            raise Refusal("invalid_cursor", "This cursor is not from this list. Start at page one.") from None
        return backwards, edge

    def link(self, row: Any, *, backwards: bool) -> str:
        edge = [str(getattr(row, field.lstrip("-"))) for field in self.fields]
        return replace_query_param(self.url, self.cursor_query_param, self.signer.sign_object([backwards, edge]))

    def get_next_link(self) -> str | None:
        return self.link(self.rows[-1], backwards=False) if self.has_next and self.rows else None

    def get_previous_link(self) -> str | None:
        return self.link(self.rows[0], backwards=True) if self.has_previous and self.rows else None
