import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from tests.support.browsing import note_problems
from tests.support.services import chromium_options

PHONE = {"viewport": {"width": 360, "height": 740}, "device_scale_factor": 3, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    return {**browser_type_launch_args, **chromium_options()}


@pytest.fixture
def new_page(browser, server):
    """Opens pages, each as a person of its own. An uncaught error or a breach of the CSP fails the test."""
    contexts, problems = [], []

    def open_page(path=None, *, phone=False, **options):
        context = browser.new_context(**{"base_url": server.url, **(PHONE if phone else {}), **options})
        contexts.append(context)
        page = context.new_page()
        note_problems(page, problems)
        if path:
            page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def other_site(tmp_path):
    """Serves `tmp_path` from an origin of its own."""
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever).start()
        yield f"http://127.0.0.1:{site.server_port}/"
        site.shutdown()
