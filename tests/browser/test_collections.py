import re
import zipfile

from playwright.sync_api import expect

from tests.browser.room_page import RoomPage


def test_a_guest_builds_a_lesson_on_a_phone_and_a_pupil_stamps_from_it(new_page):
    page = new_page("/p/pulsar", phone=True)
    page.get_by_role("button", name="Collect").click()
    page.get_by_label("Name of the new collection").fill("Week 1")
    page.get_by_label("Note").fill("Period 3")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_text("Added to Week 1.")).to_be_visible()
    page.goto("/p/blinker")
    page.get_by_role("button", name="Collect").click()
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_role("button", name="Open it").click()

    names, rows = page.locator(".entries h2 a"), page.locator(".entries > li")
    expect(names).to_have_text(["Pulsar", "Blinker"])
    page.get_by_role("button", name="Add patterns").click()
    page.get_by_label("Search patterns").fill(page.url.partition("/collections")[0] + "/p/glider")
    expect(page.locator(".candidates li")).to_have_count(1)
    page.get_by_role("button", name="Add Glider", exact=True).click()
    expect(page.get_by_role("button", name="Added Glider")).to_be_visible()
    page.keyboard.press("Escape")
    rows.last.get_by_role("button", name="Move up").click()
    expect(names).to_have_text(["Pulsar", "Glider", "Blinker"])
    page.keyboard.press("Enter")  # the focus has gone with it
    expect(names).to_have_text(["Glider", "Pulsar", "Blinker"])
    rows.nth(1).get_by_role("button", name="Remove").click()
    expect(names).to_have_text(["Glider", "Blinker"])
    page.get_by_role("button", name="Undo").click()
    expect(rows.nth(1)).to_contain_text("Period 3")
    rows.first.get_by_role("button", name="Note").click()
    page.get_by_role("textbox", name="Note").fill("It moves")
    page.get_by_label("Place in the list").fill("3")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(names).to_have_text(["Pulsar", "Blinker", "Glider"])
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    pupil = new_page(page.url)
    expect(pupil.get_by_role("button", name="Remove")).to_have_count(0)
    pupil.get_by_role("button", name="Report").click()
    pupil.get_by_label("What is wrong with it?").fill("Too hard")
    pupil.get_by_role("button", name="Send report").click()
    expect(pupil.get_by_text("The staff will look at it.")).to_be_visible()
    with pupil.expect_download(timeout=60_000) as download:
        pupil.get_by_role("button", name="Zip").click()
    assert zipfile.ZipFile(download.value.path()).namelist()[2] == "03-Glider.rle"
    pupil.get_by_role("button", name="Use in a room").click()
    pupil.wait_for_url(re.compile(r"/r/\w+$"))
    room = RoomPage(pupil).ready()
    expect(room.dialog.locator(".pick strong")).to_have_text(["Pulsar", "Blinker", "Glider"])
    room.dialog.get_by_role("button", name="It moves").click()
    room.until("editing.stamp.value")
    room.press("Enter")
    room.until("replica.population.value === 5")

    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_role("heading", name="Nothing here yet")).to_be_visible()


def test_a_room_shows_a_pasted_collection_and_saves_one_version_after_another(new_page):
    room = RoomPage.create(new_page(), pattern="glider")
    link = room.api("POST", "collections/", {"name": "One", "patterns": [{"slug": "toad"}]})["url"]
    room.api("POST", "collections/", {"name": "Two", "patterns": [{"slug": "block"}]})
    room.button("patterns").click()
    room.dialog.get_by_label("Search patterns").fill(link)
    expect(room.dialog.locator(".pick strong")).to_have_text(["Toad"])
    room.dialog.get_by_label("Collection", exact=True).select_option(label="Two")
    expect(room.dialog.locator(".pick strong")).to_have_text(["Block"])

    saved = []
    for name in ("Second", "Third", "Deleted"):
        room.press("Escape")
        room.button("share").click()
        room.dialog.get_by_role("tab", name="Export").click()
        room.dialog.get_by_placeholder("Name").fill(name)
        room.dialog.get_by_role("button", name="Save").click()
        saved.append(room.dialog.get_by_label("Short link", exact=True).input_value())

    room.press("Escape")
    room.api("DELETE", f"patterns/{saved.pop().rpartition('/')[2]}/")
    room.button("share").click()
    room.dialog.get_by_role("tab", name="Export").click()
    expect(room.dialog.get_by_label("What it came from").locator("option:checked")).to_contain_text("of Glider")

    page = room.page
    page.goto(saved[-1])
    page.get_by_role("link", name="Upload a new version").click()
    page.get_by_label("Paste a pattern").fill("3o!")
    page.get_by_role("button", name="Save pattern").click()
    earlier = page.get_by_role("region", name="Earlier versions").locator("strong")
    expect(earlier).to_have_text(["Glider", "Second", "Third"], timeout=30_000)
