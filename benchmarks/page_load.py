"""What it costs the server when Chromium opens a room for the first time and again, with nginx in front and without."""

import base64
import hashlib
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from playwright.sync_api import Browser, BrowserContext, sync_playwright

from tests.browser.room_page import RoomPage
from tests.support.deployment import Deployment
from tests.support.probes import metrics
from tests.support.proxy import behind_nginx
from tests.support.services import chromium_options, free_port

VISITORS = 6
MOST_REQUESTS = 5  # the page itself, and what its script asks of the API
BYTES = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"


class Site(NamedTuple):
    url: str
    metrics_port: int
    pids: list[int]

    def totals(self) -> Any:
        """Requests that have reached Lifeserver, and the milliseconds of CPU that each process has used."""
        used = [1000 * sum(psutil.Process(pid).cpu_times()[:2]) for pid in self.pids]
        return np.array([metrics(self.metrics_port)["lifeserver_request_seconds_count"], *used])

    def visit(self, visitor: BrowserContext, room: str) -> Any:
        """Kilobytes, and the totals less those of as long a time with no visitor."""
        before, started, page = self.totals(), time.monotonic(), visitor.new_page()
        RoomPage(page).enter(room)
        page.wait_for_load_state("networkidle")
        received = page.evaluate(BYTES) + sum(worker.evaluate(BYTES) for worker in page.workers)
        page.close()
        seconds, after = time.monotonic() - started, self.totals()
        time.sleep(seconds)
        return [received / 1000, *((after - before) - (self.totals() - after))]


def visits(browser: Browser, title: str, site: Site) -> list[float]:
    """Print a row for first visits and one for second visits, and return the requests of each."""
    # The options are for the requests that make the room, which Playwright sends by itself.
    options: dict[str, Any] = {"ignore_https_errors": True, "extra_http_headers": {"Origin": site.url}}
    with browser.new_context(base_url=site.url, **options) as owner:
        room = RoomPage.create(owner.new_page()).url
        costs = []
        for _ in range(VISITORS):
            with browser.new_context() as visitor:
                costs.append([site.visit(visitor, room), site.visit(visitor, room)])
    means = np.mean(costs, axis=0)
    for which, (kilobytes, requests, own, *proxy) in zip(("first", "second"), means, strict=True):
        nginx = "".join(f"{used:.0f} ms" for used in proxy)
        print(f"| {title}, {which} visit | {kilobytes:.0f} kB | {requests:.0f} | {own:.0f} ms | {nginx} |", flush=True)
    return list(means[:, 1])


def trusting(certificate: Path) -> dict[str, Any]:
    """Chromium's options for this one certificate. It caches nothing from a site that it does not trust."""
    key = x509.load_pem_x509_certificate(certificate.read_bytes()).public_key()
    digest = hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).digest()
    options: dict[str, Any] = chromium_options()
    options["args"].append(f"--ignore-certificate-errors-spki-list={base64.b64encode(digest).decode()}")
    return options


def main() -> None:
    print("| Visit | Received | Requests to Lifeserver | Its CPU | nginx's CPU |\n" + "| --- " * 5 + "|")
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder, port = Path(name), free_port()
        with Deployment(folder, LIFESERVER_METRICS=str(port)) as server:
            site = Site(server.url, port, [server.webs[0].popen.pid])
            _, again = visits(playwright.chromium.launch(**chromium_options()), "Direct", site)
        with behind_nginx(folder, LIFESERVER_METRICS=str(port)) as server:
            site = Site(server.public, port, [server.webs[0].popen.pid, server.proxy.pid])
            proxied = visits(playwright.chromium.launch(**trusting(folder / "fullchain.pem")), "nginx", site)
    met = max(again, *proxied) <= MOST_REQUESTS
    print("\nTargets met." if met else "\nA target was missed.")
    sys.exit(not met)


if __name__ == "__main__":
    main()
