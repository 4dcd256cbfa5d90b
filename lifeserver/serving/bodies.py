"""How large a request's body may be. Django would store all of it before it looked."""

import json
import re

from engine.limits import MAX_BYTES
from lifeserver.serving import Application, Message, Receive, Scope, Send

MAX_BODY_BYTES = 256 * 2**10
MAX_UPLOAD_BYTES = MAX_BYTES * 5 // 4  # a pattern file, with room for JSON's escapes
TAKES_A_PATTERN = re.compile(r"/api/v1/(patterns|patterns/search|evolve|identify|render|rooms/[\w-]+/commands)/")


def limit_for(path: str) -> int:
    return MAX_UPLOAD_BYTES if TAKES_A_PATTERN.fullmatch(path) else MAX_BODY_BYTES


def too_large(limit: int) -> tuple[list[tuple[bytes, bytes]], bytes]:
    """The headers and body of the 413."""
    if limit == MAX_UPLOAD_BYTES:
        detail = f"A pattern file may have {MAX_BYTES // 2**20} MB. Gzip it, or use macrocell."
    else:
        detail = f"A request to this address may have {limit // 2**10} kB."
    body = json.dumps({"code": "too_large", "detail": detail}).encode()
    return [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))], body


def with_body_limit(application: Application) -> Application:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        limit, received = limit_for(scope["path"]), 0

        async def refuse() -> None:
            headers, body = too_large(limit)
            await send({"type": "http.response.start", "status": 413, "headers": headers})
            await send({"type": "http.response.body", "body": body})

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
            await refuse()
            return {"type": "http.disconnect"}  # on which Django drops the request

        if int(dict(scope["headers"]).get(b"content-length", 0)) > limit:
            return await refuse()
        return await application(scope, receive_within_limit, send)

    return guard
