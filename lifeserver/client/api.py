"""A server: its rooms, its library, its computing, its challenges and its searches."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, Protocol, Self
from urllib.parse import SplitResult, urlsplit

import msgspec
from numpy.typing import NDArray

from engine import Identity, Pattern, read_pattern
from engine.analysis.identity import GridIdentity
from engine.geometry import Pairs
from engine.population import as_array
from lifeserver.client import files
from lifeserver.client.errors import ApiError
from lifeserver.client.files import Source
from lifeserver.client.records import (
    Attempt,
    Challenge,
    Collection,
    ListedCollection,
    Me,
    SavedPattern,
    Search,
    Verdict,
    Versions,
)
from lifeserver.client.room import Area, AsyncRoom, box_fields, room_from
from lifeserver.client.session import POLL_SECONDS, UNFINISHED, Session, given, plain

PATIENCE_SECONDS = 120
UNNAMED = "Untitled pattern.rle"  # the server calls a pattern with no name after its file


class Addressed(Protocol):
    @property
    def url(self) -> str: ...


Named = str | Addressed
"""A slug, an address, or a record that has one."""

Items = Named | Mapping[Any, str] | Iterable[Named | tuple[Named, str] | Mapping[str, str]]
"""A saved pattern or several, with notes if wanted: in a dict, in pairs, or as the API's {slug, note}."""


