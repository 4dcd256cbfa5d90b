"""The front end's files, served ahead of Django. A room's page asks for over a hundred."""

from django.conf import settings
from servestatic.base import ServeStaticBase

from lifeserver.serving import Application, Receive, Scope, Send


class StaticFiles(ServeStaticBase):  # type: ignore[misc]
    """ServeStatic's own ASGI application starts a thread for each file, which costs more than reading it."""

    def __init__(self, application: Application) -> None:
        root = settings.FRONTEND_DIR / "static"
        super().__init__(application, root, settings.STATIC_URL, max_age=settings.SERVESTATIC_MAX_AGE)

    def initialize(self) -> None:
        pass

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (file := self.files.get(scope["path"])) is None:
            await self.application(scope, receive, send)
            return
        etag = dict(scope["headers"]).get(b"if-none-match")
        response = file.get_response(scope["method"], {"HTTP_IF_NONE_MATCH": etag.decode("latin-1")} if etag else {})
        body = b""
        if response.file:
            with response.file:
                body = response.file.read()
        headers = [(name.lower().encode(), value.encode()) for name, value in response.headers if value is not None]
        headers.append((b"x-content-type-options", b"nosniff"))
        await send({"type": "http.response.start", "status": int(response.status), "headers": headers})
        await send({"type": "http.response.body", "body": body})
