"""Requests to one server: signing in, trying again, paging and waiting for jobs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from http import HTTPStatus
from typing import Any, TypeVar

import httpx
import msgspec
import numpy as np

from engine import Pattern, Rule
from lifeserver.client.errors import ApiError, Retries
from lifeserver.client.records import Record

T = TypeVar("T")

ANSWER_SECONDS = 120
POLL_SECONDS = 0.5
PASSING_STATUSES = (429, 502, 503, 504)  # a proxy gives 502 or 504 while the server behind it restarts
BAD_TOKEN = "The server does not take this token. It is mistyped, revoked, or from another server."
UNFINISHED = ("queued", "running")


class Session:
    def __init__(self, url: str, token: str | None, name: str, patience: float) -> None:
        self.base = _api_address(url)
        self.token, self.name, self.patience = token and _clean_token(token), name, patience
        self.has_answered = False
        self.http = httpx.AsyncClient(timeout=httpx.Timeout(ANSWER_SECONDS, connect=10))
        self.signing_in = asyncio.Lock()
        self.socket_tasks: set[asyncio.Task[None]] = set()

    async def close(self) -> None:
        for task in self.socket_tasks:
            task.cancel()
        await asyncio.gather(*self.socket_tasks, return_exceptions=True)
        await self.http.aclose()

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    async def sign_in(self) -> None:
        """Become a guest, unless there is a token."""
        async with self.signing_in:
            if not self.token:
                self.token = (await self.request("POST", "guests/", json={"name": self.name})).json()["token"]

    async def read(self, kind: type[T], path: str, /, **query: Any) -> T:
        return msgspec.convert((await self.request("GET", path, query)).json(), kind)

    async def write(self, kind: type[T], method: str, path: str, /, **fields: Any) -> T:
        await self.sign_in()
        answer = await self.request(method, path, json=plain(fields))
        return msgspec.convert(answer.json() if answer.content else None, kind)

    async def page(self, path: str, query: dict[str, Any], file: bytes | None = None) -> Any:
        page = (await self.request("GET" if file is None else "POST", path, query, content=file)).json()
        if ignored := page.get("ignored"):
            detail = f"This list cannot be filtered by {', '.join(ignored)}. It is misspelt, or takes one value."
            raise ApiError("invalid", detail, {"ignored": ignored})
        return page

    async def pages(
        self, kind: type[T], path: str, query: dict[str, Any], file: bytes | None = None
    ) -> AsyncIterator[T]:
        while True:
            page = await self.page(path, query, file)
            for row in page["results"]:
                yield msgspec.convert(row, kind)
            if not page["next"]:
                return
            path, query = own_path(page["next"]), {}

    async def compute(self, path: str, query: dict[str, Any], file: bytes) -> Any:
        """The route's JSON or picture, whether it answers at once or with a job."""
        answer = await self.request("POST", path, query, content=file)
        if answer.status_code != HTTPStatus.ACCEPTED:
            return answer.json() if _is_json(answer) else answer.content
        job = answer.json()
        try:
            while job["state"] in UNFINISHED:
                await asyncio.sleep(POLL_SECONDS)
                job = await self.read(dict, f"jobs/{job['id']}/")
        except asyncio.CancelledError:  # or it would go on counting against this person's jobs
            with suppress(httpx.TransportError):
                await self.http.delete(self.base.join(f"jobs/{job['id']}/"), headers=self.headers)
            raise
        if job["state"] != "done":
            raise ApiError.from_answer(job["error"] or {"code": "cancelled", "detail": "The job was cancelled."})
        result = job["result"]
        return (await self.request("GET", own_path(result["url"]))).content if "url" in result else result

    async def request(self, method: str, path: str, query: dict[str, Any] | None = None, **body: Any) -> httpx.Response:
        """Send it until it is answered, or refused for good. A server that has never answered is not waited for."""
        url, retries = self.base.join(path).copy_merge_params(plain(given(**query or {}))), Retries(self.patience)
        while True:
            if self.http.is_closed:
                raise ApiError(
                    "closed", "This client has been closed. Make another, with its token to stay the same person."
                )
            try:
                answer = await self.http.request(method, url, headers=self.headers, **body)
            except httpx.TransportError as failure:
                error, may_pass = self.unreachable(failure), self.has_answered
            else:
                self.has_answered = True
                if answer.is_success and "text/html" not in answer.headers.get("content-type", ""):
                    return answer
                error, may_pass = self._refusal(answer), answer.status_code in PASSING_STATUSES
            if not may_pass:
                raise error
            await retries.wait(error)

    def unreachable(self, failure: Exception) -> ApiError:
        cause = str(failure).rstrip(".") or type(failure).__name__
        detail = (
            f"There is no answer from {self.base.join('/')} ({cause}). Check the address, and that the server runs."
        )
        return ApiError("unreachable", detail)

    def _refusal(self, answer: httpx.Response) -> ApiError:
        if answer.is_redirect:
            moved = self.base.join(answer.headers.get("location", "")).join("/")
            return ApiError("wrong_address", f"{self.base.join('/')} leads on to {moved}. Give that address instead.")
        body = answer.json() if _is_json(answer) else {}
        if not (isinstance(body, dict) and {"code", "detail"} <= body.keys()):
            detail = f"{self.base.join('/')} does not answer as a Lifeserver does: it gave {answer.status_code}."
            return ApiError("unreachable" if answer.is_server_error else "wrong_address", detail)
        error = ApiError.from_answer(body)
        if error.code == "authentication_failed":
            error.detail = BAD_TOKEN
        if (seconds := answer.headers.get("retry-after", "")).isdecimal():
            error.facts["retry_after"] = int(seconds)
        return error


def given(**fields: Any) -> dict[str, Any]:
    """Without those that are None, which the server then chooses."""
    return {name: value for name, value in fields.items() if value is not None}


def plain(fields: dict[str, Any]) -> dict[str, Any]:
    """As JSON. A rule goes as its text, and a record as that by which the server knows it."""

    def named(value: Any) -> Any:
        if isinstance(value, Record) and (name := getattr(value, "slug", None) or getattr(value, "id", None)):
            return name
        if isinstance(value, Pattern):
            raise TypeError("A Pattern cannot be given here. Give a saved one, or stamp it afterwards.")
        return value.text if isinstance(value, Rule) else value

    return dict(msgspec.to_builtins({name: named(value) for name, value in fields.items()}, enc_hook=_listed))


def _listed(value: Any) -> Any:
    """NumPy's numbers and arrays, which scripts take from patterns."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")


def own_path(url: str) -> str:
    """A link that the server gave, without its host, so that the token goes to no other."""
    return httpx.URL(url).raw_path.decode()


def _is_json(answer: httpx.Response) -> bool:
    return "application/json" in answer.headers.get("content-type", "")


def _clean_token(token: str) -> str:
    """One that was read from a file ends in a newline."""
    if not ((token := token.strip()).isascii() and token.isprintable()):
        raise ApiError("authentication_failed", BAD_TOKEN)
    return token


def _api_address(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL):
        if (address := httpx.URL(url.strip())).scheme in ("http", "https") and address.host:
            return address.join("/api/v1/")
    raise ApiError("wrong_address", f"{url!r} is not a server's address. It looks like http://127.0.0.1:8000.")
