"""Every failure of the API is JSON with a `code` for programs and a `detail` for people."""

import logging
import math
from collections.abc import Iterator
from typing import Any

from django.core import exceptions as django_exceptions
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, JsonResponse
from django.urls import resolve
from django.views.decorators.csrf import csrf_exempt
from redis import RedisError
from rest_framework import exceptions, serializers, views
from rest_framework.response import Response
from rest_framework.settings import api_settings
from taskiq.exceptions import SendTaskError

from engine.errors import DoesNotFit, LifeError

logger = logging.getLogger(__name__)

OUTAGES = (OperationalError, InterfaceError, RedisError, SendTaskError)


class ErrorSerializer(serializers.Serializer[Any]):
    code = serializers.CharField(help_text="What went wrong, for programs.")
    detail = serializers.CharField(help_text="What went wrong, for people.")
    line = serializers.IntegerField(required=False, help_text="Where a pattern cannot be read, counting from 1.")
    column = serializers.IntegerField(required=False)
    retry_after = serializers.FloatField(required=False, help_text="Seconds to wait, as in the Retry-After header.")


class ApiError(exceptions.APIException):
    """A refusal. `extra` joins the answer, and a `retry_after` in it also sets the Retry-After header."""

    def __init__(self, status: int, code: str, detail: str, **extra: Any) -> None:
        super().__init__(detail, code)
        self.status_code = status
        self.body = {"code": code, "detail": detail, **extra}


def describe(error: LifeError) -> dict[str, Any]:
    body: dict[str, Any] = {"code": error.code, "detail": error.detail}
    if error.line is not None:
        body.update(line=error.line, column=error.column or 1)
    if isinstance(error, DoesNotFit):
        body.update(width=error.width, height=error.height)
    return body


def complaints(detail: Any, field: str = "") -> Iterator[str]:
    """A serializer's nested errors as sentences that name their field."""
    if isinstance(detail, dict):
        for name, inner in detail.items():
            is_general = name in (api_settings.NON_FIELD_ERRORS_KEY, django_exceptions.NON_FIELD_ERRORS)
            yield from complaints(inner, field if is_general else f"{field}.{name}".lstrip("."))
    elif isinstance(detail, list):
        for inner in detail:
            yield from complaints(inner, field)
    else:
        yield f"{field}: {detail}" if field else str(detail)


def as_api_error(error: Exception) -> Exception:
    match error:
        case LifeError():
            return ApiError(400, **describe(error))
        case exceptions.ValidationError():
            fields = {"fields": error.detail} if isinstance(error.detail, dict) else {}
            return ApiError(400, "invalid", " ".join(complaints(error.detail)), **fields)
        case exceptions.Throttled():
            seconds = math.ceil(getattr(error, "wait", None) or 1)
            return ApiError(429, "throttled", f"Too many requests. Try again in {seconds} s.", retry_after=seconds)
        case exceptions.PermissionDenied() | django_exceptions.PermissionDenied():
            return ApiError(403, "forbidden", str(error) or "You may not do that.")
        case Http404() | django_exceptions.ObjectDoesNotExist():  # deleted by another request, just now
            return ApiError(404, "not_found", "There is no such thing here, or it is private.")
        case django_exceptions.SuspiciousOperation() | RecursionError():
            return ApiError(400, "parse_error", "The request has too many parts, or is nested too deeply.")
        case _ if isinstance(error, OUTAGES):
            logger.warning("Answering 503: %r", error)
            return ApiError(503, "unavailable", "Part of the server is down. Try again shortly.", retry_after=2)
    return error


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    error = as_api_error(error)
    response = views.exception_handler(error, context)
    if response is None or not isinstance(error, exceptions.APIException):
        return None
    if isinstance(error, ApiError):
        response.data = error.body
    else:
        response.data = {"code": error.get_codes(), "detail": str(error.detail)}
    if seconds := response.data.get("retry_after"):
        response["Retry-After"] = str(math.ceil(seconds))
    return response


@csrf_exempt
def no_such_route(request: HttpRequest) -> JsonResponse:
    if resolve(f"{request.path_info}/").func is not no_such_route:
        # Django's own redirect is a 301, which turns a POST into a GET that seems to succeed.
        body = {"code": "moved", "detail": "This route ends with a slash."}
        return JsonResponse(body, status=308, headers={"Location": request.get_full_path(force_append_slash=True)})
    return JsonResponse({"code": "not_found", "detail": "There is no such route. See /api/v1/docs/."}, status=404)
