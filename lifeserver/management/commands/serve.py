from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import connections

from engine.warm import warm_up


class Command(BaseCommand):
    help = "Migrate, load the presets, and serve rooms, the API and the gallery."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="(default: %(default)s)")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        from lifeserver.serving.server import Server  # installs an event loop, which `--help` has no use for

        call_command("migrate", verbosity=0)
        connections.close_all()
        warm_up()
        server = Server(host, port, lambda port: print(f"Lifeserver is at http://{host}:{port}/", flush=True))
        server.run()
        if server.failure:
            raise CommandError(server.failure)
