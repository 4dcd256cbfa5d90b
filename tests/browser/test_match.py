"""Matches in Chromium, each test a whole story."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from play.matches import rules
from play.matches.rules import Move
from tests.browser.room_page import RoomPage
from tests.support.browsing import sign_up
from tests.support.people import MARKUP

PATIENCE = {"timeout": 120_000}


class MatchPage(RoomPage):
    def shows(self, headline):
        expect(self.page.locator(".match-controls h2")).to_contain_text(headline, **PATIENCE)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def touch(self, *cells):
        for x, y in cells:
            point = self.evaluate("view.camera.value.toScreen(...argument)", [x + 0.5, y + 0.5])
            has_touch = self.page.evaluate("navigator.maxTouchPoints")
            (self.page.touchscreen.tap if has_touch else self.page.mouse.click)(*point)

    def drawn(self, which):
        """Each seat's cells on show, either `cells` or `next`."""
        view = self.page.evaluate("import('/static/play/match/board.js').then(({ view }) => view.value)")[which]
        pairs = list(zip(view["cells"], view["states"], strict=True))
        return tuple(sorted(tuple(cell) for cell, state in pairs if state == own) for own in rules.STATES)

    def has_no_serious_faults(self):
        found = Axe().run(self.page).response["violations"]
        assert [fault for fault in found if fault["impact"] in ("serious", "critical")] == []


def after(cells, move, seat):
    board = rules.board_of(cells)
    for cell, state in move.changes(seat).items():
        board.set_states([cell], state)
    board.advance(1)
    return rules.cells_on(board)


def start(page, button):
    """From the front page, with an opening that lasts and a clock that no busy machine outruns."""

    def fix(route):
        route.continue_(post_data={**route.request.post_data_json, "seed": 7, "clock": 600})

    page.route("**/api/v1/matches/", fix)
    page.get_by_role("button", name="Play a match").click()
    page.get_by_role("button", name=button).click()
    page.wait_for_url("**/r/*")
    return MatchPage(page).ready()


def test_two_friends_play_step_through_it_and_meet_again(new_page):
    ada = start(new_page("/"), "Invite a friend")
    ada.shows("Waiting for an opponent")
    expect(ada.button("Settings")).to_be_hidden()
    link = ada.page.get_by_label("Link to this match").input_value()
    ben = MatchPage(new_page(phone=True)).enter(link)
    ben.page.get_by_label("Your name").fill(MARKUP)
    ben.button("Save").click()
    ben.button("Take the seat").click()

    ada.shows("Your turn")
    expect(ada.page.get_by_role("list", name="Players")).to_contain_text(MARKUP, **PATIENCE)
    ada.press("w")
    people = ada.page.locator(".people")
    expect(people).to_contain_text(MARKUP)
    assert "draw" not in people.inner_html().lower()
    ada.page.get_by_role("tab", name="Access").click()
    expect(ada.page.locator(".access legend")).to_have_text(["Who can get in?"])
    ada.page.get_by_label("Only people you invite").click()
    ada.until("state.room.value.visibility === 'private'")
    ada.page.locator("[data-action=share]").first.click()
    expect(ada.page.get_by_label("Link to this match")).to_have_value(re.compile("/join#"))
    ada.press("Escape", "Escape")
    opening = ada.drawn("cells")
    kill = Move(kill=opening[1][20])
    ada.touch(kill.kill)
    first = after(opening, kill, 0)
    assert ada.drawn("next") == first != after(opening, Move(), 0)
    ada.page.keyboard.press("Space")

    ben.page.reload()
    ben.ready().shows("Your turn")
    expect(ben.page.get_by_role("timer")).to_have_text(re.compile(r"(10|[5-9]):\d\d"), **PATIENCE)
    assert ben.drawn("cells") == first
    empty = next((x, 15) for x in range(18) if (x, 15) not in first[0] + first[1])
    birth = Move(birth=empty, sacrifice=(first[1][0], first[1][-1]))
    ben.touch(empty, birth.sacrifice[0])
    expect(ben.button("Play")).to_be_disabled()
    ben.touch(birth.sacrifice[1])
    ben.has_no_serious_faults()
    ben.button("Play").click()

    ada.shows("Your turn")
    assert ada.drawn("cells") == after(first, birth, 1)
    ada.button("Resign").click()
    ada.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    ben.shows("You win")
    ada.shows(f"{MARKUP} wins")

    ada.button("The opening").click()
    ada.shows("Turn 1 of 2")
    assert (ada.drawn("cells"), ada.drawn("next")) == (opening, first)
    ada.page.keyboard.press("ArrowRight")
    ada.shows("Turn 2 of 2")
    assert ada.drawn("next") == ben.drawn("cells")
    ada.has_no_serious_faults()

    ada.button("Rematch").click()
    ada.shows("Waiting for the rematch")
    ben.button("Accept the rematch").click()
    ben.shows("Your turn")
    assert ben.url == ada.url != link


def test_a_lone_visitor_plays_the_computer_and_keeps_the_seat_on_signing_up(new_page):
    ada = start(new_page("/"), "Easy")
    ada.shows("Your turn")
    ada.button("Pass").click()
    expect(ada.page.get_by_text("Round 2 of")).to_be_visible(**PATIENCE)
    address = ada.url
    name = sign_up(ada.page)
    ada.enter(address).shows("Your turn")
    expect(ada.page.get_by_role("list", name="Players")).to_contain_text(name, **PATIENCE)
    ada.page.keyboard.press("p")
    expect(ada.page.get_by_text("Round 3 of")).to_be_visible(**PATIENCE)
