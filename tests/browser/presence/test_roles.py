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
    assert ben.page.reload().status == 403
    expect(ben.page.get_by_role("main")).to_contain_text("The owner has removed you")
    owner.deal_with("Ben", "Let back in")
    expect(owner.row("Ben")).to_contain_text("Can draw")
    ben.page.get_by_text("Try again").click()
    ben.ready().counts(2)

    owner.open("people", "Access").get_by_label("Clear the board").check()
    owner.panel.get_by_label("Randomize").check()
    room_has(owner, reserved=["clear", "randomize"])
    expect(ben.button("clear")).to_be_hidden()
    expect(ben.button("play")).to_be_visible()

    owner.control("Delete the room").click()
    owner.dialog.get_by_role("button", name="Delete the room").click()
    expect(ben.dialog).to_contain_text("deleted")
    expect(ben.dialog.get_by_role("link")).to_have_text(["Front page"])
    expect(owner.page).to_have_url("/")
    assert ben.page.reload().status == 404
    expect(ben.page.get_by_role("main")).to_contain_text("may have been deleted")
    expect(ben.page.get_by_role("main").get_by_role("link")).to_have_text(["Front page"])


def test_view_only_means_everyone_until_the_owner_says_otherwise(owner, new_page):
    owner.press("Shift+E")
    edit_link = owner.scan()
    owner.press("Escape")
    ben = PresencePage(new_page()).enter(owner.url).named("Ben")
    owner.open("people")
    owner.control("All view-only").click()
    ben.has_role("viewer")
    late = PresencePage(new_page(phone=True))
    for person in (late, ben):
        person.page.goto(edit_link)
        expect(person.toasts).to_contain_text("the owner has made everyone view-only")
        person.ready().has_role("viewer")

    owner.control("Invite").click()
    expect(owner.dialog).to_contain_text("can watch, but not draw")
    expect(owner.dialog.get_by_role("radio")).to_have_count(0)
    assert owner.scan() != edit_link
    owner.press("Escape")

    owner.control("Let Ben draw").click()
    ben.has_role("editor")
    expect(owner.open("people", "Access")).to_contain_text("Except that Ben can draw.")
    expect(owner.panel.get_by_label("Everyone watches")).to_be_checked()
    owner.control("Treat all alike").click()
    ben.has_role("viewer")
    expect(owner.panel).not_to_contain_text("Except")
    owner.panel.get_by_label("Everyone can draw").check()
    late.has_role("editor")


def test_going_private_asks_whether_those_who_came_by_the_address_stay(owner, new_page, server):
    ben = PresencePage(new_page()).enter(owner.url).named("Ben")
    Person(server.url, "Cleo").do(owner.slug, "pause")
    owner.open("people")
    owner.control("All can draw").click()
    private = owner.open("people", "Access").get_by_label("Only people you invite")
    private.click()
    expect(owner.dialog).to_contain_text("Ben and Cleo came by the room’s address")  # noqa: RUF001
    owner.control("Cancel").click()
    expect(owner.panel.get_by_label("Anyone with a link")).to_be_checked()

    private.click()
    owner.control("Only those here").click()
    room_has(owner, visibility="private")
    owner.open("people", "People")
    expect(owner.row("Cleo")).to_contain_text("Out: has no invitation")
    ben.page.reload()
    ben.ready().has_role("editor")
    owner.deal_with("Cleo", "Let back in")
    expect(owner.row("Cleo")).to_contain_text("Can draw")


def test_those_sent_out_or_locked_out_are_told_why(owner, new_page):
    ben = PresencePage(new_page()).enter(owner.url).named("Ben")
    owner.open("people", "Access").get_by_label("Only people you invite").click()
    owner.control("Send them out").click()
    expect(ben.dialog).to_contain_text("made this room private")
    ben.page.reload()
    expect(ben.page.get_by_role("main")).to_contain_text("made this room private")

    owner.panel.get_by_label("Anyone with a link").check()
    room_has(owner, visibility="unlisted")
    owner.open("people", "People")
    owner.deal_with("Ben", "Remove", "Remove, and lock the room")
    room_has(owner, locked=True)
    expect(new_page(owner.url).get_by_role("main")).to_contain_text("The owner has locked this room")


def test_a_guest_who_comes_by_the_address_is_asked_their_name_once_and_a_rename_is_confirmed(owner, new_page):
    guest = PresencePage(new_page("/gallery", phone=True))
    guest.evaluate("api.ensurePerson()")
    guest.enter(owner.url).page.get_by_label("Your name").fill("Ben")
    guest.control("Save").tap()
    expect(guest.toasts).to_contain_text("Everyone now sees you as Ben.")
    guest.page.reload()
    guest.ready().open("people").get_by_label("Your name").fill("Benedict")
    guest.control("Rename").tap()
    expect(guest.panel.get_by_role("status")).to_have_text("Everyone now sees you as Benedict.")
    guest.control("Close").tap()
    for person in (guest, owner):
        expect(person.page.locator(".name-prompt")).to_be_hidden()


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
    owner.open("people", "Access").get_by_label("The edit link lets them draw").check()
    owner.panel.get_by_label("Only people you invite").check()
    room_has(owner, visibility="private", drawing="edit_link")
    owner.panel.get_by_label("Nobody new").check()
    room_has(owner, visibility="private", locked=True)
    owner.button("share").click()
    owner.dialog.get_by_label("Draw", exact=True).check()
    expect(owner.dialog).to_contain_text("this lets nobody new in")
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
    owner.panel.get_by_label("Only people you invite").check()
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
