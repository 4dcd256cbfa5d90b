"""Making, listing, changing and copying rooms."""

from typing import Any

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.db.models.functions import Now
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import status
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from common.api.fields import differs, validated, validated_query
from common.api.files import StatesSerializer
from common.api.throttles import asker_of
from common.errors import Refusal
from rooms import boards, services
from rooms.access import Access, access_of
from rooms.api.base import OneRoomView, RoomsView
from rooms.api.serializers import (
    ForkSerializer,
    JoinedRoomSerializer,
    JoinSerializer,
    ListQuerySerializer,
    NewRoomSerializer,
    RoomSerializer,
)
from rooms.commands import Power
from rooms.machine.budget import Budget
from rooms.machine.referee import KINDS
from rooms.models import Member, Room, Visibility
from rooms.orders import saved_pattern


def describe(request: Request, access: Access, code: int = status.HTTP_200_OK) -> Response:
    return Response(RoomSerializer(access.room, context={"request": request, "access": access}).data, code)


def created(request: Request, room: Room) -> Response:
    return describe(request, access_of(room, request.user, None), status.HTTP_201_CREATED)


class RoomListView(RoomsView):
    serializer_class = RoomSerializer
    queryset = Room.objects.none()
    throttle_scope = "rooms"

    @extend_schema(operation_id="rooms_list", parameters=[ListQuerySerializer], responses=RoomSerializer(many=True))
    def get(self, request: Request) -> Response:
        """List the public rooms that someone is watching, or your own."""
        own = Member.objects.filter(user=request.user.pk)
        rooms = self.mine(own) if validated_query(ListQuerySerializer, request)["mine"] else self.live(own)
        rooms = rooms.select_related("owner", "origin").prefetch_related(Prefetch("members", own, "own_memberships"))
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(rooms), many=True).data)

    def mine(self, own: QuerySet[Member]) -> QuerySet[Room]:
        if not self.request.user.is_authenticated:
            raise NotAuthenticated
        joined = own.filter(removed=False).exclude(room__visibility=Visibility.PRIVATE, assigned="", invited="")
        personal = own.filter(room__summary__play__in=[kind for kind, referee in KINDS.items() if referee.is_personal])
        joined = joined.exclude(pk__in=personal)
        return Room.objects.filter(Q(owner=self.request.user.pk) | Q(pk__in=joined.values("room")))

    def live(self, own: QuerySet[Member]) -> QuerySet[Room]:
        watched = Room.objects.filter(visibility=Visibility.PUBLIC, leased_until__gt=Now(), summary__viewers__gt=0)
        return watched.filter(~Exists(own.filter(room=OuterRef("pk"), removed=True)), locked=False)

    @extend_schema(
        request=NewRoomSerializer,
        parameters=[StatesSerializer],
        responses={201: RoomSerializer},
        examples=[OpenApiExample("A torus", {"name": "Period 3", "width": 128, "height": 96}, request_only=True)],
    )
    def post(self, request: Request) -> Response:
        """Make a room. It is paused, and empty unless a pattern is named."""
        fields = validated(NewRoomSerializer, request.data)
        shape: dict[str, Any] = {name: fields.pop(name, None) for name in ("rule", "topology", "width", "height")}
        shape["colours"] = fields.pop("colours", False)
        saved = saved_pattern(fields.pop("pattern"), request.user) if "pattern" in fields else None
        all_states = validated_query(StatesSerializer, request)["all_states"] or bool(saved and saved.all_states)
        board = boards.new_board(saved.source if saved else None, all_states, asker=asker_of(request), **shape)
        fields["referee"] = Budget(**budget) if (budget := fields.pop("budget", None)) else None
        name = fields.pop("name", "") or (saved.name if saved else "")
        return created(request, boards.create_room(request.user, board, name=name, origin=saved, **fields))


class RoomView(OneRoomView):
    serializer_class = RoomSerializer

    def get(self, request: Request, slug: str) -> Response:
        """Describe a room."""
        return describe(request, self.access)

    def patch(self, request: Request, slug: str) -> Response:
        """Change a room's name, or who may do what in it. For its owner."""
        self.require(Power.MANAGE)
        changes = validated(RoomSerializer, request.data, partial=True)
        shape = {key: self.room.summary[key] for key in ("rule", "topology", "width", "height")}
        if differs(request.data, shape | {"colours": self.room.summary.get("colours", False)}):
            detail = "The rule, topology, size and colours belong to the board. Send it a `configure` command."
            raise Refusal("invalid", detail)
        services.change_room(self.room, **changes)
        return describe(request, self.access)

    def delete(self, request: Request, slug: str) -> Response:
        """Delete a room. For its owner."""
        self.require(Power.MANAGE)
        self.room.delete()
        return Response(status=status.HTTP_204_NO_CONTENT)


class ForkView(OneRoomView):
    throttle_scope = "rooms"

    @extend_schema(request=ForkSerializer, responses={201: RoomSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Make a room of your own from this board as it is now."""
        name = validated(ForkSerializer, request.data).get("name") or f"Copy of {self.room.name}"
        board, origin = boards.copy_board(self.room), self.room.origin_for(request.user)
        return created(request, boards.create_room(request.user, board, name=name, origin=origin))


class JoinView(RoomsView):
    @extend_schema(request=JoinSerializer, responses=JoinedRoomSerializer)
    def post(self, request: Request) -> Response:
        """Join a room by the key of an edit link or a view link."""
        access, notices = services.join_by_key(validated(JoinSerializer, request.data)["key"], request.user)
        context = {"request": request, "access": access, "notices": notices}
        return Response(JoinedRoomSerializer(access.room, context=context).data)
