"""This machine's addresses, read from its list of interfaces. Nothing here connects anywhere."""

import os
import re
import socket
from ipaddress import IPv4Address

import psutil

EVERY_INTERFACE = "0.0.0.0"
BACKLOG = 16_384  # so that a whole crowd can arrive at once; the system may allow less
# How the interfaces of containers, virtual machines and VPNs are named. Phones in the room cannot reach those.
VIRTUAL = re.compile("br-|bridge|docker|lx[cd]|tailscale|tap|u?tun|vbox|veth|vir|vm|wg|zt", re.IGNORECASE)


def lan_addresses() -> list[str]:
    """The IPv4 addresses that others may reach, the likeliest first."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        (bool(VIRTUAL.match(name)), IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    found.sort(key=lambda pair: (pair[0], not pair[1].is_private))
    return [str(address) for _, address in found if not address.is_loopback and not address.is_link_local]


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def listen(host: str, port: int) -> socket.socket:
    """Raises OSError with the bare reason."""
    family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
    is_dual = host == "::" and socket.has_dualstack_ipv6()
    try:
        return socket.create_server(address, family=family, backlog=BACKLOG, dualstack_ipv6=is_dual)
    except OSError as error:
        raise OSError(error.errno, os.strerror(error.errno or 0)) from None
