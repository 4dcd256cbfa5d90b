"""Looking at running processes from outside."""

import re
import subprocess
import sys
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.support.clients import NO_TLS

ROOT = Path(__file__).parents[2]


def fetch(url, **options):
    return httpx.get(url, verify=NO_TLS, timeout=30, **options)


def metrics(port):
    """Samples by name, summed over their labels."""
    totals = {}
    for family in text_string_to_metric_families(fetch(f"http://127.0.0.1:{port}/metrics").text):
        for sample in family.samples:
            totals[sample.name] = totals.get(sample.name, 0) + sample.value
    return totals


def lifeserver(*arguments, environment):
    """Run a command that may fail."""
    command = [sys.executable, "-m", "lifeserver", *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=180)


def documented(page, start):
    """The first line of a page under docs/ that starts so, for a test that runs what the manual says."""
    return re.search(rf"^{re.escape(start)}.*", (ROOT / "docs" / page).read_text(), re.MULTILINE)[0]
