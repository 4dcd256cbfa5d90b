"""`serve --lan`, reached as phones reach it: by this machine's address on its network, over plain HTTP."""

import re
from contextlib import closing
from ipaddress import ip_address
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from lifeserver.serving.network import lan_addresses
from tests.browser.presence_page import PresencePage
from tests.browser.room_page import cells_of
from tests.support.deployment import SERVE, Deployment
from tests.support.services import eventually


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    if not lan_addresses():
        pytest.skip("this machine is on no network")
    deployment = Deployment(tmp_path_factory.mktemp("lan"))
    with closing(deployment):
        deployment.url = deployment.add_web((*SERVE, "--lan")).url
        yield deployment


def test_a_phone_joins_by_the_invitation_of_a_teacher_on_localhost_and_draws(server, new_page):
    printed = eventually(lambda: re.search(r"Lifeserver is at (http://\S+)/", server.logs()))[1]
    assert not ip_address(urlsplit(printed).hostname).is_loopback
    teacher = PresencePage.create(new_page(), width=64, height=64, visibility="private")
    teacher.open("people")
    teacher.control("Invite").click()
    link = teacher.scan()
    teacher.press("Escape")
    assert link.startswith(f"{printed}/join#")

    page = new_page(f"{printed}/", phone=True)
    expect(page.get_by_role("button", name="New room").first).to_be_visible()
    pupil = PresencePage(page).enter(link)
    assert pupil.url == f"{printed}/r/{teacher.slug}"
    assert page.evaluate("isSecureContext") is False
    page.get_by_label("Your name").fill("Ben")
    pupil.control("Save").tap()
    expect(teacher.row("Ben")).to_be_visible()
    pupil.look_at(32, 32)
    pupil.touch([pupil.point((30, 30))], [pupil.point((34, 30))])
    teacher.shows(cells_of("5o!", 30, 30))
    teacher.command("step")
    pupil.shows(cells_of("3o$3o$3o!", 31, 29))
