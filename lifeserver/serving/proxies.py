"""The client's address and scheme, from the headers of a trusted proxy. Anyone else's are ignored."""

import logging
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import ip_address, ip_network

from lifeserver.serving import Application, Receive, Scope, Send

logger = logging.getLogger(__name__)


def behind_proxies(application: Application, proxies: Iterable[str]) -> Application:
    networks = [ip_network(proxy.strip(), strict=False) for proxy in proxies]

    def is_proxy(address: str) -> bool:
        return any(ip_address(address) in network for network in networks)

    def nearest_stranger(peer: str, hops: list[str]) -> str:
        """Each proxy appends whom it heard from, so all that is left of the first stranger may be made up."""
        for hop in reversed(hops):
            try:
                peer = str(ip_address(hop))
            except ValueError:
                break
            if not is_proxy(peer):
                break
        return peer

    async def unwrap(scope: Scope, receive: Receive, send: Send) -> None:
        peer = (scope.get("client") or [""])[0]
        hops, schemes = _values(scope, b"x-forwarded-for"), _values(scope, b"x-forwarded-proto")
        if peer and is_proxy(peer):
            scheme = "https" if schemes[-1:] == ["https"] else "http"
            scope = {**scope, "client": (nearest_stranger(peer, hops), 0), "scheme": scheme}
        elif hops or schemes:
            _warn_once(peer)
        await application(scope, receive, send)

    return unwrap if networks else application


def _values(scope: Scope, header: bytes) -> list[str]:
    lines = (value.decode("latin-1") for name, value in scope["headers"] if name == header)
    return [value.strip() for line in lines for value in line.split(",")]


@lru_cache(1024)
def _warn_once(peer: str) -> None:
    logger.warning("Ignoring X-Forwarded headers from %s. If it is your proxy, set LIFESERVER_TRUSTED_PROXIES.", peer)
