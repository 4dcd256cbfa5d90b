"""render/, and the options that it shares with a saved pattern's pictures."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.request import Request

from common.api import files
from engine.pictures.options import FRAMES, HELP, MEDIA_TYPES, NUMBERS, THEMES, Options
from patterns.api.computing import ComputingQuerySerializer, ComputingView, compute, computing_schema
from patterns.computing import work


def number(name: str) -> serializers.IntegerField:
    least, most = NUMBERS[name]
    return serializers.IntegerField(min_value=least, max_value=most, required=False, help_text=HELP[name])


class PictureSerializer(serializers.Serializer[Any]):
    theme = serializers.ChoiceField(THEMES, required=False, help_text=HELP["theme"])
    frame = serializers.ChoiceField(FRAMES, required=False, help_text=HELP["frame"])
    grid_lines = serializers.BooleanField(required=False, help_text=HELP["grid_lines"])
    width = number("width")
    cell = number("cell")
    margin = number("margin")
    generation = number("generation")
    until = number("until")
    step = number("step")
    columns = number("columns")


class RenderQuerySerializer(ComputingQuerySerializer, PictureSerializer):
    kind = serializers.ChoiceField(list(MEDIA_TYPES), default="png")

    def validate(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Any route takes `format`, so a picture of the wrong kind would come without a word."""
        if (meant := str(self.initial_data.get("format"))) in MEDIA_TYPES and meant != fields["kind"]:
            raise serializers.ValidationError(f"A picture's format is called kind. Give kind={meant}.")
        return super().validate(fields)


class RenderView(ComputingView):
    content_negotiation_class = files.AnyAccept

    @computing_schema(RenderQuerySerializer, {(200, *MEDIA_TYPES.values()): OpenApiTypes.BINARY})
    def post(self, request: Request) -> HttpResponse:
        """Draw a file as a PNG, an SVG or a GIF: one generation, a strip or an animation of a range, or a loop."""
        source, query = files.source_of(request), files.fields_of(request, RenderQuerySerializer)
        wait, all_states = query.pop("wait"), query.pop("all_states")
        Options(**query)  # what does not go together is refused before there is a job
        return compute(request, work.picture, source, wait=wait, all_states=all_states, **query)
