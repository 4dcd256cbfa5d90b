"""Where staff approve and hide collections."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from patterns.admin import ApprovalFilter, ShareableAdmin
from patterns.collections.models import Collection


@admin.register(Collection)
class CollectionAdmin(ShareableAdmin):
    list_display = ("name", "page", "description", "owner", "visibility", "created", "listed")
    list_filter = (ApprovalFilter, "hidden", "visibility")
    readonly_fields = ("page", "slug", "owner", "visibility", "created")
    fields = ("name", "description", "hidden", *readonly_fields)
    actions = ("approve_patterns", "hide_collections", "show_patterns")

    def page(self, collection: Collection) -> str:
        return format_html('<a href="{}">Its patterns and notes</a>', collection.get_absolute_url())

    @admin.action(description="Hide from everyone but the owner", permissions=["change"])
    def hide_collections(self, request: HttpRequest, collections: QuerySet[Collection]) -> None:
        self.message_user(request, f"Hidden: {collections.update(hidden=True)}.")
