"""Drives a room's page as a person would, and reads what it shows."""

import re

from playwright.sync_api import expect

from engine import read_pattern
from tests.support.naive import live_cells
from tests.support.services import eventually

MODULES = {
    "api": "shared/api.js",
    "echo": "room/replica/echo.js",
    "editing": "room/editing/state.js",
    "messages": "room/ui/messages.js",
    "personal": "room/preferences.js",
    "slots": "room/ui/slots.js",
    "connection": "room/session/connection.js",
    "toasts": "shared/toasts.js",
    "themes": "shared/theme.js",
    "replica": "room/replica/client.js",
    "state": "room/session/state.js",
    "view": "room/board/view.js",
}


def cells_of(rle, x=0, y=0):
    return {(across + x, down + y) for across, down in live_cells(read_pattern(rle))}


def script(expression):
    """A function for the page, in which the names of MODULES stand for the page's own modules."""
    used = [name for name in MODULES if re.search(rf"\b{name}\.", expression)]
    imports = "".join(f"const {name} = await import('/static/{MODULES[name]}');" for name in used)
    return f"async (argument) => {{ {imports} return ({expression}); }}"


class RoomPage:
    def __init__(self, page):
        self.page = page

    @classmethod
    def create(cls, page, **fields):
        """Make a room that this page's person owns, and enter it."""
        page.request.get("/join")  # for its CSRF cookie
        headers = {"X-CSRFToken": next(c["value"] for c in page.context.cookies() if c["name"] == "csrftoken")}
        page.request.post("/api/v1/me/", data={}, headers=headers, fail_on_status_code=True)
        room = page.request.post("/api/v1/rooms/", data=fields, headers=headers, fail_on_status_code=True).json()
        return cls(page).enter(f"/r/{room['slug']}")

    def enter(self, address):
        self.page.goto(address)
        return self.ready()

    def ready(self):
        expect(self.page.locator(".connection")).to_have_attribute("data-status", "live", timeout=30_000)
        self.until("replica.scene.value !== null")
        return self

    @property
    def url(self):
        return self.page.url

    @property
    def slug(self):
        return self.evaluate("state.slug")

    def evaluate(self, expression, argument=None):
        return self.page.evaluate(script(expression), argument)

    def until(self, expression, argument=None, seconds=20):
        return eventually(lambda: self.evaluate(expression, argument), seconds, interval=0.02)

    def api(self, method, path, body=None):
        return self.evaluate(
            "api.api(argument[0], argument[1], {body: argument[2] ?? undefined})", [method, path, body]
        )

    def command(self, type, **fields):
        """Send a command over the page's socket, and wait until the page shows it."""
        answer = self.evaluate("connection.outbox.post(argument)", {"type": type, **fields})
        assert answer["type"] == "ack", answer
        self.until("replica.shown.value.frame >= argument.frame || replica.shown.value.epoch > argument.epoch", answer)
        return answer

    # What the page shows

    def cells(self):
        """The replica's live cells, without edits that are still on their way."""
        return set(map(tuple, self.evaluate("replica.bitmap.value?.cells(replica.scene.value.exact) ?? []")))

    def states(self):
        """The state of each cell that is not empty."""
        drawing = self.evaluate("replica.bitmap.value.drawing()")
        return dict(zip(map(tuple, drawing["cells"]), drawing["states"], strict=True))

    def shows(self, cells, seconds=20):
        try:
            eventually(lambda: self.cells() == set(cells), seconds, interval=0.02)
        except AssertionError:
            raise AssertionError(f"The page shows {sorted(self.cells())}, not {sorted(cells)}") from None

    @property
    def generation(self):
        return int(self.page.locator("#generation").inner_text().replace(",", ""))

    @property
    def population(self):
        return int(self.page.locator("#population").inner_text().replace(",", ""))

    @property
    def state(self):
        return self.evaluate("state.board.value")

    @property
    def camera(self):
        return self.evaluate("({...view.camera.value})")

    def looks_at(self, x, y):
        self.until("Math.hypot(view.camera.value.x - argument[0], view.camera.value.y - argument[1]) < 0.05", [x, y])

    def server_cells(self):
        board = self.api("GET", f"rooms/{self.slug}/board/")
        return cells_of(board["rle"], board["x"], board["y"])

    def colour_at(self, cell):
        """The pixel in the middle of a cell, as #rrggbb."""
        pixel = "[...view.stage.context.getImageData(...argument.map(at => at * devicePixelRatio), 1, 1).data]"
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return "#" + bytes(self.evaluate(pixel, self.point(cell))[:3]).hex()

    def theme_colour(self, name):
        return self.evaluate("view.stage.palette.colour(argument)", name)

    def button(self, action):
        return self.page.locator(f"[data-action={action}]").first

    @property
    def dialog(self):
        return self.page.locator("dialog[open]").last

    @property
    def toasts(self):
        return self.page.locator(".toasts")

    # What a person does

    def point(self, cell):
        """Where the middle of a cell is on the screen."""
        return self.evaluate("view.camera.value.toScreen(argument[0] + 0.5, argument[1] + 0.5)", list(cell))

    def look_at(self, x, y, scale=14):
        self.evaluate("view.navigate(view.camera.value.with(argument))", {"x": x, "y": y, "scale": scale})

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def hover(self, cell):
        self.page.mouse.move(*self.point(cell))

    def click(self, *cells):
        for cell in cells:
            self.page.mouse.click(*self.point(cell))

    def drag(self, first, *others):
        """Jump from cell to cell with the button down, as a fast hand does."""
        self.hover(first)
        self.page.mouse.down()
        for cell in others:
            self.hover(cell)
        self.page.mouse.up()

    def select(self, corner, opposite):
        self.press("b")
        self.drag(corner, opposite)

    def touch(self, *steps):
        """Each step lists where the fingers are then; the last one lifts them."""
        session, fingers = self.page.context.new_cdp_session(self.page), 0
        for points in (*steps, []):
            kind = "touchEnd" if not points else "touchStart" if len(points) > fingers else "touchMove"
            touches = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
            self.page.wait_for_timeout(40)
            fingers = len(points)

    def confirm(self, choice):
        self.dialog.get_by_role("button", name=choice, exact=True).click()

    def paste(self, text):
        self.page.evaluate(
            """text => {
                const clipboardData = new DataTransfer();
                clipboardData.setData("text/plain", text);
                document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
            }""",
            text,
        )
