import socket
import sys
import threading
from typing import Any

import segno
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from lifeserver import startup
from lifeserver.metrics import add_metrics_option, serve_metrics
from lifeserver.serving import network


class Command(BaseCommand):
    help = "Migrate, load the presets, and serve rooms, the API and the gallery."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1, or with --lan, all)")
        parser.add_argument("--port", type=int, default=8000, help="(default: %(default)s)")
        parser.add_argument("--lan", action="store_true", help="serve this machine's network, and print a QR code")
        add_metrics_option(parser)

    def handle(self, *args: Any, host: str | None, port: int, lan: bool, metrics: str, **options: Any) -> None:
        host = host or (network.EVERY_INTERFACE if lan else "127.0.0.1")
        names = names_of(host, lan=lan)
        settings.ALLOWED_HOSTS += names
        if not 0 <= port < 2**16:
            raise CommandError("A port is a number from 0 to 65535.")
        listen(host, port).close()  # to fail now, and not after a minute of compiling

        with startup.lifetime():
            from lifeserver.serving.server import Server  # installs an event loop, which `--help` has no use for

            serve_metrics(metrics)
            startup.prepare_database()
            if settings.REDIS_URL:  # the workers do nearly all the computing
                threading.Thread(target=startup.load_engine, daemon=True).start()
            else:
                startup.load_engine()
            sock = listen(host, port)
            Server(sock, lambda: announce(names, sock.getsockname()[1], lan=lan)).run()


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


def announce(names: list[str], port: int, *, lan: bool) -> None:
    first, *others = (f"http://{name}:{port}" for name in names)
    if lan:
        settings.PUBLIC_URL = settings.PUBLIC_URL or first
        is_unicode = sys.stdout.encoding.lower().startswith("utf")
        segno.make_qr(f"{settings.PUBLIC_URL}/").terminal(compact=is_unicode, border=2)
        if others:
            print(f"This machine is also {', '.join(names[1:])}. If the class is on that network, give it as --host.")
    print(f"Lifeserver is at {settings.PUBLIC_URL or first}/", flush=True)
