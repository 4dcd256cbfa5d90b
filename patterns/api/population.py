"""population/: a series of populations, as JSON or CSV."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.request import Request

from common.api import files
from jobs.work import Work
from patterns import limits
from patterns.api.computing import CSV, ComputingView, WaitSerializer, compute, computing_schema
from patterns.computing import work

WORKS: dict[str, Work] = {"json": work.series, "csv": work.series_csv}


class SeriesQuerySerializer(WaitSerializer):
    generations = serializers.IntegerField(min_value=0, max_value=limits.MAX_GENERATIONS)
    step = serializers.IntegerField(min_value=1, max_value=limits.MAX_GENERATIONS, default=1)
    format = serializers.ChoiceField(list(WORKS), default="json")

    def validate(self, fields: dict[str, Any]) -> dict[str, Any]:
        generations, most = fields.get("generations", 0), limits.MAX_SERIES_STEPS
        if generations // fields["step"] > most:
            detail = f"A series may have {most:,} steps. Use a step of {-(-generations // most):,} or more."
            raise serializers.ValidationError(detail)
        return fields


class FileSeriesQuerySerializer(files.StatesSerializer, SeriesQuerySerializer):
    pass


class SavedSeriesQuerySerializer(SeriesQuerySerializer):
    generations = serializers.IntegerField(
        min_value=0, max_value=limits.MAX_GENERATIONS, required=False, help_text="Without it, the page's graph."
    )

    def validate(self, fields: dict[str, Any]) -> dict[str, Any]:
        if "generations" not in fields and "step" in self.initial_data:
            raise serializers.ValidationError({"generations": ["A step needs a number of generations too."]})
        return super().validate(fields)


class PopulationSerializer(serializers.Serializer[Any]):
    step = serializers.IntegerField(help_text="Generations from one figure to the next; the first is generation 0.")
    populations = serializers.ListField(child=serializers.IntegerField())


SERIES_ANSWERS = {(200, "application/json"): PopulationSerializer, (200, CSV): OpenApiTypes.STR}


def compute_series(request: Request, source: bytes, *, format: str, **query: Any) -> HttpResponse:
    return compute(request, WORKS[format], source, **query)


class PopulationView(ComputingView):
    content_negotiation_class = files.AnyAccept

    @computing_schema(FileSeriesQuerySerializer, SERIES_ANSWERS)
    def post(self, request: Request) -> HttpResponse:
        """Count a file's cells every `step` generations, on the infinite plane or on the grid that it names."""
        return compute_series(request, files.source_of(request), **files.fields_of(request, FileSeriesQuerySerializer))
