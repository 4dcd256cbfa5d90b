"""Typing is never a command."""

import pytest
from playwright.sync_api import expect

from tests.browser.room_page import cells_of
from tests.support.samples import GLIDER


@pytest.fixture
def writer(room, guest):
    """A guest in the middle of a message, beside a glider."""
    room.command("stamp", rle=GLIDER, x=30, y=30)
    guest.press("/")
    guest.page.get_by_role("textbox", name="Message").fill("so ")
    yield guest
    guest.press("Escape")
    assert_untouched(guest)


def assert_untouched(room):
    expect(room.dialog).to_have_count(0)
    assert room.command("pause")["generation"] == 0
    assert room.server_cells() == cells_of(GLIDER, 30, 30)


def test_typing_goes_on_after_a_click_on_send_the_messages_or_the_tab(writer):
    field = writer.page.get_by_role("textbox", name="Message")
    for clicked in (writer.page.get_by_role("button", name="Send"), writer.page.get_by_role("log")):
        clicked.click()
        expect(field).to_be_focused()
    writer.page.keyboard.type("cool, ")
    writer.page.get_by_role("tab", name="Chat").click()
    writer.page.keyboard.type("are you there")
    expect(field).to_have_value("cool, are you there")


def test_someone_muted_in_the_middle_of_a_sentence_gives_no_commands(room, writer):
    field = writer.page.get_by_role("textbox", name="Message")
    member = f"rooms/{room.slug}/members/{writer.evaluate('state.you.value.id')}/"
    room.api("PATCH", member, {"muted": True})
    expect(field).not_to_be_editable()
    writer.page.keyboard.type("cool stars")
    room.api("PATCH", member, {"muted": False})
    expect(field).to_be_editable()
    writer.page.keyboard.type("cool")
    expect(field).to_have_value("so cool")


def test_a_click_on_the_board_gives_it_the_keys_again(writer):
    writer.page.mouse.click(400, 300, button="right")
    writer.press("g")
    expect(writer.button("glow")).to_have_attribute("aria-pressed", "true")


def test_a_field_that_vanishes_in_the_middle_of_a_word_gives_no_commands(room, guest):
    room.command("stamp", rle=GLIDER, x=30, y=30)
    room.press(",")
    room.page.get_by_label("Rule", exact=True).fill("B3/")
    guest.command("configure", width=70)
    expect(room.page.get_by_label("Width")).to_have_value("70")
    room.page.keyboard.type("s23")
    assert_untouched(room)


def test_no_stray_letter_replaces_a_shared_board(room, guest):
    room.command("stamp", rle=GLIDER, x=30, y=30)
    for letter, question in (("c", "Clear?"), ("r", "Randomize?"), ("z", "last edit?"), ("Shift+S", "Step back?")):
        for next_key in ("Space", "Enter"):
            guest.press(letter)
            expect(guest.dialog.get_by_role("heading")).to_contain_text(question)
            guest.press(next_key)
            assert_untouched(guest)
    guest.press("c")
    guest.confirm("Clear")
    room.shows(set())


def test_space_plays_after_a_click_on_a_snapshot(room):
    room.command("stamp", rle=GLIDER, x=30, y=30)
    room.press("t")
    room.page.get_by_label("Snapshot name").fill("Start")
    room.press("Enter")
    room.page.get_by_role("button", name="Restore Start").click()
    room.press(*"ssssss")
    room.until("replica.generation.value === 6")
    room.press("Space")
    room.until("replica.generation.value > 10")


def test_a_cancelled_dialog_forgets_what_was_typed(room):
    for _ in range(2):
        room.press("e")
        room.dialog.get_by_role("tab", name="Import").click()
        expect(room.dialog.get_by_label("Pattern text")).to_have_value("")
        room.dialog.get_by_label("Pattern text").fill("3o!")
        room.press("Escape")
        expect(room.dialog).to_have_count(0)
