"""The routes of matches. A turn goes to the room, like any command."""

from typing import Any, get_args

from django.urls import path
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from common.api.fields import validated
from play.matches import services
from play.matches.opponent import Level
from play.matches.referee import CLOCK_SECONDS, LONGEST_CLOCK_SECONDS, Ending
from rooms.api.base import OneRoomView, RoomsView
from rooms.api.rooms import created, describe
from rooms.api.serializers import RoomSerializer


def cell_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2, **options)


class NewMatchSerializer(serializers.Serializer[Any]):
    opponent = serializers.ChoiceField(["computer"], required=False, allow_null=True)
    level = serializers.ChoiceField(get_args(Level), required=False, help_text="The computer's. `easy` by default.")
    seed = serializers.CharField(required=False, allow_null=True, max_length=100, help_text="Or a number.")
    clock = serializers.IntegerField(
        default=CLOCK_SECONDS, min_value=1, max_value=LONGEST_CLOCK_SECONDS, help_text="Seconds for each turn."
    )

    def validate(self, fields: dict[str, Any]) -> dict[str, Any]:
        if fields.pop("opponent", None):
            return {"level": "easy", **fields}
        if "level" in fields:
            raise serializers.ValidationError({"level": 'This goes with "opponent": "computer".'})
        return fields


class MoveSerializer(serializers.Serializer[Any]):
    kill = cell_field(required=False)
    birth = cell_field(required=False)
    sacrifice = serializers.ListField(child=cell_field(), required=False)


class PlayerSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    state = serializers.IntegerField(help_text="Of their cells, in the board with `states=all`.")
    population = serializers.IntegerField()
    missed = serializers.IntegerField(help_text="The turns that the clock has passed for them.")
    level = serializers.CharField(allow_null=True, help_text="Null, unless they are the computer.")


class RematchSerializer(serializers.Serializer[Any]):
    slug = serializers.CharField()
    by = serializers.IntegerField()


class MatchSerializer(serializers.Serializer[Any]):
    state = serializers.CharField(help_text="`waiting`, `playing` or `over`.")
    turn = serializers.IntegerField(allow_null=True)
    round = serializers.IntegerField()
    generation = serializers.IntegerField(help_text="The turns played so far.")
    winner = serializers.IntegerField(allow_null=True)
    players = PlayerSerializer(many=True, help_text="In seat order.")
    ending = serializers.ChoiceField(get_args(Ending), allow_null=True)
    clock = serializers.IntegerField()
    deadline = serializers.FloatField(allow_null=True, help_text="Of this turn, in seconds since 1970.")
    last_move = MoveSerializer(allow_null=True)
    invited = serializers.IntegerField(allow_null=True, help_text="For whom the empty seat is kept.")
    rematch = RematchSerializer(allow_null=True)


class MovesSerializer(serializers.Serializer[Any]):
    opening = serializers.ListField(child=serializers.ListField(child=cell_field()), help_text="Each seat's cells.")
    moves = MoveSerializer(many=True, help_text="The seats take turns, from the first. An empty move is a pass.")


class MatchListView(RoomsView):
    throttle_scope = "rooms"

    @extend_schema(
        request=NewMatchSerializer,
        responses={201: RoomSerializer},
        examples=[OpenApiExample("Alone", {"opponent": "computer", "level": "hard"}, request_only=True)],
    )
    def post(self, request: Request) -> Response:
        """Make a room with a match in it. You have the first seat, and the first turn."""
        return created(request, services.start(request.user, **validated(NewMatchSerializer, request.data)))


class MatchView(OneRoomView):
    @extend_schema(responses=MatchSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Say how the match stands."""
        return Response(MatchSerializer(services.report(self.room)).data)


class MovesView(OneRoomView):
    @extend_schema(responses=MovesSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Get the opening and every move so far."""
        return Response(MovesSerializer(services.report(self.room)).data)


class JoinView(OneRoomView):
    @extend_schema(request=None, responses=MatchSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Take the empty seat."""
        services.join(self.access)
        return Response(MatchSerializer(services.report(self.room)).data)


class RematchView(OneRoomView):
    throttle_scope = "rooms"

    @extend_schema(request=None, responses=RoomSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Offer a rematch, or accept the one on offer, and get its room. For the players."""
        return describe(request, services.rematch(self.access))


urlpatterns = [
    path("matches/", MatchListView.as_view()),
    path("rooms/<slug:slug>/match/", MatchView.as_view()),
    path("rooms/<slug:slug>/match/moves/", MovesView.as_view()),
    path("rooms/<slug:slug>/match/join/", JoinView.as_view()),
    path("rooms/<slug:slug>/match/rematch/", RematchView.as_view()),
]
