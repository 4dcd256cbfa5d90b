"""This machine's addresses, read from its list of interfaces. Nothing here connects anywhere."""

import os
import re
import socket
from ipaddress import IPv4Address

import psutil

EVERY_INTERFACE = "0.0.0.0"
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


def free_address(host: str, port: int) -> str:
    """The host as a number, once it is seen that one can listen there. Raises OSError with the bare reason."""
    family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
    try:
        socket.create_server(address, family=family).close()
    except OSError as error:
        raise OSError(error.errno, os.strerror(error.errno or 0)) from None
    return str(address[0])
