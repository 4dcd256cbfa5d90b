"""Every failure of the API is JSON with a `code` for programs and a `detail` for people."""

import logging
import math
from typing import Any

from django.core import exceptions as django_exceptions
from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, JsonResponse
from django.urls import resolve
from django.views.decorators.csrf import csrf_exempt
from redis import RedisError
from rest_framework import exceptions, serializers, views
from rest_framework.response import Response
from taskiq.exceptions import SendTaskError

from common.api.complaints import complaints
from common.errors import Refusal, body_of, status_of
from common.storage import disk_fault, storage_fault
from engine.errors import LifeError

logger = logging.getLogger(__name__)

OUTAGES = (OperationalError, InterfaceError, RedisError, SendTaskError)


class ErrorSerializer(serializers.Serializer[Any]):
    code = serializers.CharField(help_text="What went wrong, for programs.")
    detail = serializers.CharField(help_text="What went wrong, for people.")
    line = serializers.IntegerField(required=False, help_text="Where a pattern cannot be read, counting from 1.")
    column = serializers.IntegerField(required=False)
    missing_rule = serializers.CharField(required=False, help_text="A rule table whose .rule file must be sent too.")
    temporary = serializers.BooleanField(
        required=False, help_text="The server is short of memory, and may not stay so."
    )
    retry_after = serializers.FloatField(required=False, help_text="Seconds to wait, as in the Retry-After header.")


def as_refusal(error: Exception, *, is_read: bool = False) -> Exception:
    """What an exception means to whoever asked. Any other is returned as it is."""
    match error:
        case exceptions.ValidationError():
            fields = {"fields": error.detail} if isinstance(error.detail, dict) else {}
            return Refusal("invalid", " ".join(dict.fromkeys(complaints(error.detail, is_query=is_read))), **fields)
        case exceptions.Throttled():
            seconds = math.ceil(getattr(error, "wait", None) or 1)
            return Refusal("throttled", f"Too many requests. Try again in {seconds} s.", retry_after=seconds)
        case exceptions.PermissionDenied() | django_exceptions.PermissionDenied():
            return Refusal("forbidden", str(error) or "You may not do that.")
        case Http404() | django_exceptions.ObjectDoesNotExist():  # deleted by another request, just now
            return Refusal("not_found", "There is no such thing here, or it is private.")
        case django_exceptions.SuspiciousOperation() | RecursionError():
            return Refusal("parse_error", "The request has too many parts, or is nested too deeply.")
        case LifeError() if status_of(error.code) == 503 and (fault := storage_fault()):
            # A worker that cannot commit says nothing, which looks just like one that is busy or gone.
            return Refusal(error.code, fault.detail, **error.facts)
        case OSError() | DatabaseError() if fault := disk_fault(error):
            logger.warning("Answering 503: %r", error)
            return fault
        case _ if isinstance(error, OUTAGES):
            logger.warning("Answering 503: %r", error)
            return Refusal("unavailable", "Part of the server is down. Try again shortly.", retry_after=2)
    return error


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    error = as_refusal(error, is_read=getattr(context.get("request"), "method", None) == "GET")
    if isinstance(error, LifeError):
        seconds = error.facts.get("retry_after")
        headers = {"Retry-After": str(math.ceil(seconds))} if seconds else None
        return Response(body_of(error), status_of(error.code), headers=headers)
    response = views.exception_handler(error, context)
    if response is None or not isinstance(error, exceptions.APIException):
        return None
    response.data = {"code": error.get_codes(), "detail": str(error.detail)}
    return response


@csrf_exempt
def no_such_route(request: HttpRequest) -> JsonResponse:
    if resolve(f"{request.path_info}/").func is not no_such_route:
        # Django's own redirect is a 301, which turns a POST into a GET that seems to succeed.
        body = {"code": "moved", "detail": "This route ends with a slash."}
        return JsonResponse(body, status=308, headers={"Location": request.get_full_path(force_append_slash=True)})
    return JsonResponse({"code": "not_found", "detail": "There is no such route. See /api/v1/docs/."}, status=404)
