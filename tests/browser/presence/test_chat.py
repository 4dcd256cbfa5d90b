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
