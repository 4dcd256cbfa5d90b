"""Becoming someone: a token for a script, or a session for a browser."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from knox.models import AuthToken
from rest_framework import serializers, status
from rest_framework.authentication import SessionAuthentication
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common.api.fields import validated
from common.text import one_line
from lifeserver.accounts import guests
from lifeserver.accounts.models import MAX_NAME_LENGTH, User


class NameSerializer(serializers.Serializer[None]):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH, allow_blank=True, default="")

    def validate_name(self, name: str) -> str:
        return one_line(name)


class GuestSerializer(serializers.Serializer[None]):
    token = serializers.CharField()
    name = serializers.CharField()


class MeSerializer(serializers.Serializer[User]):
    id = serializers.IntegerField()
    name = serializers.CharField(source="*")
    is_guest = serializers.BooleanField()


def requested_name(request: Request) -> str:
    return str(validated(NameSerializer, request.data, besides=("id", "is_guest"))["name"])


def current_person(request: Request) -> User:
    if not request.user.is_authenticated:
        raise NotAuthenticated
    return request.user


class GuestsView(APIView):
    authentication_classes = ()
    throttle_scope = "guests"

    @extend_schema(request=NameSerializer, responses={201: GuestSerializer})
    def post(self, request: Request) -> Response:
        """Make a guest and a token for it."""
        guest = guests.create_guest(requested_name(request))
        _, token = AuthToken.objects.create(guest)
        return Response({"token": token, "name": str(guest)}, status.HTTP_201_CREATED)


class MeView(APIView):
    @property
    def throttle_scope(self) -> str | None:
        """Only the making of a guest counts, so that a flood of new ones locks out nobody who is here."""
        return None if self.request.user.is_authenticated else "guests"

    @extend_schema(responses=MeSerializer)
    def get(self, request: Request) -> Response:
        """Say who you are."""
        return Response(MeSerializer(current_person(request)).data)

    @extend_schema(request=NameSerializer, responses={200: MeSerializer, 201: MeSerializer})
    def post(self, request: Request) -> Response:
        """Make a guest in this browser's session, unless someone is there already."""
        if request.user.is_authenticated:
            return self.get(request)
        SessionAuthentication().enforce_csrf(request)
        guest = guests.create_guest(requested_name(request))
        request.session[guests.SESSION_KEY] = guest.pk
        return Response(MeSerializer(guest).data, status.HTTP_201_CREATED)

    @extend_schema(request=NameSerializer, responses=MeSerializer)
    def patch(self, request: Request) -> Response:
        """Change the name that others see."""
        person = current_person(request)
        if name := requested_name(request):
            person.display_name = name
            person.save(update_fields=["display_name"])
        return Response(MeSerializer(person).data)


urlpatterns = [path("guests/", GuestsView.as_view()), path("me/", MeView.as_view())]
