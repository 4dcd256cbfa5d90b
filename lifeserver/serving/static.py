"""Static files, served from memory and ahead of Django. A room's page asks for over a hundred.

Pages name them as /static/FINGERPRINT/NAME, with one fingerprint for them all. So a module's relative imports stay
within one version with no build step, and any cache may keep a file for good. /static/NAME is revalidated.
"""

import asyncio
import gzip
import hashlib
import mimetypes
import os
import re
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage

from lifeserver.serving import Application, Receive, Scope, Send

FOR_GOOD = b"max-age=31536000, public, immutable"
REVALIDATED = b"max-age=0, public"
EDITORS_FILES = [".*", "*~"]
ACCEPTS_GZIP = re.compile(rb"\bgzip\b(?!\s*;\s*q=0\.?0*\s*(,|$))")
EDIT_CHECK_SECONDS = 1

TYPES = mimetypes.MimeTypes()  # Python's own table. The system's may call a script text/plain, which browsers refuse
TYPES.types_map[True].update({".js": "text/javascript", ".woff2": "font/woff2"})


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


class File:
    def __init__(self, path: str) -> None:
        self.content = Path(path).read_bytes()
        self.tag = f'"{digest(self.content)}"'.encode()
        kind = TYPES.guess_type(path)[0] or "application/octet-stream"
        self.type = (f"{kind}; charset=utf-8" if kind.startswith("text/") else kind).encode()
        self.is_text = kind.startswith("text/") or kind.endswith(("xml", "json"))
        self.compression: asyncio.Future[bytes] | None = None

    async def gzipped(self) -> bytes:
        """Compressed once, however many ask at a time, and whichever of them go away."""
        if self.compression is None:
            self.compression = asyncio.ensure_future(asyncio.to_thread(gzip.compress, self.content, mtime=0))
        return await asyncio.shield(self.compression)


class Tree:
    """Every app's files as they were at one moment, so that installing an upgrade changes nothing until the restart."""

    def __init__(self) -> None:
        paths: dict[str, str] = {}
        for finder in finders.get_finders():
            for name, storage in finder.list(EDITORS_FILES):
                paths.setdefault(Path(name).as_posix(), storage.path(name))
        self.files = {name: File(path) for name, path in sorted(paths.items())}
        self.fingerprint = digest(b"".join(name.encode() + file.tag for name, file in self.files.items()))


class Source:
    """The present tree. In a checkout it follows edits to the front end."""

    def __init__(self) -> None:
        self.is_checkout = (settings.FRONTEND_DIR.parent / "pyproject.toml").exists()
        self.checked, self.times, self.tree = time.monotonic(), change_times(), Tree()

    def follow_edits(self) -> None:
        if self.is_checkout and time.monotonic() - self.checked >= EDIT_CHECK_SECONDS:
            self.checked = time.monotonic()
            with suppress(FileNotFoundError):  # an editor is replacing a file, and the next check will see it
                if (times := change_times()) != self.times:
                    self.times, self.tree = times, Tree()


def change_times() -> dict[str, int]:
    walk = os.walk(settings.FRONTEND_DIR / "static")
    paths = [f"{folder}/{name}" for folder, _, names in walk for name in names if not name.startswith(".")]
    return {path: os.stat(path).st_mtime_ns for path in paths}  # noqa: PTH116 (pathlib takes three times as long)


@cache
def source() -> Source:
    return Source()


class FingerprintedStorage(StaticFilesStorage):
    """What `{% static %}` asks."""

    def url(self, name: str | None) -> str:
        return super().url(f"{source().tree.fingerprint}/{name}")


def with_static_files(application: Application) -> Application:
    files, prefix = source(), str(settings.STATIC_URL)

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        files.follow_edits()
        if scope["path"].startswith(prefix) and scope["method"] in ("GET", "HEAD"):
            path = scope["path"].removeprefix(prefix)
            # Another version's address finds nothing, or a page from before an upgrade would mix old modules with new.
            name = path.removeprefix(f"{files.tree.fingerprint}/")
            if file := files.tree.files.get(name):
                return await send_file(file, REVALIDATED if name == path else FOR_GOOD, scope, send)
        return await application(scope, receive, send)

    return serve


async def send_file(file: File, caching: bytes, scope: Scope, send: Send) -> None:
    request, status, body = dict(scope["headers"]), 304, b""
    headers = [
        (b"cache-control", caching),
        (b"etag", b"W/" + file.tag),  # weak, since it stands for both encodings
        (b"vary", b"Accept-Encoding"),
        (b"access-control-allow-origin", b"*"),
    ]
    if file.tag not in request.get(b"if-none-match", b""):
        status, body = 200, file.content
        if file.is_text and ACCEPTS_GZIP.search(request.get(b"accept-encoding", b"")):
            body = await file.gzipped()
            headers.append((b"content-encoding", b"gzip"))
        headers += [
            (b"content-type", file.type),
            (b"content-length", b"%d" % len(body)),
            (b"x-content-type-options", b"nosniff"),
        ]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": b"" if scope["method"] == "HEAD" else body})
