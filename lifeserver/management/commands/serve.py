from typing import Any

from django.core.management import BaseCommand, CommandParser, call_command


class Command(BaseCommand):
    help = "Migrate, load the presets, and serve rooms, the API and the gallery."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        from daphne.server import Server

        from lifeserver.asgi import application

        call_command("migrate", verbosity=0)
        Server(application, [f"tcp:port={port}:interface={host}"]).run()
