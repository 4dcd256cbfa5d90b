"""Checking the fields that a request sends."""

from collections.abc import Collection
from typing import Any

from rest_framework.request import Request
from rest_framework.serializers import Serializer, ValidationError

from common.api.queries import IGNORED

FRAMEWORK_FIELDS = {"format", "csrfmiddlewaretoken", IGNORED}


def validated(
    kind: type[Serializer[Any]], data: Any, *, besides: Collection[str] = (), **options: Any
) -> dict[str, Any]:
    """An unknown field is refused, since the request would otherwise succeed without doing what was meant."""
    form = kind(data=data, **options)
    unknown = sorted(data.keys() - {*form.fields, *besides, *FRAMEWORK_FIELDS}) if isinstance(data, dict) else []
    if unknown and unknown[0].startswith("{"):
        raise ValidationError("This was sent as a form. Send JSON with the header Content-Type: application/json.")
    if unknown:
        known = ", ".join(name for name, field in form.fields.items() if not field.read_only)
        raise ValidationError({unknown[0][:80]: [f"There is no such field here. There are: {known}."]})
    form.is_valid(raise_exception=True)
    return dict(form.validated_data)


def validated_query(kind: type[Serializer[Any]], request: Request) -> dict[str, Any]:
    """A read may carry other parameters, such as a cursor."""
    return validated(kind, request.query_params, besides=request.query_params.keys())


def differs(data: Any, fixed: dict[str, Any]) -> bool:
    """Whether the request gives any of these fields another value."""
    return any(str(data.get(name, value)) != str(value) for name, value in fixed.items())
