import pytest

from tests.browser.presence_page import PresencePage


@pytest.fixture
def ada(new_page):
    page = PresencePage.create(new_page(), width=64, height=64).named("Ada")
    page.look_at(32, 32, scale=20)
    return page


@pytest.fixture
def ben(new_page, ada):
    page = PresencePage(new_page()).enter(ada.url).named("Ben")
    page.look_at(30, 30, scale=16)
    return page
