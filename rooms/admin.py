from typing import TYPE_CHECKING, Any

from django.contrib import admin
from django.http import HttpRequest

from rooms.models import Room

RoomModelAdmin = admin.ModelAdmin[Room] if TYPE_CHECKING else admin.ModelAdmin


@admin.register(Room)
class RoomAdmin(RoomModelAdmin):  # type: ignore[misc, valid-type]
    """Lets staff take a room out of the lobby, or delete it."""

    list_display = ("name", "owner", "visibility", "created")
    list_filter = ("visibility",)
    search_fields = ("name", "slug")
    fields = ("name", "slug", "owner", "visibility", "locked")
    readonly_fields = ("slug", "owner")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, room: Room, form: Any, change: bool) -> None:
        room.save(update_fields=form.changed_data)
