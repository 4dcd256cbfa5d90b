"""A log line and a measurement for each request. Neither its query nor its headers are ever written down."""

import logging
import time
from urllib.parse import quote

from prometheus_client import Histogram

from lifeserver.serving import Application, Message, Receive, Scope, Send

logger = logging.getLogger(__name__)

SLOW_SECONDS = 2
REQUESTS = Histogram(
    "lifeserver_request_seconds",
    "How long HTTP requests took to answer",
    ["status"],
    buckets=(0.01, 0.05, 0.25, 1, 5, 30),
)


def record(client: str, method: str, path: str, status: int, seconds: float) -> None:
    REQUESTS.labels(status).observe(seconds)
    level = logging.INFO if status >= 400 or seconds > SLOW_SECONDS else logging.DEBUG
    logger.log(level, "%s %s %s %d %.0f ms", client, method, quote(path[:200]), status, 1000 * seconds)


def recorded(application: Application) -> Application:
    async def watch(scope: Scope, receive: Receive, send: Send) -> None:
        started = time.monotonic()

        async def send_and_record(message: Message) -> None:
            if message["type"] == "http.response.start":
                client = (scope.get("client") or ["-"])[0]
                record(client, scope["method"], scope["path"], message["status"], time.monotonic() - started)
            await send(message)

        await application(scope, receive, send_and_record)

    return watch
