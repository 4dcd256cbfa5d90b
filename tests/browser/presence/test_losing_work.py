"""Nobody's work goes without a question, and they are told."""

import pytest
from playwright.sync_api import expect

ADAS, BENS = {(30, 30), (31, 30)}, {(30, 31), (31, 31)}  # a block between them, so the board may run


@pytest.fixture
def drawn(ada, ben):
    ada.drag(*sorted(ADAS))
    ben.shows(ADAS)
    ben.drag(*sorted(BENS))
    ada.shows(ADAS | BENS)


def undo_on_toast(person):
    person.toasts.get_by_role("button", name="Undo").click()


def test_an_undo_after_anothers_clear_says_what_would_go_and_offers_the_cleared_board(ada, ben, drawn):
    ben.button("clear").click()
    expect(ben.dialog).to_contain_text("would discard 1 stroke by Ada, and 1 stroke of yours.")
    ben.confirm("Clear")
    expect(ada.toasts).to_contain_text("Ben cleared the board, which discarded 1 stroke of yours.")
    ada.press("Control+z")
    expect(ada.dialog).to_contain_text("Ben cleared the board since your last change.")
    expect(ada.dialog).to_contain_text("would discard 1 stroke by Ben")
    ada.confirm("Bring the cleared board back")
    ben.shows(ADAS | BENS)
    expect(ben.toasts.get_by_role("button", name="Undo")).to_be_hidden()


def test_going_back_from_the_activity_list_asks_and_tells_those_whose_work_goes(ada, ben):
    entries = ada.open("chat", "Activity").locator(".activity-entry")
    ada.command("stamp", rle="2o!", x=30, y=30)
    ben.drag(*sorted(BENS))
    ada.shows(ADAS | BENS)
    go_back = entries.filter(has_text="placed").get_by_role("button", name="Go back to before this")
    go_back.click()
    expect(ada.dialog).to_contain_text("would discard 1 stroke by Ben, and 1 placed pattern of yours.")
    ada.confirm("Cancel")
    assert ada.server_cells() == ADAS | BENS
    ada.command("play")
    go_back.click()
    expect(ada.dialog).to_contain_text("The room would pause.")
    ada.confirm("Go back")
    ben.shows(set())
    expect(ada.toasts).to_contain_text("paused the room")
    expect(ben.toasts).to_contain_text("Ada went back in time, which discarded 1 stroke of yours. The room is paused.")
    undo_on_toast(ben)
    ada.shows(ADAS | BENS)


def test_every_way_of_replacing_the_board_asks_first(ada, ben):
    ada.api("POST", f"rooms/{ada.slug}/snapshots/", {"name": "Empty"})
    ada.command("step")
    ben.command("stamp", rle="2o$2o!", x=30, y=30)
    ada.press("t")
    ada.page.get_by_label("Go to generation").fill("0")
    for control in (
        ada.control("Go"),
        ada.control("Restore Empty"),
        ada.panel.get_by_role("button", name="Room made"),
        *map(ada.button, ("clear", "randomize", "step-back")),
    ):
        control.click()
        expect(ada.dialog).to_contain_text("would discard 1 placed pattern by Ben")
        ada.confirm("Cancel")
    assert ada.server_cells() == ADAS | BENS


def test_a_take_back_is_told_and_its_toast_undoes_it_and_nothing_else(ada, ben, drawn):
    ada.deal_with("Ben", "Take back their drawing", "Take back")
    expect(ben.toasts).to_contain_text("Ada took back your drawing.")
    ada.command("paint", cells=[[5, 5]])
    undo_on_toast(ada)
    ben.shows(ADAS | BENS | {(5, 5)})


def test_undoing_a_clear_keeps_the_room_running(ada, ben, drawn):
    ada.command("play")
    ben.command("clear")
    undo_on_toast(ada)
    ben.shows(ADAS | BENS)
    assert ada.api("GET", f"rooms/{ada.slug}/board/")["running"] is True


def test_a_cell_that_two_drew_is_dead_when_both_undo(ada, ben):
    for person in (ada, ben):
        person.command("paint", cells=[[30, 30]])
    ada.press("Control+z")
    ben.press("Control+z")
    ada.shows(set())