class AsyncClient:
    """Without a token, it becomes a guest of that `name` when it first needs to be someone.

    A server that has answered once is waited for, if it is busy or away, for up to `patience` seconds at a time.
    """

    def __init__(
        self, url: str, token: str | None = None, *, name: str = "", patience: float = PATIENCE_SECONDS
    ) -> None:
        self._session = Session(url, token, name, patience)

    @property
    def token(self) -> str | None:
        """Give it to a later client, to be the same person again."""
        return self._session.token

    async def close(self) -> None:
        await self._session.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def me(self) -> Me:
        await self._session.sign_in()
        return await self._session.read(Me, "me/")

    # Rooms

    async def create_room(self, /, **fields: Any) -> AsyncRoom:
        """With any of `name`, `width`, `height`, `topology`, `rule`, `colours`, a saved `pattern` and `visibility`."""
        return await room_from(self._session, "rooms/", **_with_slug("pattern", fields))

    async def create_match(
        self,
        /,
        opponent: Literal["computer"] | None = None,
        level: Literal["easy", "hard"] | None = None,
        **fields: Any,
    ) -> AsyncRoom:
        """With a `seed` and a `clock`, if wanted."""
        return await room_from(self._session, "matches/", **given(opponent=opponent, level=level), **fields)

    async def room(self, slug_or_link: Named) -> AsyncRoom:
        """By its slug, its address or an invitation."""
        if (link := _address(slug_or_link)).path.rstrip("/").endswith("/join"):
            return await room_from(self._session, "rooms/join/", key=link.fragment)
        room = await self._session.read(dict, f"rooms/{_slug(slug_or_link)}/")
        return AsyncRoom(self._session, room["slug"], room["url"])

    async def rooms(self, *, mine: bool = False) -> AsyncIterator[AsyncRoom]:
        """The public rooms that someone is watching, or else this person's own."""
        if mine and not self.token:
            return
        async for room in self._session.pages(dict, "rooms/", {"mine": mine}):
            yield AsyncRoom(self._session, room["slug"], room["url"])

    # The library

    async def save(self, /, pattern: Source, **fields: Any) -> SavedPattern:
        """With any of `name`, `description`, `discoverer`, `tags`, `visibility` and `parent`."""
        await self._session.sign_in()
        upload = {
            "files": {"file": (pattern.name if isinstance(pattern, Path) else UNNAMED, files.as_file(pattern))},
            "data": plain(_with_slug("parent", fields)),
        }
        answer = await self._session.request("POST", "patterns/", files.reading_of(pattern), **upload)
        return msgspec.convert(answer.json(), SavedPattern)

    def patterns(self, /, q: str | None = None, **filters: Any) -> AsyncIterator[SavedPattern]:
        """All those that have these words and pass the API's filters, such as `kind="gun"`."""
        return self._session.pages(SavedPattern, "patterns/", {"q": q, **filters})

    async def awaiting_analysis(self, /, q: str | None = None, **filters: Any) -> int:
        """How many patterns still wait for their kind, period and speed, of those that pass the other filters."""
        query = {"q": q, **filters, "page_size": 1, "min_period": 1}  # only a list that asks for one of those counts
        return int((await self._session.page("patterns/", query))["awaiting_analysis"])

    def find(self, pattern: Source, *, part: bool = False) -> AsyncIterator[SavedPattern]:
        """Those that are this object in any orientation or phase or, with `part`, that contain it."""
        query = {"part": part or None, **files.reading_of(pattern)}
        return self._session.pages(SavedPattern, "patterns/search/", query, files.as_file(pattern))

    async def pattern(self, slug: Named) -> SavedPattern:
        return await self._session.read(SavedPattern, f"patterns/{_slug(slug)}/")

    async def load(self, slug: Named) -> Pattern:
        """A saved pattern's cells."""
        saved = await self._session.read(dict, f"patterns/{_slug(slug)}/")
        file = saved["rle"] or (await self._session.request("GET", f"/p/{saved['slug']}.mc")).content
        return await asyncio.to_thread(read_pattern, file, all_states=True)

    async def update_pattern(self, /, slug: Named, **fields: Any) -> SavedPattern:
        return await self._session.write(SavedPattern, "PATCH", f"patterns/{_slug(slug)}/", **fields)

    async def fork_pattern(self, /, slug: Named, **fields: Any) -> SavedPattern:
        return await self._session.write(SavedPattern, "POST", f"patterns/{_slug(slug)}/fork/", **fields)

    async def delete_pattern(self, slug: Named) -> None:
        await self._session.write(type(None), "DELETE", f"patterns/{_slug(slug)}/")

    async def versions(self, slug: Named) -> Versions:
        return await self._session.read(Versions, f"patterns/{_slug(slug)}/versions/")

    # Collections

    async def create_collection(self, /, name: str, patterns: Items = (), **fields: Any) -> Collection:
        """With a `description` and a `visibility`, if wanted. `patterns` may be a dict that gives each a note."""
        return await self._session.write(
            Collection, "POST", "collections/", name=name, patterns=_items(patterns), **fields
        )

    async def collection(self, slug: Named) -> Collection:
        return await self._session.read(Collection, f"collections/{_slug(slug)}/")

    def collections(self, *, mine: bool = False) -> AsyncIterator[ListedCollection]:
        """The public ones and this person's own, or only the latter."""
        return self._session.pages(ListedCollection, "collections/", {"mine": mine})

    async def update_collection(self, /, slug: Named, patterns: Items | None = None, **fields: Any) -> Collection:
        """`patterns` replaces the list. Those that are given no note keep theirs."""
        fields |= {} if patterns is None else {"patterns": _items(patterns)}
        return await self._session.write(Collection, "PATCH", f"collections/{_slug(slug)}/", **fields)

    async def add_to_collection(self, /, slug: Named, pattern: Named, **fields: Any) -> Collection:
        """With a `note` and a `position`, if wanted. A pattern that is there already takes those."""
        path = f"collections/{_slug(slug)}/patterns/{_slug(pattern)}/"
        return await self._session.write(Collection, "PUT", path, **fields)

    async def remove_from_collection(self, slug: Named, pattern: Named) -> Collection:
        return await self._session.write(Collection, "DELETE", f"collections/{_slug(slug)}/patterns/{_slug(pattern)}/")

    async def download_collection(self, slug: Named) -> bytes:
        """A zip."""
        return (await self._session.request("GET", f"collections/{_slug(slug)}/zip/")).content

    async def delete_collection(self, slug: Named) -> None:
        await self._session.write(type(None), "DELETE", f"collections/{_slug(slug)}/")

    # Computing on the server

    async def evolve(self, pattern: Source, generations: int) -> Pattern:
        """What the engine's `evolve` gives."""
        start = files.as_pattern(pattern)
        later = await self._compute("evolve/", start, generations=generations)
        if later["rle"] is None:
            detail = f"The result has {later['population']:,} cells, too many to send. Use the engine's own `evolve`."
            raise ApiError("pattern_too_large", detail)
        return files.placed(later).shifted(start.x, start.y)

    async def identify(self, pattern: Source, seconds: int | None = None) -> Identity:
        found = await self._compute("identify/", pattern, seconds=seconds)
        return msgspec.convert(found, GridIdentity if "on_grid" in found else Identity)

    async def population_series(self, pattern: Source, generations: int, step: int = 1) -> NDArray[Any]:
        """What the engine's `population_series` gives."""
        return as_array(
            (await self._compute("population/", pattern, generations=generations, step=step))["populations"]
        )

    async def render(
        self, /, pattern: Source, kind: Literal["png", "gif", "svg"] = "png", width: int | None = None, **options: Any
    ) -> bytes:
        """With any of `theme`, `frame`, `grid_lines`, `cell`, `margin`, `generation`, `until`, `step` and `columns`."""
        return bytes(await self._compute("render/", pattern, kind=kind, width=width, **options))

    async def _compute(self, path: str, pattern: Source, **query: Any) -> Any:
        return await self._session.compute(path, query | files.reading_of(pattern), files.as_file(pattern))

    # Challenges

    async def create_challenge(
        self,
        /,
        name: str,
        goal: dict[str, Any],
        *,
        start: Source | None = None,
        area: Area | None = None,
        **fields: Any,
    ) -> Challenge:
        """With any of `brief`, `hint`, `rule` and `max_cells` too. The corner of `start` lies at 0, 0."""
        fields |= given(start=start and files.as_text(files.as_pattern(start)), area=box_fields(area))
        return await self._session.write(Challenge, "POST", "challenges/", name=name, goal=goal, **fields)

    def challenges(self) -> AsyncIterator[Challenge]:
        """The course, and then this person's own."""
        return self._session.pages(Challenge, "challenges/", {})

    async def challenge(self, slug: Named) -> Challenge:
        return await self._session.read(Challenge, f"challenges/{_slug(slug)}/")

    async def check(self, slug: Named, cells: Pairs) -> Verdict:
        """Whether adding these cells to a challenge's start solves it."""
        drawn = files.as_pairs(cells)
        return await self._session.write(Verdict, "POST", f"challenges/{_slug(slug)}/check/", cells=drawn)

    async def attempt(self, slug: Named) -> AsyncRoom:
        """This person's own room for a challenge."""
        return await room_from(self._session, f"challenges/{_slug(slug)}/attempts/")

    async def attempts(self, slug: Named) -> list[Attempt]:
        """For its author."""
        return await self._session.read(list[Attempt], f"challenges/{_slug(slug)}/attempts/")

    # Soup searches

    async def start_search(self, /, soups: int, **fields: Any) -> Search:
        """With any of `rule`, `seed`, `symmetry` and `visibility`."""
        return await self._session.write(Search, "POST", "searches/", soups=soups, **fields)

    async def search(self, id: Named, *, wait: bool = False) -> Search:
        """How it stands or, with `wait`, how it ends."""
        path = f"searches/{_slug(id)}/"
        while wait and (await self._session.read(dict, f"{path}progress/"))["state"] in UNFINISHED:
            await asyncio.sleep(POLL_SECONDS)
        return await self._session.read(Search, path)

    async def cancel_search(self, id: Named) -> Search:
        return await self._session.write(Search, "DELETE", f"searches/{_slug(id)}/")

    async def soup(self, id: Named, number: int) -> Pattern:
        return read_pattern((await self._session.read(dict, f"searches/{_slug(id)}/soups/{number:d}/"))["rle"])


