"""How large a request's body may be. Django would store all of it before it looked."""

import json
import re

from common.api.files import FILE_TOO_LARGE
from common.errors import Refusal, body_of, status_of
from common.storage import disk_fault
from engine.limits import MAX_BYTES
from lifeserver.serving import Application, Message, Receive, Scope, Send

MAX_BODY_BYTES = 256 * 2**10
MAX_UPLOAD_BYTES = MAX_BYTES * 5 // 4  # a pattern file, with room for JSON's escapes
MAX_JSON_VALUES = 500_000  # parsed, three bytes of JSON can take seventy
TAKES_A_PATTERN = re.compile(
    r"/api/v1/(patterns(/search)?|evolve|identify|render|population|rooms/[\w-]+/(commands|find))/"
)


def limit_for(path: str) -> int:
    return MAX_UPLOAD_BYTES if TAKES_A_PATTERN.fullmatch(path) else MAX_BODY_BYTES


def too_large(limit: int) -> str:
    if limit == MAX_UPLOAD_BYTES:
        return FILE_TOO_LARGE
    return f"A request to this address may have {limit // 2**10} kB."


def refusal(detail: str) -> tuple[list[tuple[bytes, bytes]], bytes]:
    """The headers and body of the answer to something too large."""
    return answer_to(Refusal("too_large", detail))


def answer_to(error: Refusal) -> tuple[list[tuple[bytes, bytes]], bytes]:
    body = json.dumps(body_of(error)).encode()
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    if seconds := error.facts.get("retry_after"):
        headers.append((b"retry-after", b"%d" % seconds))
    return headers, body


def with_body_limit(application: Application) -> Application:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        scope, headers, limit = dict(scope), dict(scope["headers"]), limit_for(scope["path"])
        is_json = b"json" in headers.get(b"content-type", b"").lower()
        size = values = 0

        async def refuse(error: Refusal) -> Message:
            headers, body = answer_to(error)
            await send({"type": "http.response.start", "status": status_of(error.code), "headers": headers})
            await send({"type": "http.response.body", "body": body})
            return {"type": "http.disconnect"}  # on which Django drops the request

        async def receive_within_limits() -> Message:
            nonlocal size, values
            message = await receive()
            if message["type"] != "http.request":
                return message
            size += len(part := message.get("body", b""))
            values += sum(map(part.count, b",[{")) if is_json else 0
            if size > limit:
                return await refuse(Refusal("too_large", too_large(limit)))
            if values > MAX_JSON_VALUES:
                return await refuse(Refusal("too_large", f"JSON may hold {MAX_JSON_VALUES:,} values."))
            if size and not message.get("more_body") and b"content-length" not in headers:
                # Django reads the headers after the body, and would take a chunked one to be empty.
                scope["headers"] = [*scope["headers"], (b"content-length", b"%d" % size)]
            return message

        if int(headers.get(b"content-length", 0)) > limit:
            await refuse(Refusal("too_large", too_large(limit)))
            return
        try:
            await application(scope, receive_within_limits, send)
        except OSError as error:  # Django puts a large body in a temporary file, before any of its handlers is in place
            if not (fault := disk_fault(error)):
                raise
            await refuse(fault)

    return guard
