"""Where staff stop or delete a search. A seed is the only text in one that a person has chosen."""

from typing import TYPE_CHECKING

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from patterns.searches import shards
from patterns.searches.models import Search

if TYPE_CHECKING:
    SearchAdminBase = admin.ModelAdmin[Search]
else:
    SearchAdminBase = admin.ModelAdmin


@admin.register(Search)
class SearchAdmin(SearchAdminBase):
    list_display = ("slug", "rule", "symmetry", "seed", "owner", "visibility", "state", "soups_done", "created")
    list_filter = ("state", "visibility")
    list_select_related = ("owner",)
    search_fields = ("=slug", "rule", "seed", "owner__username")
    fields = list_display
    actions = ("cancel_searches",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Search | None = None) -> bool:
        """Saving a row would write over the shards that have been counted since it was read."""
        return False

    @admin.action(description="Cancel selected searches", permissions=["delete"])
    def cancel_searches(self, request: HttpRequest, searches: QuerySet[Search]) -> None:
        for search in searches:
            shards.cancel(search)
