"""What the rooms' views share: finding the room, checking powers, and turning refusals into responses."""

from functools import cached_property
from typing import Any

from rest_framework.exceptions import NotAuthenticated
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.response import Response

from patterns.api.errors import ApiError
from rooms.access import Access, look_up
from rooms.ask import Unreachable
from rooms.commands import Power
from rooms.models import Room
from rooms.refusal import Answer, Refusal

STATUSES = {
    **dict.fromkeys(("forbidden", "removed", "locked"), 403),
    "not_found": 404,
    **dict.fromkeys(("board_changed", "generations_ran", "nothing_to_undo", "nothing_to_redo"), 409),
    **dict.fromkeys(("too_many_rooms", "too_many_snapshots"), 409),
}


def status_of(answer: Answer) -> int:
    return 200 if answer["type"] == "ack" else STATUSES.get(answer["code"], 400)


def unreachable(**facts: Any) -> ApiError:
    return ApiError(503, "unavailable", "The room's worker did not answer. Try again.", retry_after=1, **facts)


class RoomsView(GenericAPIView[Any]):
    permission_classes = (IsAuthenticatedOrReadOnly,)
    filter_backends = ()

    def handle_exception(self, error: Exception) -> Response:
        if isinstance(error, Refusal):
            error = ApiError(STATUSES.get(error.code, 400), error.code, error.detail, **error.facts)
        return super().handle_exception(unreachable() if isinstance(error, Unreachable) else error)


class OneRoomView(RoomsView):
    @cached_property
    def access(self) -> Access:
        # Whoever acts in a room is a member, so that the owner can see and stop them.
        return look_up(self.kwargs["slug"], self.request.user, join=self.request.method == "POST")

    @property
    def room(self) -> Room:
        return self.access.room

    def require(self, power: Power) -> None:
        access = self.access
        if not self.request.user.is_authenticated:
            raise NotAuthenticated
        access.require(power)
