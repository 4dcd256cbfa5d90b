"""rules/: the well-known rules, and what a browser needs to run them."""

from typing import Any

from django.http import HttpResponse
from django.utils.cache import patch_cache_control
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common.api.fields import validated_query
from engine.rule import CATALOGUE, LIFE
from patterns.api import examples
from patterns.api.computing import JobSerializer, WaitSerializer, compute
from patterns.api.serializers import RuleDefinitionSerializer
from patterns.computing import work

CACHE_SECONDS = 3600

NAMED = [
    {"name": name, "rule": str(rule), "family": family, "states": rule.states, "sentence": sentence}
    for family, named in CATALOGUE.items()
    for name, rule, sentence in named
]


class NamedRuleSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    rule = serializers.CharField(help_text="Its spelling.")
    family = serializers.CharField()
    states = serializers.IntegerField()
    sentence = serializers.CharField(help_text="What it is known for.")


class NamedRulesSerializer(serializers.Serializer[Any]):
    rules = NamedRuleSerializer(many=True)


class DefinitionsSerializer(serializers.Serializer[Any]):
    definitions = serializers.DictField(child=RuleDefinitionSerializer(), help_text="By spelling.")


class RulesView(APIView):
    @extend_schema(
        tags=["computing"],
        responses=NamedRulesSerializer,
        examples=[examples.answer("The first of them", {"rules": NAMED[:1]})],
    )
    def get(self, request: Request) -> Response:
        """List the rules that have names, family by family."""
        return Response({"rules": NAMED})


class DefinitionsView(APIView):
    @extend_schema(
        tags=["computing"],
        parameters=[WaitSerializer],
        responses={200: DefinitionsSerializer, 202: JobSerializer},
        examples=[
            examples.answer("The first of them", {"definitions": {str(LIFE): LIFE.definition()}}),
            examples.RUNNING_JOB,
        ],
    )
    def get(self, request: Request) -> HttpResponse:
        """Get each named rule as data, as in a room's key frame."""
        query = validated_query(WaitSerializer, request)
        response = compute(request, work.definitions, b"", **query)  # a job, since some have to be compiled
        if response.status_code == status.HTTP_200_OK:
            patch_cache_control(response, private=True, max_age=CACHE_SECONDS)
        return response
