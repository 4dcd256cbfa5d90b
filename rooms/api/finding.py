"""Finding the copies of an object on a room's board."""

from typing import Any

import msgspec
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from common.api import files
from common.api.throttles import asker_of
from jobs import queue
from patterns.api.serializers import PlaceSerializer
from rooms import limits, work
from rooms.access import look_up
from rooms.api.base import RoomsView
from rooms.ask import ask_and_wait
from rooms.messages import GetPattern, PatternCopy


class CopiesSerializer(serializers.Serializer[Any]):
    generation = serializers.IntegerField()
    count = serializers.IntegerField()
    matches = PlaceSerializer(many=True, help_text=f"The first {limits.MAX_COPIES:,}, in the board's coordinates.")


class FindView(RoomsView):
    # It only reads, and is a POST because it takes a file.
    permission_classes = (AllowAny,)  # type: ignore[assignment]
    parser_classes = files.FILE_PARSERS
    throttle_scope = "computing"

    @extend_schema(request=files.file_request(), responses=CopiesSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Find the object in a file wherever it stands separate on the board, in any orientation or phase."""
        room, part = look_up(slug, request.user, join=False).room, files.source_of(request)
        copy = ask_and_wait(room.pk, GetPattern(), PatternCopy)
        if copy.packed is None:
            raise limits.too_large_to_transfer()
        found = queue.run(work.find, msgspec.msgpack.encode((part, copy.packed, copy.torus)), asker=asker_of(request))
        return Response({"generation": copy.figures["generation"], **found})
