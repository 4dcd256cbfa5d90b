"""The edge of a web process.

`server` and `channel` subclass Daphne to add what it lacks. They override methods that Daphne and Twisted do not
promise to keep, which is why pyproject.toml bounds those two. `listener` gives them connections, and one that becomes a
WebSocket goes on to `sockets` and its `wire`.

`bodies`, `full`, `proxies`, `static` and `traffic` wrap the ASGI application, so they hold under any server. `network`
knows this machine's addresses, and `capacity` its limits. `supervisor` runs several processes, each a `child`.
"""

from collections.abc import Awaitable, Callable
from typing import Any

Scope = dict[str, Any]
Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Scope, Receive, Send], Awaitable[None]]
