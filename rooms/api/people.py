"""The owner's routes: members, who may draw, and invitations."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from common.addresses import public_address, qr_code
from common.api.fields import validated
from rooms import services
from rooms.api.base import OneRoomView
from rooms.api.serializers import DrawingSerializer, LinksSerializer, MemberSerializer, RoleSerializer
from rooms.commands import Power
from rooms.models import Member
from rooms.signals import removing


class MemberListView(OneRoomView):
    serializer_class = MemberSerializer
    queryset = Member.objects.none()

    @extend_schema(responses=MemberSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List everyone who has joined. For the owner."""
        self.require(Power.MANAGE)
        page = self.paginate_queryset(self.room.members.select_related("user").order_by("pk"))
        return self.get_paginated_response(MemberSerializer(page, many=True).data)

    @extend_schema(operation_id="rooms_members_update_all", request=RoleSerializer, responses={204: None})
    def patch(self, request: Request, slug: str) -> Response:
        """Give everyone one role, and make it the room's default. For the owner."""
        self.require(Power.MANAGE)
        services.give_everyone(self.room, validated(RoleSerializer, request.data)["role"])
        return Response(status=status.HTTP_204_NO_CONTENT)


class MemberView(OneRoomView):
    serializer_class = MemberSerializer

    def patch(self, request: Request, slug: str, id: int) -> Response:
        """Promote, demote, mute or remove someone, or undo that. For the owner."""
        self.require(Power.MANAGE)
        member = get_object_or_404(self.room.members, user=id)
        form = MemberSerializer(member)
        changes = validated(MemberSerializer, request.data, partial=True)
        if changes.get("removed"):
            removing.send(Member, member=member)
        form.update(member, changes)
        return Response(form.data)


class DrawingView(OneRoomView):
    @extend_schema(request=DrawingSerializer, responses={204: None})
    def put(self, request: Request, slug: str) -> Response:
        """Say who may draw, whichever way and whenever they come in. For the owner."""
        self.require(Power.MANAGE)
        services.set_drawing(self.room, validated(DrawingSerializer, request.data)["drawing"])
        return Response(status=status.HTTP_204_NO_CONTENT)


class LinksView(OneRoomView):
    @extend_schema(responses=LinksSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Get the room's address, edit link and view link, each with its QR code. For the owner."""
        self.require(Power.MANAGE)
        room = self.room
        # A key rides in the fragment, which browsers do not send, so that it stays out of logs.
        return Response(
            {
                "address": self.link(room.get_absolute_url()),
                "editor": self.link("/join", f"#{room.editor_key}"),
                "viewer": self.link("/join", f"#{room.viewer_key}"),
            }
        )

    @extend_schema(request=RoleSerializer, responses=LinksSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Replace the edit link or the view link. For the owner."""
        self.require(Power.MANAGE)
        services.replace_link(self.room, validated(RoleSerializer, request.data)["role"])
        return self.get(request, slug)

    def link(self, path: str, fragment: str = "") -> dict[str, str]:
        url = public_address(self.request, path) + fragment
        return {"url": url, "qr": qr_code(url)}
