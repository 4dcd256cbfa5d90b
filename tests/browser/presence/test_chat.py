"""What is typed in the chat stays a message."""

import pytest
from playwright.sync_api import expect

from tests.support.deployment import Deployment


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("chat"), LIFESERVER_RATE_LIMITS="on") as deployment:
        yield deployment


def test_messages_that_come_too_fast_wait_their_turn_each_by_itself(ada):
    field = ada.open("chat").get_by_role("textbox")
    texts = [f"Number {number}" for number in range(13)]
    field.evaluate(
        """(field, texts) => texts.forEach((text) => {
            field.value = text;
            field.dispatchEvent(new Event("input"));
            field.form.requestSubmit();
        })""",
        texts,
    )
    expect(ada.toasts).to_contain_text("Wait a moment")
    field.fill("Half a sent")
    expect(ada.panel.locator(".message-text")).to_have_text(texts, timeout=20_000)
    expect(ada.panel.locator(".unsent")).to_have_count(0)
    expect(field).to_have_value("Half a sent")


def test_the_focus_stays_in_the_field_after_send_a_click_on_the_list_and_a_muting(ada, ben):
    ben.command("paint", cells=[[1, 1]])
    field = ben.open("chat").get_by_role("textbox")
    ben.page.keyboard.type("Hello")
    ben.control("Send").click()
    ben.page.keyboard.type("cool")
    ben.panel.get_by_role("log").click()
    ben.page.keyboard.type(", are")
    ada.deal_with("Ben", "Mute")
    expect(ben.panel).to_contain_text("The owner has muted you")
    ben.page.keyboard.type(" you there\n")
    expect(field).to_be_focused()
    ada.deal_with("Ben", "Unmute")
    expect(field).to_be_enabled()
    ben.page.keyboard.type(" we?\n")
    expect(ada.open("chat").locator(".message-text")).to_have_text(["Hello", "cool, are we?"])
    assert ben.server_cells() == {(1, 1)}
