"""A room inside a page of another site."""

from playwright.sync_api import expect

from tests.browser.room_page import RoomPage
from tests.support.clients import Person
from tests.support.samples import GLIDER
from tests.support.services import eventually

SEES = """async ([x, y]) => {
    const { box } = (await import("/static/room/board/view.js")).stage.camera;
    return box.x < x && x < box.x + box.width && box.y < y && y < box.y + box.height;
}"""


def test_the_share_dialogs_snippet_shows_the_room_with_a_link_to_it(new_page, other_site, tmp_path):
    room = RoomPage.create(new_page(), name='"><b>Lesson')
    room.press("e")
    (tmp_path / "index.html").write_text(room.page.get_by_label("Embed in a page").input_value())
    slug = room.url.rpartition("/")[2]
    page = room.page
    page.goto(other_site)
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.locator("iframe").bounding_box()["width"] <= 360
    embed = page.frame_locator("iframe")
    expect(embed.get_by_role("link", name='"><b>Lesson')).to_have_attribute("href", f"/r/{slug}")
    expect(embed.get_by_role("status")).to_have_text("Paused", timeout=20_000)


def test_an_embed_follows_the_pattern_without_cookies_until_the_room_is_private(new_page, server, other_site, tmp_path):
    owner = Person(server.url)
    room = owner.new_room(topology="infinite")
    (tmp_path / "index.html").write_text(f'<iframe src="{server.url}/r/{room}/embed"></iframe>')
    page = new_page(other_site.replace("127.0.0.1", "localhost"), phone=True)
    embed = page.frames[1]
    owner.do(room, "stamp", rle=GLIDER, x=5000, y=-7000)
    owner.do(room, "step", generations=400)
    expect(embed.locator(".counters")).to_have_text("Generation 400Cells 5", timeout=20_000)
    eventually(lambda: embed.evaluate(SEES, [5101, -6899]))
    assert page.context.cookies() == []

    owner.http.patch(f"rooms/{room}/", json={"visibility": "private"})
    expect(embed.get_by_role("heading")).to_have_text("This room cannot be shown", timeout=20_000)
    expect(embed.locator("canvas")).to_have_count(0)
    page.reload()
    expect(page.frames[1].locator("main")).to_contain_text("or be private")
