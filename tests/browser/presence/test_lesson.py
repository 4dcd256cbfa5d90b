"""A teacher's lesson, from the QR code to everyone's own copy, with rate limits on and one address for all.

Three pupils are real pages; the others make the same requests without a browser. LESSON_PHONES=31 makes them all real.
"""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed

from tests.browser.presence_page import PresencePage
from tests.browser.room_page import cells_of
from tests.support import clients
from tests.support.deployment import Deployment
from tests.support.samples import GLIDER
from tests.support.services import eventually

PUPILS = 31
PHONES = int(os.environ.get("LESSON_PHONES", "3"))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("school"), LIFESERVER_RATE_LIMITS="on") as deployment:
        yield deployment


class Classmate(ExitStack):
    """A pupil with a cookie and a socket. Any answer but a success is an error."""

    def __init__(self, link, name):
        super().__init__()
        origin, key = link.split("/join#")
        hooks = {"response": [httpx.Response.raise_for_status]}
        self.http = httpx.Client(base_url=origin, timeout=60, verify=clients.NO_TLS, event_hooks=hooks)
        self.enter_context(self.http).get("/join")
        self.http.headers.update({"X-CSRFToken": self.http.cookies["csrftoken"], "Origin": origin})
        self.http.post("/api/v1/me/", json={})
        self.slug = self.http.post("/api/v1/rooms/join/", json={"key": key}).json()["slug"]
        self.http.get(f"/r/{self.slug}")
        self.http.post("/api/v1/me/", json={})
        headers = {"Cookie": f"sessionid={self.http.cookies['sessionid']}", "Origin": origin}
        self.socket = self.enter_context(clients.Socket(origin, self.slug, headers=headers))
        self.socket.until("key")
        self.socket.send("presence", view={"x": 0, "y": 0, "width": 20, "height": 40})
        threading.Thread(target=self.listen, daemon=True).start()
        self.http.patch("/api/v1/me/", json={"name": name})

    def listen(self):
        with suppress(ConnectionClosed):
            while True:
                self.socket.receive(None)

    def heard(self, type):
        return [message for message in self.socket.received if message["type"] == type]

    def take_copy(self):
        copy = self.http.post(f"/api/v1/rooms/{self.slug}/fork/", json={}).json()
        return copy["slug"], clients.cells_of(self.http.get(f"/api/v1/rooms/{copy['slug']}/board/").json())


class Phone(PresencePage):
    def __init__(self, page, link, name):
        super().__init__(page)
        self.refusals = []
        page.on("response", lambda response: response.status >= 400 and self.refusals.append(response.url))
        page.on("websocket", lambda socket: socket.on("framereceived", self.note_refusal))
        self.enter(link)
        page.get_by_label("Your name").fill(name)
        self.control("Save").tap()
        expect(page.locator(".name-prompt")).to_be_hidden()

    def note_refusal(self, message):
        if isinstance(message, str) and message.startswith(('{"type":"refused"', '{"type":"error"')):
            self.refusals.append(message)

    def tap(self, *cells):
        for cell in cells:
            self.page.touchscreen.tap(*self.point(cell))


@pytest.mark.timeout(200 + 40 * PHONES)
def test_a_teacher_gives_a_lesson_to_31_guests_behind_one_address(new_page, request):
    teacher = PresencePage.create(new_page(), width=64, height=64, name="Gliders").named("Teacher")
    teacher.open("people")
    teacher.control("All view-only").click()
    teacher.until("state.room.value.default_role === 'viewer'")
    teacher.control("Invite").click()
    link = teacher.scan()

    # The class arrives all at once.
    with ThreadPoolExecutor(PUPILS) as crowd:
        arrivals = [crowd.submit(Classmate, link, f"Pupil {number:02}") for number in range(PHONES, PUPILS)]
        screen = {"phone": True, "device_scale_factor": 1}
        phones = [Phone(new_page(**screen), link, f"Pupil {number:02}") for number in range(PHONES)]
    classmates = [arrival.result() for arrival in arrivals]
    for classmate in classmates:
        request.addfinalizer(classmate.close)
    expect(teacher.dialog).to_contain_text(f"{PUPILS + 1} here")
    teacher.press("Escape")
    expect(teacher.panel.get_by_role("listitem").filter(has_text="Pupil")).to_have_count(PUPILS)
    artist, scribbler, sleeper = phones[:3]

    def everyone_sees(cells, but=None):
        for page in {teacher, *phones} - {but}:
            page.shows(cells)
        eventually(lambda: all(classmate.socket.replica.cells == cells for classmate in classmates))

    # The teacher demonstrates, with everyone view-only and following.
    teacher.control("All follow me").click()
    teacher.look_at(20, 22, scale=40)
    for phone in phones:
        phone.looks_at(20, 22)
        expect(phone.following).to_contain_text("Following Teacher")
        expect(phone.button("pencil")).to_be_hidden()
    eventually(lambda: all(classmate.heard("summon") for classmate in classmates))
    teacher.click(*cells_of(GLIDER, 12, 18))
    everyone_sees(cells_of(GLIDER, 12, 18))
    scribbler.tap((20, 22))
    teacher.command("step", generations=4)
    board = cells_of(GLIDER, 13, 19)
    everyone_sees(board)

    # One pupil may draw, and then another, who scribbles.
    block, scribbles = {(22, 20), (23, 20), (22, 21), (23, 21)}, {(26, 24), (28, 25), (27, 27)}
    for pupil, name, cells in ((artist, "Pupil 00", block), (scribbler, "Pupil 01", scribbles)):
        teacher.control(f"Let {name} draw").click()
        expect(pupil.button("pencil")).to_be_visible()
        pupil.tap(*cells)
    everyone_sees(board | block | scribbles)
    assert sleeper.evaluate("state.you.value.role") == "viewer"
    assert all(classmate.heard("welcome")[-1]["you"]["role"] == "viewer" for classmate in classmates)

    # A phone sleeps through the taking back of the scribbles.
    before = sleeper.evaluate("state.you.value")
    with sleeper.asleep():
        teacher.counts(PUPILS)
        teacher.deal_with("Pupil 01", "Take back their drawing", "Take back")
        everyone_sees(board | block, but=sleeper)
        teacher.command("step", generations=4)
        teacher.look_at(25, 20, scale=40)
    board = cells_of(GLIDER, 14, 20) | block
    everyone_sees(board)
    sleeper.looks_at(25, 20)
    assert sleeper.evaluate("state.you.value") == before
    teacher.counts(PUPILS + 1)

    # Each takes a copy.
    teacher.control("All view-only").click()
    for phone in phones:  # the change moves the controls, and a tap at that moment would miss
        phone.has_role("viewer")
    with ThreadPoolExecutor(PUPILS) as crowd:
        taking = crowd.map(Classmate.take_copy, classmates)
        for phone in phones:
            with phone.page.expect_navigation():
                phone.control("Take a copy").tap()
            phone.ready().has_role("owner")
    copies = dict([*taking, *((phone.slug, phone.cells()) for phone in phones)])
    assert list(copies.values()) == [board] * PUPILS
    sleeper.tap((18, 24))
    sleeper.shows(board | {(18, 24)})
    assert teacher.server_cells() == board

    assert [phone.refusals for phone in phones] == [[]] * PHONES
    assert not any(classmate.heard("refused") or classmate.heard("error") for classmate in classmates)
