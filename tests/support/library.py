"""Patterns and people for the tests of the library."""

import httpx

from tests.support.clients import NO_TLS
from tests.support.services import eventually

GLIDER_TURNED_AND_LATER = "obo$2o$bo!"  # one generation on, and mirrored
BLINKER = "3o!"
BLOCK = "2o$2o!"
R_PENTOMINO = "b2o$2o$bo!"
# Seeds explodes in chaos, which HashLife cannot skip through.
ENDLESS = {"params": {"generations": 10**12}, "json": {"source": "x = 4, y = 3, rule = B2/S\n2o$3bo$b2o!"}}


def guest_client(deployment):
    """A client of the API, as a new guest."""
    token = httpx.post(f"{deployment.url}/api/v1/guests/", timeout=60, verify=NO_TLS).json()["token"]
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.Client(base_url=f"{deployment.url}/api/v1/", headers=headers, timeout=60, verify=NO_TLS)


def job_in(state, client, job, seconds=30):
    """Poll until the job is in that state, and return it."""

    def poll():
        latest = client.get(f"jobs/{job['id']}/").json()
        return latest["state"] == state and latest

    return eventually(poll, seconds)
