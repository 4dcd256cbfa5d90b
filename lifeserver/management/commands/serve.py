import socket
import sys
from collections.abc import Callable
from typing import Any

import segno
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from prometheus_client import REGISTRY

from lifeserver import startup
from lifeserver.metrics import add_metrics_option, serve_metrics
from lifeserver.serving import capacity, network
from lifeserver.serving.supervisor import Supervisor

MAX_PROCESSES = 64


class Command(BaseCommand):
    help = "Migrate, load the presets, and serve rooms, the API and the gallery."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1, or with --lan, all)")
        parser.add_argument("--port", type=int, default=8000, help="(default: %(default)s)")
        parser.add_argument("--lan", action="store_true", help="serve this machine's network, and print a QR code")
        parser.add_argument(
            "--processes", type=int, default=1, metavar="N", help="web processes on the one port (needs REDIS_URL)"
        )
        add_metrics_option(parser)

    def handle(
        self, *args: Any, host: str | None, port: int, lan: bool, processes: int, metrics: str, **options: Any
    ) -> None:
        host = host or (network.EVERY_INTERFACE if lan else "127.0.0.1")
        names = names_of(host, lan=lan)
        settings.ALLOWED_HOSTS += names
        if not 0 <= port < 2**16:
            raise CommandError("A port is a number from 0 to 65535.")
        if not 1 <= processes <= MAX_PROCESSES:
            raise CommandError(f"--processes is a number from 1 to {MAX_PROCESSES}.")
        if processes > 1 and not settings.REDIS_URL:
            raise CommandError("Several processes share their rooms through Redis: set REDIS_URL, and run a worker.")
        listen(host, port).close()  # to fail now, and not after a minute of compiling

        with startup.lifetime():
            supervisor = Supervisor(processes) if processes > 1 else None
            serve_metrics(metrics, supervisor or REGISTRY)
            capacity.report_shortfall(processes)
            startup.prepare_database()
            run = supervisor.run if supervisor else prepare_to_serve()
            sock = listen(host, port)
            port = sock.getsockname()[1]
            if lan:
                settings.PUBLIC_URL = url_of(names, port)
            run(sock, lambda: announce(names, port, lan=lan))


def prepare_to_serve() -> Callable[[socket.socket, Callable[[], None]], None]:
    from lifeserver.serving.server import Server  # installs an event loop, which `--help` has no use for

    startup.load_engine_for_web()
    return Server().run


def names_of(host: str, *, lan: bool) -> list[str]:
    """What browsers may call a server that listens there. The first is the one to print."""
    if host not in (network.EVERY_INTERFACE, "::"):
        return [network.in_url(host)]
    addresses = network.lan_addresses()
    if lan and not addresses:
        raise CommandError("This machine is on no network. Join the classroom's, and try again.")
    return addresses if lan else ["localhost", *addresses]


def listen(host: str, port: int) -> socket.socket:
    try:
        return network.listen(host, port)
    except OSError as error:
        place = f"{network.in_url(host)}:{port}"
        raise CommandError(f"Cannot listen on {place}: {error.strerror}. Change --port or --host.") from None


def url_of(names: list[str], port: int) -> str:
    return settings.PUBLIC_URL or f"http://{names[0]}:{port}"


def announce(names: list[str], port: int, *, lan: bool) -> None:
    url = url_of(names, port)
    if lan:
        is_unicode = sys.stdout.encoding.lower().startswith("utf")
        segno.make_qr(f"{url}/").terminal(compact=is_unicode, border=2)
        if others := names[1:]:
            print(f"This machine is also {', '.join(others)}. If the class is on that network, give it as --host.")
    print(f"Lifeserver is at {url}/", flush=True)
