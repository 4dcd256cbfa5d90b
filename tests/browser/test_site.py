"""The front page, the guide and accounts, and what must hold on every page but the room."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browsing import picture_of, room_made_by, sign_up
from tests.support.services import eventually

ROOM = re.compile(r"/r/\w+")


def test_the_soup_runs_and_starts_again_at_a_click(new_page):
    page = new_page("/")
    generation = page.locator("#soup-generation")
    expect(generation).to_have_text(re.compile(r"^[1-9]"))
    page.get_by_role("button", name="Pause").click()
    soups = []
    for control in (page.get_by_role("button", name="Mix a new soup"), page.get_by_text("click for a new soup")):
        control.click()
        expect(generation).to_have_text("0")
        soups.append(picture_of(page.locator("#soup canvas"), unlike=soups[-1] if soups else None))
    assert page.request.get("/api/v1/me/").status == 401  # looking made nobody a guest


def test_new_room_is_one_click_and_the_room_is_then_among_yours(new_page):
    page = new_page("/")
    room = room_made_by(page, "New room")
    page.go_back()
    expect(page.get_by_role("region", name="Your rooms").get_by_role("link")).to_contain_text(room["name"])


def test_a_room_can_be_given_a_size(new_page):
    page = new_page("/", phone=True)
    page.get_by_role("button", name="Choose a board").click()
    page.get_by_label("Ends at its edges").check()
    page.get_by_label("Width").fill("80")
    room = room_made_by(page, "Create room")
    assert (room["topology"], room["width"], room["height"]) == ("bounded", 80, 256)


def test_a_public_room_shows_to_others_with_its_picture_while_someone_is_in_it(new_page):
    host = new_page("/")
    host.get_by_role("button", name="Choose a board").click()
    host.get_by_label("Name").fill("<b>Open house</b>")
    host.get_by_label("Infinite").check()
    host.get_by_label("Show it on the front page").check()
    host.get_by_role("button", name="Create room").click()
    host.wait_for_url(ROOM)

    visitor = new_page()
    visitor.clock.install()
    visitor.goto("/")
    card = visitor.get_by_role("region", name="Live now").get_by_role("link", name="<b>Open house</b>")
    for _ in range(30):  # the list refreshes itself
        visitor.clock.fast_forward(15_000)
        visitor.wait_for_timeout(300)
        if card.count():
            break
    expect(card).to_contain_text(re.compile("Infinite.*1 here"))
    card.scroll_into_view_if_needed()
    expect(card.locator("img")).not_to_have_js_property("naturalWidth", 0)


def test_the_guides_examples_follow_the_rules(new_page):
    page = new_page("/guide")
    fates = page.locator(".fate")
    expect(fates).to_have_text([re.compile(f"{fate}$") for fate in ("dies", "lives on", "dies", "is born")])
    page.get_by_role("group", name="Birth").get_by_label("East", exact=True).click()
    expect(fates.last).to_have_text("4 neighbours: it stays empty")

    page.get_by_role("button", name="Empty").click()
    board = page.locator(".playground canvas")
    side = board.bounding_box()["width"] / 36
    for x, y in [(5, 5), (6, 5), (5, 6)]:
        board.click(position={"x": (x + 0.5) * side, "y": (y + 0.5) * side})
    page.get_by_role("button", name="Step").click()
    expect(page.locator(".population")).to_have_text("4")  # a block

    page.get_by_role("tab", selected=True).press("ArrowLeft")
    expect(page.get_by_role("tabpanel", name="Questions")).to_contain_text("Turing complete")


def test_the_guide_works_in_a_rooms_dialog(new_page):
    page = new_page("/")
    page.get_by_role("button", name="New room").click()
    page.wait_for_url(ROOM)
    page.get_by_role("button", name="Play").wait_for()
    page.keyboard.press("?")
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("group", name="Loneliness").get_by_label("East", exact=True).click()
    expect(dialog.locator(".fate").first).to_have_text("2 neighbours: it lives on")


def test_a_button_that_is_pressed_before_the_scripts_have_come_works_once_they_have(new_page):
    page, held = new_page(), []
    page.route("**/static/*/shared/api.js", lambda route: held.append(route), times=1)
    page.goto("/", wait_until="commit")
    page.get_by_role("button", name="New room").click()
    eventually(lambda: page.evaluate("document.readyState") and held)
    held[0].continue_()
    page.wait_for_url(ROOM)


def test_a_guest_signs_up_keeps_the_room_and_makes_a_token(new_page):
    page = new_page("/", permissions=["clipboard-read", "clipboard-write"])
    slug = room_made_by(page, "New room")["slug"]
    username = sign_up(page)
    expect(page.get_by_role("region", name="Your rooms").get_by_role("link")).to_have_attribute("href", f"/r/{slug}")

    page.get_by_role("button", name=username).click()
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Name of a new token").fill("bot")
    page.get_by_role("button", name="Create token").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.locator(".toast")).to_have_text("Copied.")
    headers = {"Authorization": f"Bearer {page.evaluate('navigator.clipboard.readText()')}"}
    page.get_by_role("button", name=username).click()
    page.get_by_role("button", name="Log out").click()
    expect(page.get_by_role("link", name="Log in")).to_be_visible()
    assert page.request.get("/api/v1/me/", headers=headers).json()["name"] == username


def test_the_theme_follows_the_system_until_one_is_chosen(new_page):
    page = new_page("/gallery", color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.get_by_label("Theme").select_option("High contrast")
    page.goto("/guide")
    expect(page.locator("body")).to_have_css("background-color", "rgb(0, 0, 0)")


def test_with_reduced_motion_nothing_moves_unasked(new_page):
    page = new_page(reduced_motion="reduce")
    for path in ("/", "/guide", "/p/glider", "/p/glider/embed"):
        page.goto(path)
        expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    page.goto("/gallery")
    page.locator(".card").first.hover()
    page.wait_for_timeout(300)
    assert page.evaluate("performance.getEntriesByType('resource').filter(({name}) => name.endsWith('.gif'))") == []


def every_view(page):
    """Leads the page through each view in turn, and names it."""

    def visit(path, ready="main", *buttons):
        page.goto(path)
        page.locator(ready).first.wait_for()
        yield path
        for button in buttons:
            page.locator(button).click()
            yield f"{path} {button}"
            page.keyboard.press("Escape")

    yield from visit("/accounts/login/")
    yield from visit("/accounts/signup/")
    username = sign_up(page)
    page.goto("/p/gosper-glider-gun")
    page.get_by_role("button", name="Fork").click()
    page.wait_for_url(lambda url: "gosper" not in url)
    yield from visit(page.url, ".uplot", "[data-opens=edit]", "[data-opens=share]")
    yield from visit("/", "[aria-label='Live now']", "[data-opens=board]")
    yield from visit("/guide", ".counters", "#guide-tab-1", "#guide-tab-2")
    yield from visit("/gallery/mine?size=small", ".card", "[data-opens=find]")
    for path in ("/gallery/upload", "/accounts/settings/", "/accounts/delete/", f"/u/{username}", "/nowhere"):
        yield from visit(path)
    yield from visit("/p/glider/embed", ".counters")


@pytest.mark.parametrize(("scheme", "phone"), [("dark", False), ("light", True)])
def test_axe_finds_nothing_serious_and_nothing_is_wider_than_the_screen(new_page, scheme, phone):
    page, axe, faults = new_page(phone=phone, color_scheme=scheme, reduced_motion="reduce"), Axe(), []
    for view in every_view(page):
        if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
            faults.append((view, "too wide"))
        for violation in axe.run(page).response["violations"]:
            if violation["impact"] in ("serious", "critical"):
                faults.append((view, violation["id"], [node["target"] for node in violation["nodes"]]))
    assert faults == []


def test_reloading_the_page_of_a_new_token_makes_no_other(new_page):
    page = new_page()
    sign_up(page)
    page.goto("/accounts/settings/")
    page.get_by_label("Name of a new token").fill("Bot")
    page.get_by_role("button", name="Create token").click()
    page.wait_for_url("**/accounts/tokens/*")
    expect(page.get_by_label("Copy your new token")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)
    expect(page.locator("main .notice")).to_have_count(0)


def test_the_api_page_leads_back_to_the_site(new_page):
    page = new_page("/api/v1/docs/")
    page.get_by_role("navigation", name="Site").get_by_role("link", name="Lifeserver").click()
    page.wait_for_url("/")
