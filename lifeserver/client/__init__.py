"""A client of a Lifeserver, for scripts, bots and notebooks. It needs no Django. See docs/client.md."""

from lifeserver.client.api import AsyncClient
from lifeserver.client.blocking import Client, Room
from lifeserver.client.errors import ApiError
from lifeserver.client.room import AsyncRoom

__all__ = ["ApiError", "AsyncClient", "AsyncRoom", "Client", "Room"]
