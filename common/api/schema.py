"""What the OpenAPI schema says of every route."""

from typing import Any

from drf_spectacular import openapi
from drf_spectacular.utils import OpenApiExample, OpenApiResponse

from common.api.errors import ErrorSerializer


def failure(description: str, code: str, detail: str) -> OpenApiResponse:
    example = OpenApiExample(code, {"code": code, "detail": detail}, status_codes=["4XX", "503"])
    return OpenApiResponse(ErrorSerializer, description, [example])


FAILURES = {
    "4XX": failure("Refused. A 429 has Retry-After.", "not_found", "There is no such thing here, or it is private."),
    "503": failure("Try again later.", "unavailable", "Part of the server is down. Try again shortly."),
}


class AutoSchema(openapi.AutoSchema):
    """Adds the failures that any route may answer with."""

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        failures = {
            status: self._get_response_for_code(response, status, ["application/json"])  # type: ignore[no-untyped-call]
            for status, response in FAILURES.items()
        }
        return {**failures, **super()._get_response_bodies(direction)}

    def _is_list_view(self, serializer: Any = None) -> bool:
        return (
            serializer is not ErrorSerializer
            and not isinstance(serializer, ErrorSerializer)
            and bool(super()._is_list_view(serializer))
        )
