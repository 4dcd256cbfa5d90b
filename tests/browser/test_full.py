"""A server with one place."""

from playwright.sync_api import expect

from tests.support.clients import Person
from tests.support.deployment import Deployment
from tests.support.probes import fetch
from tests.support.services import eventually


def test_a_newcomer_is_told_that_the_server_is_full_and_gets_in_later(new_page, tmp_path):
    with Deployment(tmp_path, LIFESERVER_MAX_SOCKETS="1") as server:
        room, other, page = Person(server.url).new_room(), Person(server.url), new_page()
        address, taken = f"{server.url}/r/{room}?from=course#at=5,6,7", []
        page.clock.install()
        with other.connect(room):
            assert page.goto(address).status == 503
            expect(page.get_by_role("heading", name="This server is full")).to_be_visible()
            with page.expect_navigation() as retry:
                page.clock.fast_forward(30_000)
            assert (retry.value.status, page.url) == (503, address)
            page.wait_for_load_state()
        eventually(lambda: fetch(address).is_success)

        def take_the_place(route):
            """After the page has come, and before its socket opens."""
            taken.append(other.connect(room))
            route.continue_()

        page.route("**/api/v1/me/", take_the_place, times=1)
        page.get_by_role("button", name="Try now").click()
        expect(page.get_by_text("This server is full. Leave this page open")).to_be_visible(timeout=30_000)
        taken[0].close()

        def is_live():
            page.clock.fast_forward(2000)
            return page.locator(".connection").get_attribute("data-status") == "live"

        eventually(is_live, 60, 0.1)
        expect(page.get_by_text("This server is full")).to_be_hidden()
        assert page.url == address
