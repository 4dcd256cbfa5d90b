"""Where staff approve and hide collections."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from patterns.admin import ApprovalFilter, ShareableAdmin
from patterns.collections.models import Collection


@admin.register(Collection)
class CollectionAdmin(ShareableAdmin):
    list_display = ("name", "preview", "said", "owner", "visibility", "created", "listed")
    list_filter = (ApprovalFilter, "hidden", "visibility")
    readonly_fields = ("preview", "slug", "owner", "visibility", "created")
    fields = ("name", "description", "hidden", *readonly_fields)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Collection]:
        return super().get_queryset(request).prefetch_related("entries")

    @admin.display(description="Description and notes")
    def said(self, collection: Collection) -> str:
        """Also the notes that its page does not show yet, since they show as soon as their patterns are public."""
        parts = (collection.description, *(entry.note for entry in collection.entries.all()))
        return " · ".join(filter(None, parts))
