import pytest

from lifeserver.client import Client


@pytest.fixture
def life(server):
    with Client(server.url, name="Ada") as client:
        yield client


@pytest.fixture
def other(server):
    with Client(server.url, name="Ben") as client:
        yield client