def _items(patterns: Items) -> list[dict[str, str]]:
    def item(each: Any) -> dict[str, str]:
        if isinstance(each, tuple):
            pattern, note = each
            return {"slug": _slug(pattern), "note": note}
        return {**each} if isinstance(each, Mapping) else {"slug": _slug(each)}

    if isinstance(patterns, str) or not isinstance(patterns, Iterable):
        return [item(patterns)]
    return [item(each) for each in (patterns.items() if isinstance(patterns, Mapping) else patterns)]


def _with_slug(name: str, fields: dict[str, Any]) -> dict[str, Any]:
    return fields | {name: _slug(fields[name])} if fields.get(name) else fields


def _address(named: Named) -> SplitResult:
    if not isinstance(slug_or_link := getattr(named, "url", named), str):
        remedy = " Use `save` first." if isinstance(named, Pattern) else ""
        raise TypeError(f"Give a slug, an address or a record that has one, not a {type(named).__name__}.{remedy}")
    return urlsplit(slug_or_link.strip())


def _slug(named: Named) -> str:
    slug = _address(named).path.rstrip("/").removesuffix("/embed").rpartition("/")[2]
    if not re.fullmatch(r"[\w-]+", slug, re.ASCII):
        raise ApiError("not_found", f"{named!r} is neither a slug nor an address that ends in one.")
    return slug
