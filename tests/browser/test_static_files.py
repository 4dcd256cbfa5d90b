from playwright.sync_api import expect

from tests.browser.room_page import RoomPage

FETCHED = "performance.getEntriesByType('resource').map(({name, transferSize}) => [name, transferSize])"


def bytes_fetched(page):
    """For each static file of the page and of its Web Worker."""
    entries = [entry for part in (page, *page.workers) for entry in part.evaluate(FETCHED)]
    return {name: size for name, size in entries if "/static/" in name}


def test_a_second_visit_fetches_no_static_file(new_page):
    first = RoomPage.create(new_page())
    first.page.wait_for_load_state("networkidle")
    second = RoomPage(first.page.context.new_page()).enter(first.url)
    second.page.wait_for_load_state("networkidle")
    before, after = bytes_fetched(first.page), bytes_fetched(second.page)
    for ending in ("main.js", "replica/replica.js", "room.css", ".woff2", "icons.svg"):
        assert any(ending in name and before[name] for name in after), ending
    assert {name for name, size in after.items() if size} == set()


def test_a_page_from_before_an_upgrade_offers_to_reload_when_it_needs_more(new_page):
    room = RoomPage.create(new_page())
    room.page.route("**/static/*/site/guide.js", lambda route: route.fulfill(status=404), times=1)
    room.press("h")
    with room.page.expect_navigation():
        room.confirm("Reload")
    room.ready().press("h")
    expect(room.dialog.get_by_role("tab").first).to_be_visible()
