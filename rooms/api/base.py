"""What the rooms' views share: finding the room, checking powers, and saying that its worker is silent."""

from functools import cached_property
from typing import Any

from rest_framework.exceptions import NotAuthenticated
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.response import Response

from common.errors import Refusal
from rooms.access import Access, look_up
from rooms.ask import Unreachable
from rooms.commands import Power
from rooms.models import Room


def unreachable(**facts: Any) -> Refusal:
    return Refusal("unavailable", "The room's worker did not answer. Try again.", retry_after=1, **facts)


class RoomsView(GenericAPIView[Any]):
    permission_classes = (IsAuthenticatedOrReadOnly,)
    filter_backends = ()

    def handle_exception(self, error: Exception) -> Response:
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
