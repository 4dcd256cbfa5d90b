"""Telling a caller which of their query's parameters had no effect. Refusing those would break released programs."""

from typing import Any

from django.http import HttpRequest, QueryDict
from django.utils.deprecation import MiddlewareMixin
from rest_framework.response import Response

IGNORED = "ignored"


class WatchedQuery(QueryDict):
    """Notes what is read of it, so that no route has to keep a list of what it takes."""

    def __init__(self, *args: Any, **options: Any) -> None:
        self.read_last: set[str] = set()
        self.read_whole: set[str] = set()
        super().__init__(*args, **options)

    def __getitem__(self, name: str) -> Any:
        self.read_last.add(name)
        return super().__getitem__(name)

    def getlist(self, name: str, default: Any = None) -> Any:
        self.read_whole.add(name)
        return super().getlist(name, default)

    def ignored(self) -> list[str]:
        """The names that nothing read, and name=value for a value that a later one overruled."""
        ignored = []
        for name, values in self.lists():
            if name not in self.read_last | self.read_whole:
                ignored.append(name)
            elif name not in self.read_whole:
                ignored += [f"{name}={value}" for value in values if value != values[-1]]
        return ignored


class IgnoredParametersMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        if request.path.startswith("/api/") and request.GET:
            request.GET = WatchedQuery(request.GET.urlencode())  # type: ignore[assignment]

    def process_template_response(self, request: HttpRequest, response: Any) -> Any:
        is_json = isinstance(response, Response) and isinstance(response.data, dict) and response.status_code < 300
        if is_json and isinstance(request.GET, WatchedQuery) and (ignored := request.GET.ignored()):
            response.data = {**response.data, IGNORED: ignored}
        return response
