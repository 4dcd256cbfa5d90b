import pytest

from lifeserver.serving.proxies import behind_proxies
from tests.support.probes import fetch


def seen(proxies, peer, *forwarded_for, proto="https"):
    """The client and the scheme that the application is given."""
    headers = [(b"x-forwarded-for", hops.encode()) for hops in forwarded_for] + [(b"x-forwarded-proto", proto.encode())]
    scopes = []

    async def application(scope, receive, send):
        scopes.append(scope)

    scope = {"client": (peer, 1), "scheme": "http", "headers": headers}
    with pytest.raises(StopIteration):
        behind_proxies(application, proxies)(scope, None, None).send(None)
    return scopes[0]["client"][0], scopes[0]["scheme"]


def test_nobody_is_trusted_unless_named(caplog):
    assert seen([], "127.0.0.1", "203.0.113.9") == ("127.0.0.1", "http")
    assert seen(["10.0.0.0/8"], "198.51.100.7", "203.0.113.9") == ("198.51.100.7", "http")
    assert "LIFESERVER_TRUSTED_PROXIES" in caplog.text


@pytest.mark.parametrize(
    ("forwarded_for", "client"),
    [
        (["203.0.113.9"], "203.0.113.9"),
        (["192.0.2.1, 203.0.113.9"], "203.0.113.9"),
        (["192.0.2.1", "203.0.113.9, 10.1.1.1"], "203.0.113.9"),
        (["2001:DB8::1"], "2001:db8::1"),
        (["192.0.2.1, unknown"], "10.0.0.1"),
        ([], "10.0.0.1"),
    ],
)
def test_the_client_is_the_nearest_address_that_is_not_a_proxy(forwarded_for, client):
    assert seen(["::1", " 10.0.0.0/8"], "10.0.0.1", *forwarded_for) == (client, "https")


def test_only_https_counts_as_https():
    assert seen(["10.0.0.1"], "10.0.0.1", proto="https, http")[1] == "http"


def test_a_plain_server_believes_no_header_about_where_it_or_the_client_is(server):
    claims = {"X-Forwarded-For": "203.0.113.9", "X-Forwarded-Proto": "https", "Daphne-Root-Path": "/elsewhere"}
    page = fetch(f"{server.url}/api/v1/patterns/?page_size=1", headers=claims).json()
    assert page["next"].startswith(f"{server.url}/api/v1/patterns/")
    assert fetch(f"{server.url}/elsewhere/guide", headers=claims).status_code == 404
    assert "127.0.0.1 GET /elsewhere/guide 404" in server.logs()
