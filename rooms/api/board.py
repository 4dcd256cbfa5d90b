"""Reading and changing a room's board, its history and its snapshots."""

from typing import IO, Any

import msgspec
from django.contrib.auth import get_user_model
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, extend_schema
from rest_framework import status
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response

from common.api.fields import validated, validated_query
from common.api.throttles import asker_of
from common.errors import status_of
from engine import LifeError
from engine.formats import FORMATS
from rooms import boards
from rooms.answers import Answer, refused
from rooms.api.base import OneRoomView, unreachable
from rooms.api.schema import COMMAND
from rooms.api.serializers import (
    AckSerializer,
    BoardSerializer,
    BoxSerializer,
    HistorySerializer,
    RuleSerializer,
    SnapshotSerializer,
)
from rooms.ask import Unreachable, ask_and_wait
from rooms.commands import Power, id_of, parse_command
from rooms.messages import ApplyCommands, GetHistory, GetPattern, GetRule
from rooms.models import Snapshot
from rooms.orders import order_for


def add_names(rows: list[dict[str, Any]], field: str) -> None:
    """Give each the `name` of the person whose id is in that field, or None if there is no such person any more."""
    people = get_user_model().objects.in_bulk({row[field] for row in rows} - {None})
    for row in rows:
        row["name"] = str(people[row[field]]) if row[field] in people else None


class CommandParser(JSONParser):
    """The socket's decoder, which unlike `json` refuses half of a surrogate pair."""

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        try:
            return msgspec.json.decode(stream.read())
        except (msgspec.DecodeError, UnicodeError) as error:
            raise ParseError(f"{error}.") from None


class CommandView(OneRoomView):
    parser_classes = (CommandParser,)

    @extend_schema(
        request={"application/json": COMMAND},
        responses=AckSerializer,
        examples=[
            OpenApiExample("Stamp", {"type": "stamp", "rle": "bo$2bo$3o!", "x": 10, "y": 10}, request_only=True),
            OpenApiExample("Step", {"id": "a3", "type": "step", "generations": 4}, request_only=True),
        ],
    )
    def post(self, request: Request, slug: str) -> Response:
        """Carry out a command. After a 503 it may or may not have applied: send it again with the same `id`."""
        access = self.access
        command_id = id_of(request.data)
        try:
            command = parse_command(request.data)
            command_id = command.id
            [answer] = ask_and_wait(access.room.pk, ApplyCommands([order_for(access, command)]), list[Answer])
        except LifeError as refusal:
            answer = refused(refusal, command_id)
        except Unreachable:
            raise unreachable(id=command_id) from None
        return Response(answer, 200 if answer["type"] == "ack" else status_of(answer["code"]))


class BoardView(OneRoomView):
    @extend_schema(parameters=[BoxSerializer], responses=BoardSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Get the board, or a box of it, with every acknowledged command in it."""
        question = GetPattern(**validated_query(BoxSerializer, request))
        board = boards.board_as_json(self.room, question, asker=asker_of(request))
        add_names(board.get("scores", []), "id")
        return Response(board)


class BoardFileView(OneRoomView):
    @extend_schema(
        operation_id="rooms_board_download",
        parameters=[BoxSerializer, OpenApiParameter("extension", str, OpenApiParameter.PATH, enum=list(FORMATS))],
        responses={(200, "text/plain"): OpenApiTypes.STR},
    )
    def get(self, request: Request, slug: str, extension: Any) -> HttpResponse:
        """Download the board, or a box of it."""
        question = GetPattern(**validated_query(BoxSerializer, request), names_grid=True)
        text = boards.board_as_file(self.room, question, extension, asker=asker_of(request))
        disposition = content_disposition_header(True, f"{slugify(self.room.name) or 'board'}.{extension}")
        return HttpResponse(text, "text/plain; charset=utf-8", headers={"Content-Disposition": disposition})


class RuleView(OneRoomView):
    @extend_schema(responses=RuleSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Get the room's rule, with its table if it has one of its own."""
        return Response(ask_and_wait(self.room.pk, GetRule(), dict[str, str]))


class HistoryView(OneRoomView):
    @extend_schema(responses=HistorySerializer)
    def get(self, request: Request, slug: str) -> Response:
        """List the changes on the current line of history, oldest first."""
        history = ask_and_wait(self.room.pk, GetHistory(), dict[str, Any])
        add_names(history["marks"] + history["future"], "by")
        return Response(history)


class SnapshotListView(OneRoomView):
    serializer_class = SnapshotSerializer
    queryset = Snapshot.objects.none()
    throttle_scope = "saves"

    @extend_schema(responses=SnapshotSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List a room's snapshots, newest first."""
        page = self.paginate_queryset(self.room.snapshots.defer("board"))
        return self.get_paginated_response(SnapshotSerializer(page, many=True).data)

    @extend_schema(responses={201: SnapshotSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Keep the board as it is now under a name, for the `restore` command."""
        self.require(Power.DRAW)
        snapshot = boards.take_snapshot(self.access, validated(SnapshotSerializer, request.data)["name"])
        return Response(SnapshotSerializer(snapshot).data, status.HTTP_201_CREATED)


class SnapshotView(OneRoomView):
    serializer_class = SnapshotSerializer

    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Delete a snapshot. For its author and the room's owner."""
        self.require(Power.DRAW)
        snapshot = get_object_or_404(self.room.snapshots.defer("board"), pk=id)
        if snapshot.author_id != request.user.pk:
            self.require(Power.MANAGE)
        snapshot.delete()
        return Response(status=status.HTTP_204_NO_CONTENT)
