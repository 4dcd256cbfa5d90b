import pytest

from tests.support.clients import Person


@pytest.fixture
def ada(deployment):
    return Person(deployment.url, "Ada")


@pytest.fixture
def ben(deployment):
    return Person(deployment.url, "Ben")


@pytest.fixture
def room(ada):
    """Ada's."""
    return ada.new_room(width=64, height=48)
