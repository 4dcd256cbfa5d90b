"""Drives the parts of a room's page that deal with other people."""

import io
from contextlib import contextmanager

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.browser.room_page import RoomPage

NOTE_SOCKETS = """window.WebSocket = class extends WebSocket {
    constructor(...parameters) { super(...parameters); window.lastSocket = this; }
}"""


class PresencePage(RoomPage):
    def __init__(self, page):
        super().__init__(page)
        page.add_init_script(NOTE_SOCKETS)

    @contextmanager
    def asleep(self):
        """As a phone in a pocket: its connection is dropped, and no script runs."""
        system = self.page.context.new_cdp_session(self.page)
        system.send("Debugger.enable")
        system.send("Runtime.evaluate", {"expression": "lastSocket.close(); setTimeout(() => { debugger; })"})
        yield
        system.detach()

    def named(self, name):
        self.id = self.api("PATCH", "me/", {"name": name})["id"]
        self.until("state.you.value.name === argument", name)
        return self

    @property
    def panel(self):
        return self.page.locator(".side-panel")

    @property
    def following(self):
        return self.page.locator(".following")

    def control(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def open(self, action, tab=None):
        if self.button(action).get_attribute("aria-pressed") != "true":
            self.button(action).click()
        if tab:
            self.panel.get_by_role("tab", name=tab).click()
        return self.panel

    def row(self, name):
        return self.open("people").get_by_role("listitem").filter(has_text=name)

    def deal_with(self, name, measure, confirmation=None):
        """Choose from someone's More menu."""
        more = self.row(name).get_by_role("button", name=f"More for {name}")
        if more.get_attribute("aria-expanded") != "true":
            more.click()
        self.row(name).get_by_role("button", name=measure, exact=True).click()
        if confirmation:
            self.dialog.get_by_role("button", name=confirmation, exact=True).click()

    def say(self, text):
        self.open("chat").get_by_role("textbox", name="Message").fill(text)
        self.press("Enter")

    def counts(self, people):
        expect(self.button("people")).to_have_accessible_name(f"People: {people} here")

    def has_role(self, role):
        self.until("state.you.value.role === argument", role)

    def scan(self):
        """Read the QR code off the screen, as a phone would."""
        expect(self.dialog.get_by_role("img")).to_be_visible()
        self.dialog.get_by_role("img").evaluate("picture => picture.decode()")
        (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(self.page.screenshot())), zxingcpp.QRCode)
        return code.text
