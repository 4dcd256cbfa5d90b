"""Being in a room: who else is there, and what they say."""

import asyncio
from collections import deque
from typing import Any

import msgspec

from lifeserver.client.connection import Connection, Message
from lifeserver.client.errors import ApiError, Retries
from lifeserver.client.records import ChatMessage, Person
from lifeserver.client.session import Session

UNREAD_MESSAGES = 1000


class Presence(Connection):
    def __init__(self, session: Session, slug: str) -> None:
        super().__init__(session, slug)
        self.me: int | None = None
        self.roster: list[dict[str, Any]] = []
        self.cursors: dict[int, Any] = {}
        self.unread: deque[ChatMessage] = deque(maxlen=UNREAD_MESSAGES)
        self.known: deque[int] = deque(maxlen=UNREAD_MESSAGES)  # ids, since each connection begins with recent chat
        self.greeted_on: object = None  # the socket whose recent chat has come
        self.outcome: Message | None = None  # of the remark that is under way
        self.remarking = asyncio.Lock()

    async def receive(self, message: Message) -> None:
        match message["type"]:
            case "welcome":
                self.me = message["you"]["id"]
            case "people":
                self.roster = message["people"]
                self.cursors = {person["id"]: self.cursors.get(person["id"]) for person in self.roster}
            case "presence":
                self.cursors |= {news["id"]: news["cursor"] for news in message["updates"] if "cursor" in news}
            case "chat":
                self._hear(message)
            case "refused":
                self.outcome = message
            case "ping" if message["by"] == self.me:
                self.outcome = message

    def _hear(self, message: Message) -> None:
        for said in msgspec.convert(message["messages"], list[ChatMessage]):
            if self.greeted_on and said.id not in self.known:
                if said.by == self.me:
                    self.outcome = message
                else:
                    self.unread.append(said)
            self.known.append(said.id)
        self.greeted_on = self.socket

    async def arrive(self) -> None:
        await self.until(lambda: self.socket and self.socket is self.greeted_on)

    async def people(self) -> list[Person]:
        await self.until(lambda: any(person["id"] == self.me for person in self.roster) or len(self.roster) > 1)
        return [msgspec.convert({**person, "cursor": self.cursors[person["id"]]}, Person) for person in self.roster]

    async def next_message(self) -> ChatMessage:
        await self.until(lambda: self.unread)
        return self.unread.popleft()

    async def remark(self, type: str, **fields: Any) -> None:
        """Send a chat message or a ping until it comes back. Neither has an id, so they go one at a time."""
        async with self.remarking:
            retries = Retries(self.session.patience)
            while True:
                await self.arrive()
                self.outcome, sent_on = None, self.socket
                await self.send(type, **fields)
                await self.until(lambda: self.outcome or self.greeted_on is not sent_on)  # noqa: B023
                if not self.outcome:  # the recent chat of the new connection does not have it
                    continue
                if self.outcome["type"] != "refused":
                    return
                if (error := ApiError.from_answer(self.outcome)).code != "throttled":
                    raise error
                await retries.wait(error)
