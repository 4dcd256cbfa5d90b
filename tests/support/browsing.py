"""Steps that browser tests of the site's pages share."""

import secrets

from tests.support.people import PASSWORD
from tests.support.services import eventually


def sign_up(page):
    """Makes an account, which ends on the front page, and returns its username."""
    username = f"tester-{secrets.token_hex(4)}"
    page.goto("/accounts/signup/")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password (again)").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    page.wait_for_url("/")
    return username


def room_made_by(page, button):
    """Presses a button that leads to a new room, and returns that room without loading its heavy page."""
    page.route("**/r/*", lambda route: route.fulfill(body=""), times=1)
    page.get_by_role("button", name=button).click()
    page.wait_for_url("**/r/*")
    return page.request.get(f"/api/v1/rooms/{page.url.rpartition('/')[2]}/").json()


def picture_of(canvas, *, unlike=None):
    """What a canvas shows, as soon as that differs from another picture."""
    eventually(lambda: canvas.evaluate("canvas => canvas.toDataURL()") != unlike, 5)
    return canvas.evaluate("canvas => canvas.toDataURL()")


def note_problems(page, problems):
    """Add uncaught errors and breaches of the CSP to the list."""
    page.on("pageerror", lambda error: problems.append(error.stack or error.message))
    page.on("console", lambda entry: "Content Security Policy" in entry.text and problems.append(entry.text))
