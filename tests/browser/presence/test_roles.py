"""The owner's controls, and invitations."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.presence_page import PresencePage
from tests.support.clients import Person
from tests.support.services import eventually


@pytest.fixture
def owner(new_page):
    return PresencePage.create(new_page(), width=64, height=64).named("Ada")


def room_has(owner, **settings):
    eventually(lambda: settings.items() <= owner.api("GET", f"rooms/{owner.slug}/").items())


def test_the_owner_demotes_mutes_removes_and_readmits_someone_and_deletes_the_room(owner, new_page):
    ben = PresencePage(new_page()).enter(owner.url).named("Ben")
    expect(ben.row("Ada").get_by_role("button")).to_have_count(1)  # only Follow

    owner.row("Ben").get_by_role("button", name="Let Ben draw").click()
    expect(ben.toasts).to_contain_text("view-only")
    expect(ben.button("pencil")).to_be_hidden()
    owner.control("All can draw").click()
    expect(ben.button("pencil")).to_be_visible()

    ben.hover((30, 30))
    expect(owner.page.locator(".cursor")).to_have_text("Ben")
    owner.deal_with("Ben", "Mute")
    expect(owner.page.locator(".cursor")).to_have_count(0)
    expect(ben.open("chat").get_by_role("textbox")).to_be_disabled()
    owner.deal_with("Ben", "Unmute")
    expect(ben.panel.get_by_role("textbox")).to_be_enabled()

    owner.deal_with("Ben", "Remove", "Remove")
    expect(ben.dialog).to_contain_text("removed you")
    expect(owner.row("Ben")).to_contain_text("Removed")
    owner.deal_with("Ben", "Let back in")
    expect(owner.row("Ben")).to_contain_text("Can draw")
    ben.dialog.get_by_text("Try again").click()
    ben.ready().counts(2)

    owner.open("people", "Access").get_by_label("Clear the board").check()
    owner.panel.get_by_label("Randomize").check()
    room_has(owner, reserved=["clear", "randomize"])
    expect(ben.button("clear")).to_be_hidden()
    expect(ben.button("play")).to_be_visible()

    owner.control("Delete the room").click()
    owner.dialog.get_by_role("button", name="Delete the room").click()
    expect(ben.dialog).to_contain_text("deleted")
    expect(owner.page).to_have_url("/")


def test_quick_changes_over_a_slow_link_all_hold(owner):
    held = []
    owner.page.route(f"**/rooms/{owner.slug}/", lambda route: held.append(route), times=2)
    owner.open("people", "Access").get_by_label("Clear the board").check()
    owner.panel.get_by_label("Randomize").check()
    owner.evaluate("window.welcomes = [], connection.on('welcome', welcome => welcomes.push(welcome)), 0")
    held[0].continue_()
    owner.until("welcomes.length")
    owner.panel.get_by_label("Go back in time").check()
    held[1].continue_()
    room_has(owner, reserved=["clear", "randomize", "rewind"])


def test_an_invitation_explains_a_replaced_link_and_a_locked_room(owner, new_page):
    owner.open("people", "Access").get_by_label("View only").check()
    owner.panel.get_by_label("Private").check()
    owner.panel.get_by_label("Lock the room").check()
    room_has(owner, visibility="private", default_role="viewer", locked=True)
    owner.button("share").click()
    owner.dialog.get_by_label("Draw", exact=True).check()
    old = owner.scan()
    expect(owner.dialog.get_by_role("textbox", name="Edit link")).to_have_value(old)
    owner.control("Replace the link").click()
    owner.control("Replace").click()
    expect(owner.dialog.get_by_role("textbox", name="Edit link")).not_to_have_value(old)
    new = owner.scan()
    owner.press("Escape")

    guest = PresencePage(new_page("/join", phone=True))
    heading = guest.page.get_by_role("heading", level=1)
    expect(heading).to_have_text("This invitation is incomplete")
    guest.page.goto(old)
    expect(heading).to_have_text("This invitation no longer works")
    guest.page.goto(f"{new}).")
    expect(heading).to_have_text("This room is locked")
    owner.panel.get_by_label("Lock the room").uncheck()
    room_has(owner, locked=False)
    guest.control("Try again").tap()
    guest.ready().has_role("editor")
    assert guest.url == owner.url
    guest.control("Keep this name").tap()
    expect(guest.page.locator(".name-prompt")).to_be_hidden()


@pytest.mark.parametrize(("phone", "scheme"), [(False, "light"), (True, "dark")], ids=["light desktop", "dark phone"])
def test_every_view_opens_from_the_keyboard_fits_the_screen_and_passes_axe(new_page, server, phone, scheme):
    owner = PresencePage.create(new_page(phone=phone, color_scheme=scheme, device_scale_factor=1))

    def check(selector):
        view = owner.page.locator(selector).first
        expect(view).to_be_visible()
        box = view.bounding_box()
        assert 0 <= box["x"] <= owner.page.viewport_size["width"] - box["width"]
        assert view.evaluate("view => view.scrollWidth <= view.clientWidth")
        found = Axe().run(owner.page).response["violations"]
        serious = [(fault["id"], fault["nodes"]) for fault in found if fault["impact"] in ("serious", "critical")]
        assert serious == []

    with Person(server.url, "W" * 40).connect(owner.slug) as bot:
        bot.send("chat", text="w" * 500)
        bot.send("ping", x=0, y=0)
        bot.do("step")
        owner.counts(2)
        owner.press("Shift+F", "w")
        owner.panel.get_by_label("More for").press("Enter")
        check(".side-panel [role=tabpanel]")
        owner.panel.get_by_role("tab", name="People").press("ArrowRight")
        check(".access")
        owner.press("/")
        check(".log")
        owner.panel.get_by_role("tab", name="Chat").press("ArrowRight")
        check(".log:has(.activity-entry)")
        owner.press("Escape", "Shift+E")
        check(".invitation")
