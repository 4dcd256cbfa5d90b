import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from engine import read_pattern
from engine.soups import Soups
from tests.support.browsing import picture_of, sign_up
from tests.support.clients import Person, cells_of
from tests.support.searching import SEED, census_of
from tests.support.services import eventually

SEARCH = re.compile(r"/s/\w{12}$")
PATIENCE = 200_000  # milliseconds, since a search gives way to everything else on the machine

# Whether each object, on the torus of its picture, keeps step with its twin on the plane for three periods.
PICTURES_ARE_TRUE = """async (path) => {
  const [{ torusFor }, { Sandbox }, { data }] = await Promise.all(
    ["searches/pictures", "life/engine/sandbox", "searches/data"].map((name) => import(`/static/${name}.js`)),
  );
  return (await (await fetch(path)).json()).results.map((find) => {
    const setups = [torusFor(find, find.rle, data.definition), { rle: find.rle, rule: data.definition }];
    const [pictured, free] = setups.map((setup) => new Sandbox(setup));
    return Array.from({ length: 3 * find.period }).every(() => {
      pictured.step();
      free.step();
      return pictured.board.planes.population() === free.board.planes.population();
    });
  });
}"""


def card(page, shelf, name):
    return page.get_by_role("region", name=shelf, exact=True).get_by_role("button", name=name)


def picture_in_sight(card):
    card.scroll_into_view_if_needed()
    return picture_of(card.locator("canvas"))


def check_layout(page):
    faults = [
        each["id"] for each in Axe().run(page).response["violations"] if each["impact"] in ("serious", "critical")
    ]
    assert faults == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def cells_from_corner(pattern):
    return set(map(tuple, pattern.cells().tolist()))


def room_opened_by(page, server, button):
    page.route("**/r/*", lambda route: route.fulfill(body=""), times=1)
    page.get_by_role("button", name=button).click()
    page.wait_for_url("**/r/*", timeout=PATIENCE)
    slug = page.url.rpartition("/")[2]
    room = page.request.get(f"/api/v1/rooms/{slug}/").json()
    page.go_back()
    return room["name"], room["rule"], cells_of(Person(server.url).board(slug))


def test_a_search_on_a_phone_leads_to_a_room_and_to_the_gallery(new_page, server):
    rule, page = "B38/S238", new_page(phone=True)
    page.set_default_timeout(PATIENCE)
    census = {find["name"]: find for find in census_of(range(1000), rule)["census"]}
    sign_up(page)
    page.goto("/gallery")
    page.get_by_role("link", name="Explore a rule").click()
    page.get_by_label("Rule", exact=True).fill("238/38")
    page.get_by_role("button", name="Go to rule").click()
    page.wait_for_url(re.compile("rule=238"))
    page.get_by_label("Soups").select_option("1000")
    page.get_by_text("Seed and privacy").click()
    page.get_by_label("Seed").fill(SEED)
    page.get_by_role("button", name="Explore this rule").click()
    page.wait_for_url(SEARCH)
    expect(page.get_by_role("heading", name="Finished")).to_be_visible(timeout=PATIENCE)

    glider = card(page, "Spaceships", f"Glider {census['glider']['count']:,} times")
    pictures = set()  # three, since the first may be a canvas that is still blank
    eventually(lambda: pictures.add(picture_in_sight(glider)) or len(pictures) > 2, 60)
    assert set(page.evaluate(PICTURES_ARE_TRUE, f"{page.url.replace('/s/', '/api/v1/searches/')}/finds/")) == {True}
    check_layout(page)
    glider.click()
    assert room_opened_by(page, server, "Open in a room") == (
        "Glider",
        rule,
        cells_from_corner(read_pattern("xq4_153")),
    )

    soup = census["pond"]["samples"][1]
    card(page, "Still lifes", "Pond").click()
    page.get_by_label("A soup that makes it").select_option(str(soup))
    expected = Soups.parse(rule, "C1", SEED).soup(soup)
    assert room_opened_by(page, server, "Open its soup") == (expected.name, rule, cells_from_corner(expected))

    page.get_by_role("link", name="All finds of this rule").click()
    card(page, "Still lifes", re.compile("Pond.*Not in gallery")).click()
    check_layout(page)
    page.get_by_role("button", name="Save to gallery").click()
    saved = page.get_by_role("link", name="its page").get_attribute("href")
    page.goto(saved)
    expect(page.locator(".description")).to_contain_text(f"soup {census['pond']['samples'][0]} of the seed “{SEED}”")
    expect(page.locator("#facts")).to_contain_text(census["pond"]["apgcode"], timeout=PATIENCE)
    page.go_back()
    card(page, "Still lifes", re.compile("Pond.*In the gallery")).wait_for()
    page.get_by_label("Only what is not in the gallery").check()
    card(page, "Still lifes", "Pond").wait_for(state="detached")


def test_one_press_in_a_room_starts_a_search_that_fills_in_and_can_be_cancelled(new_page, server):
    page = new_page()
    page.set_default_timeout(PATIENCE)

    def lengthen(route):
        """So that it cannot end before it is cancelled."""
        route.continue_(post_data={**route.request.post_data_json, "soups": 1_000_000})

    page.route("**/api/v1/searches/", lengthen)
    page.goto(f"/r/{Person(server.url).new_room(rule='B36/S23History')}")
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("button", name="Explore this rule").click()
    page.wait_for_url(SEARCH)
    address = page.url
    expect(page.get_by_role("heading", level=1)).to_have_text("A search of HighLife")
    card(page, "Oscillators", re.compile("^Blinker [0-9]")).wait_for()

    page.goto("/gallery?rule=HighLife")
    page.get_by_role("button", name="Explore this rule").click()
    page.wait_for_url(address)
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("heading", name="Cancelled").wait_for()
    card(page, "Longest-lived soups", "generations").first.wait_for()
