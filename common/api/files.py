"""How a pattern file comes in (a raw body, a multipart `file` or a JSON `source`), and how files go out."""

from collections.abc import Collection
from typing import IO, Any

from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser, JSONParser, MultiPartParser
from rest_framework.request import Request

from common.api.fields import validated
from common.errors import Refusal
from engine.limits import MAX_BYTES

FILE_TOO_LARGE = f"A pattern file may have {MAX_BYTES // 2**20} MB. Gzip it, or use macrocell."
PLACEHOLDER_NAMES = ("-", "blob", "file", "upload")


class RawParser(BaseParser):
    """Any other type is the file itself, since curl calls whatever it sends a form."""

    media_type = "*/*"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> dict[str, bytes]:
        return {"source": stream.read(MAX_BYTES + 1)}


FILE_PARSERS = (JSONParser, MultiPartParser, RawParser)


class AnyAccept(DefaultContentNegotiation):
    """For views that answer with a file, and with JSON only to refuse."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class TextFileSerializer(serializers.Serializer[Any]):
    source = serializers.CharField(help_text="The text of a pattern file, in any format.")  # type: ignore[assignment]


class UploadedFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="A pattern file in any format, gzipped or not.")


class StatesSerializer(serializers.Serializer[Any]):
    states = serializers.ChoiceField(["all"], required=False, help_text="Keep the marks of a LifeHistory pattern.")

    def validate(self, fields: dict[str, Any]) -> dict[str, Any]:
        """As the engine's readers take it."""
        return {"all_states": fields.pop("states", None) == "all", **super().validate(fields)}


def file_request(text: Any = TextFileSerializer, upload: Any = UploadedFileSerializer) -> dict[str, Any]:
    """The ways to send a file, for the schema."""
    return {
        "text/plain": OpenApiTypes.STR,
        "application/octet-stream": OpenApiTypes.BINARY,
        "application/json": text,
        "multipart/form-data": upload,
    }


def source_of(request: Request) -> bytes:
    data = request.data
    source = (data.get("file") or data.get("source")) if isinstance(data, dict) else None
    if isinstance(source, str):
        source = source.encode(errors="replace")
    elif source is not None and hasattr(source, "read"):
        source = source.read(MAX_BYTES + 1)
    if not isinstance(source, bytes):
        detail = 'Send a pattern file: as the body, as a multipart "file", or as JSON {"source": "bo$2bo$3o!"}.'
        raise Refusal("no_file", detail)
    if len(source) > MAX_BYTES:
        raise Refusal("too_large", FILE_TOO_LARGE)
    return source


def file_name_of(request: Request) -> str:
    """That of a multipart file, unless it is what an HTTP library calls one that has none."""
    name = str(getattr(request.FILES.get("file"), "name", ""))
    return "" if name in PLACEHOLDER_NAMES else name


def fields_of(
    request: Request, kind: type[serializers.Serializer[Any]], besides: Collection[str] = ()
) -> dict[str, Any]:
    """The fields in the query, overlaid with those beside the file. Only `tags` may be repeated."""
    fields: dict[str, Any] = {}
    for data in (request.query_params, request.data):
        if isinstance(data, dict):
            fields.update(data.items())
            if hasattr(data, "getlist") and "tags" in data:
                fields["tags"] = data.getlist("tags")
    return validated(kind, fields, besides=("file", "source", *besides))
