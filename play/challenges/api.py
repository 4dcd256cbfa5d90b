"""The challenges' routes."""

from functools import cached_property
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import status
from rest_framework.exceptions import NotAuthenticated
from rest_framework.permissions import AllowAny
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from common.api.fields import validated
from common.api.throttles import asker_of
from common.errors import Refusal
from play.challenges import attempts, making, serializers
from play.challenges.models import Attempt, Challenge
from play.challenges.pictures import view_of
from play.challenges.results import ResultsRenderer
from play.challenges.serializers import ChallengeSerializer, VerdictSerializer
from rooms.api.base import OneRoomView, RoomsView
from rooms.commands import Power

EXAMPLE = {"name": "Period 3", "max_cells": 48, "goal": {"type": "is", "kind": "oscillator", "period": 3}}


class ChallengeListView(RoomsView):
    serializer_class = ChallengeSerializer
    queryset = Challenge.objects.none()
    throttle_scope = "rooms"

    @extend_schema(operation_id="challenges_list", responses=ChallengeSerializer(many=True))
    def get(self, request: Request) -> Response:
        """List the built-in course, and then your own challenges."""
        page = self.paginate_queryset(Challenge.objects.listed_for(request.user))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    @extend_schema(
        request=serializers.NewChallengeSerializer,
        responses={201: ChallengeSerializer},
        examples=[OpenApiExample("An oscillator", EXAMPLE, request_only=True)],
    )
    def post(self, request: Request) -> Response:
        """Make a challenge. Whoever has its link may attempt it."""
        fields = validated(serializers.NewChallengeSerializer, request.data)
        made = making.create_challenge(request.user, asker=asker_of(request), **fields)
        challenge = Challenge.objects.for_person(request.user).get(pk=made.pk)
        return Response(self.get_serializer(challenge).data, status.HTTP_201_CREATED)


class OneChallengeView(RoomsView):
    @cached_property
    def challenge(self) -> Challenge:
        return get_object_or_404(Challenge.objects.for_person(self.request.user), slug=self.kwargs["slug"])

    def own_challenge(self) -> Challenge:
        challenge = self.challenge
        if not self.request.user.is_authenticated:
            raise NotAuthenticated
        if not challenge.is_by(self.request.user.pk):
            raise Refusal("forbidden", "Only the challenge's author may do that.")
        return challenge


class ChallengeView(OneChallengeView):
    serializer_class = ChallengeSerializer

    def get(self, request: Request, slug: str) -> Response:
        """Describe a challenge."""
        return Response(self.get_serializer(self.challenge).data)

    @extend_schema(request=serializers.WordsSerializer)
    def patch(self, request: Request, slug: str) -> Response:
        """Change a challenge's name, brief or hint. For its author."""
        challenge, words = self.own_challenge(), validated(serializers.WordsSerializer, request.data, partial=True)
        making.reword(challenge, **words)
        return self.get(request, slug)

    def delete(self, request: Request, slug: str) -> Response:
        """Delete a challenge, with all its attempts and their rooms. For its author."""
        self.own_challenge().delete()
        return Response(status=status.HTTP_204_NO_CONTENT)


class CheckView(OneChallengeView):
    permission_classes = (AllowAny,)  # type: ignore[assignment]
    throttle_scope = "computing"

    @extend_schema(request=serializers.CheckSerializer, responses=VerdictSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Judge a drawing. With a token or a session, it counts as a try of yours."""
        challenge, cells = self.challenge, validated(serializers.CheckSerializer, request.data)["cells"]
        verdict = attempts.check(challenge, cells, asker=asker_of(request))
        if request.user.is_authenticated:
            attempts.record(attempts.attempt_of(challenge, request.user), verdict)
        return Response(verdict._asdict())


class AttemptListView(OneChallengeView):
    pagination_class = None
    throttle_scope = "rooms"

    def get_renderers(self) -> list[Any]:
        return [JSONRenderer(), ResultsRenderer()] if self.request.method == "GET" else [JSONRenderer()]

    @extend_schema(
        responses={
            (200, "application/json"): serializers.AttemptSerializer(many=True),
            (200, "text/csv"): OpenApiTypes.STR,
        }
    )
    def get(self, request: Request, slug: str) -> Response:
        """List every pupil's progress, as JSON or with `format=csv` for a spreadsheet. For the author."""
        return Response(serializers.AttemptSerializer(self.own_challenge().pupils_attempts(), many=True).data)

    @extend_schema(request=None, responses=dict.fromkeys((200, 201), serializers.OwnRoomSerializer))
    def post(self, request: Request, slug: str) -> Response:
        """Get your own room for a challenge: a new one the first time, and then the same."""
        room, is_new = attempts.open_room(self.challenge, request.user, asker=asker_of(request))
        body = {"slug": room.slug, "url": request.build_absolute_uri(room.get_absolute_url())}
        return Response(body, status.HTTP_201_CREATED if is_new else status.HTTP_200_OK)


class ShownView(OneChallengeView):
    @extend_schema(request=serializers.ShowSerializer, responses={204: None})
    def put(self, request: Request, slug: str) -> Response:
        """Show one attempt to all the pupils, or none. For the author."""
        challenge, room = self.own_challenge(), validated(serializers.ShowSerializer, request.data)["room"]
        attempts.show(challenge, get_object_or_404(challenge.attempts, room__slug=room) if room else None)
        return Response(status=status.HTTP_204_NO_CONTENT)


class InRoomView(OneRoomView):
    @cached_property
    def attempt(self) -> Attempt:
        if attempt := Attempt.objects.select_related("pupil", "room").filter(room=self.room).first():
            return attempt
        raise Refusal("not_found", "This room is not an attempt at a challenge.")


class RoomAttemptView(InRoomView):
    @extend_schema(responses=serializers.RoomsAttemptSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Describe the challenge that a room is for, and how far its pupil has got."""
        challenge = Challenge.objects.for_person(request.user).get(pk=self.attempt.challenge_id)
        later = Challenge.objects.filter(author=None, position__gt=challenge.position).order_by("position")
        facts = {
            "challenge": challenge,
            "attempt": self.attempt,
            "view": view_of(challenge.terms)._asdict(),
            "shown": challenge if challenge.shown and challenge.shown.room else None,
            "next": later.values_list("slug", flat=True).first(),
        }
        return Response(serializers.RoomsAttemptSerializer(facts, context={"request": request}).data)


class RoomCheckView(InRoomView):
    throttle_scope = "computing"

    @extend_schema(request=None, responses=VerdictSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Judge what has been drawn in a room, as a try of its pupil's."""
        attempt = self.attempt
        self.require(Power.DRAW)
        return Response(attempts.check_room(attempt, asker=asker_of(request))._asdict())


urlpatterns = [
    path("challenges/", ChallengeListView.as_view()),
    path("challenges/<slug:slug>/", ChallengeView.as_view()),
    path("challenges/<slug:slug>/check/", CheckView.as_view()),
    path("challenges/<slug:slug>/attempts/", AttemptListView.as_view()),
    path("challenges/<slug:slug>/shown/", ShownView.as_view()),
    path("rooms/<slug:slug>/challenge/", RoomAttemptView.as_view()),
    path("rooms/<slug:slug>/challenge/check/", RoomCheckView.as_view()),
]
