"""The usual way to broadcast with Channels, for comparison: `group_send` to one consumer for each socket."""

import asyncio
import os
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lifeserver.settings")

GROUP = "everyone"
FRAME = '{"type":"step","epoch":1,"frame":1,"generation":1000,"population":5000}'


class Consumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    groups = (GROUP,)

    async def receive(self, text_data: str, bytes_data: None = None) -> None:
        """Broadcast as many frames as asked, slowly enough for them all to be delivered."""
        self.broadcasting = asyncio.create_task(self.broadcast(int(text_data)))

    async def broadcast(self, frames: int) -> None:
        for _ in range(frames):
            await self.channel_layer.group_send(GROUP, {"type": "frame", "text": FRAME})
            await asyncio.sleep(0.4)

    async def frame(self, event: dict[str, Any]) -> None:
        await self.send(event["text"])


application = ProtocolTypeRouter({"http": get_asgi_application(), "websocket": Consumer.as_asgi()})
