"""The client for code that does not await. Each method runs its async twin on an event loop in another thread.

That loop keeps sockets answered while the script does other things, and leaves a notebook's own loop alone.
"""

import asyncio
import os
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from functools import cache, wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from lifeserver.client.api import PATIENCE_SECONDS, AsyncClient
from lifeserver.client.room import AsyncRoom

P = ParamSpec("P")
T = TypeVar("T")


@cache
def _loop_of(process: int) -> asyncio.AbstractEventLoop:
    """A forked process has no copy of the thread."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="lifeserver.client", daemon=True).start()
    return loop


def _wait_for(work: Callable[[], Awaitable[T]]) -> T:
    async def run() -> T:
        return await work()

    future = asyncio.run_coroutine_threadsafe(run(), _loop_of(os.getpid()))
    try:
        return future.result()
    finally:
        future.cancel()  # on Ctrl+C


def _blocking(method: Callable[Concatenate[Any, P], Awaitable[T]]) -> Callable[Concatenate[Any, P], T]:
    @wraps(method)
    def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return _wait_for(lambda: method(self._twin, *args, **kwargs))

    return call


def _iterating(method: Callable[Concatenate[Any, P], AsyncIterator[T]]) -> Callable[Concatenate[Any, P], Iterator[T]]:
    @wraps(method)
    def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        items = method(self._twin, *args, **kwargs)  # the loop closes it once it is dropped
        while (item := _wait_for(lambda: anext(items, None))) is not None:
            yield item

    return call


def _opening(method: Callable[Concatenate[Any, P], Awaitable[AsyncRoom]]) -> Callable[Concatenate[Any, P], "Room"]:
    @wraps(method)
    def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> "Room":
        return Room(_blocking(method)(self, *args, **kwargs))

    return call


class Room:
    __doc__ = AsyncRoom.__doc__

    def __init__(self, twin: AsyncRoom) -> None:
        self._twin, self.slug, self.url = twin, twin.slug, twin.url

    def __repr__(self) -> str:
        return repr(self._twin)

    def _repr_html_(self) -> str:
        return self._twin._repr_html_()

    def _ipython_display_(self) -> None:
        self._twin._ipython_display_()

    command = _blocking(AsyncRoom.command)
    paint = _blocking(AsyncRoom.paint)
    stamp = _blocking(AsyncRoom.stamp)
    erase = _blocking(AsyncRoom.erase)
    move = _blocking(AsyncRoom.move)
    randomize = _blocking(AsyncRoom.randomize)
    clear = _blocking(AsyncRoom.clear)
    play = _blocking(AsyncRoom.play)
    pause = _blocking(AsyncRoom.pause)
    step = _blocking(AsyncRoom.step)
    speed = _blocking(AsyncRoom.speed)
    configure = _blocking(AsyncRoom.configure)
    undo = _blocking(AsyncRoom.undo)
    redo = _blocking(AsyncRoom.redo)
    rewind = _blocking(AsyncRoom.rewind)
    restore = _blocking(AsyncRoom.restore)
    take_back = _blocking(AsyncRoom.take_back)
    board = _blocking(AsyncRoom.board)
    watch = _iterating(AsyncRoom.watch)
    scores = _blocking(AsyncRoom.scores)
    history = _blocking(AsyncRoom.history)
    take_snapshot = _blocking(AsyncRoom.take_snapshot)
    snapshots = _iterating(AsyncRoom.snapshots)
    state = _blocking(AsyncRoom.state)
    update = _blocking(AsyncRoom.update)
    link = _blocking(AsyncRoom.link)
    fork = _opening(AsyncRoom.fork)
    delete = _blocking(AsyncRoom.delete)
    people = _blocking(AsyncRoom.people)
    say = _blocking(AsyncRoom.say)
    ping = _blocking(AsyncRoom.ping)
    point = _blocking(AsyncRoom.point)
    messages = _iterating(AsyncRoom.messages)
    leave = _blocking(AsyncRoom.leave)
    match = _blocking(AsyncRoom.match)
    join_match = _blocking(AsyncRoom.join_match)
    turns = _iterating(AsyncRoom.turns)
    turn = _blocking(AsyncRoom.turn)
    resign = _blocking(AsyncRoom.resign)
    check = _blocking(AsyncRoom.check)


class Client:
    __doc__ = AsyncClient.__doc__

    def __init__(
        self, url: str, token: str | None = None, *, name: str = "", patience: float = PATIENCE_SECONDS
    ) -> None:
        self._twin = AsyncClient(url, token, name=name, patience=patience)

    @property
    def token(self) -> str | None:
        return self._twin.token

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def rooms(self, *, mine: bool = False) -> Iterator[Room]:
        """The public rooms that someone is watching, or else this person's own."""
        return map(Room, _iterating(AsyncClient.rooms)(self, mine=mine))

    close = _blocking(AsyncClient.close)
    me = _blocking(AsyncClient.me)
    create_room = _opening(AsyncClient.create_room)
    create_match = _opening(AsyncClient.create_match)
    room = _opening(AsyncClient.room)
    save = _blocking(AsyncClient.save)
    patterns = _iterating(AsyncClient.patterns)
    awaiting_analysis = _blocking(AsyncClient.awaiting_analysis)
    find = _iterating(AsyncClient.find)
    pattern = _blocking(AsyncClient.pattern)
    load = _blocking(AsyncClient.load)
    update_pattern = _blocking(AsyncClient.update_pattern)
    fork_pattern = _blocking(AsyncClient.fork_pattern)
    delete_pattern = _blocking(AsyncClient.delete_pattern)
    versions = _blocking(AsyncClient.versions)
    create_collection = _blocking(AsyncClient.create_collection)
    collection = _blocking(AsyncClient.collection)
    collections = _iterating(AsyncClient.collections)
    update_collection = _blocking(AsyncClient.update_collection)
    add_to_collection = _blocking(AsyncClient.add_to_collection)
    remove_from_collection = _blocking(AsyncClient.remove_from_collection)
    download_collection = _blocking(AsyncClient.download_collection)
    delete_collection = _blocking(AsyncClient.delete_collection)
    evolve = _blocking(AsyncClient.evolve)
    identify = _blocking(AsyncClient.identify)
    population_series = _blocking(AsyncClient.population_series)
    render = _blocking(AsyncClient.render)
    create_challenge = _blocking(AsyncClient.create_challenge)
    challenges = _iterating(AsyncClient.challenges)
    challenge = _blocking(AsyncClient.challenge)
    check = _blocking(AsyncClient.check)
    attempt = _opening(AsyncClient.attempt)
    attempts = _blocking(AsyncClient.attempts)
    start_search = _blocking(AsyncClient.start_search)
    search = _blocking(AsyncClient.search)
    cancel_search = _blocking(AsyncClient.cancel_search)
    soup = _blocking(AsyncClient.soup)
