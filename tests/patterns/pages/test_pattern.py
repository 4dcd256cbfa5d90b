from html.parser import HTMLParser

import pytest

from patterns.services import fork_pattern, update_pattern
from tests.support.people import MARKUP, account_client, guest_client, saved

pytestmark = pytest.mark.django_db


def elements(markup):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(markup)
    return found


def preview(page):
    return {fields["property"]: fields["content"] for _, fields in elements(page.text) if "property" in fields}


def test_a_link_unfolds_into_a_name_a_line_and_a_picture(client):
    pattern = saved("Fish & <chips>", description='It "swims".')
    assert preview(client.get(pattern.get_absolute_url())) == {
        "og:type": "website",
        "og:site_name": "Lifeserver",
        "og:title": "Fish & <chips>",
        "og:description": 'It "swims".',
        "og:url": f"http://testserver/p/{pattern.slug}",
        "og:image": f"http://testserver/p/{pattern.slug}.png",
    }


def test_what_people_wrote_stays_text_on_every_page():
    ada = account_client("ada")
    pattern = saved(MARKUP, ada, description=f"</textarea>\n{MARKUP}", discoverer=MARKUP, tags=[MARKUP])
    address, fork = pattern.get_absolute_url(), fork_pattern(pattern, owner=ada.person)
    for path in (address, f"{address}/embed", fork.get_absolute_url(), "/gallery", "/u/ada"):
        page = ada.get(path).text
        assert "&lt;script&gt;alert(1)" in page
        assert "<script>" not in page
    ((tag, attributes),) = elements(ada.get(address).context["snippet"])
    assert (tag, attributes["title"], attributes["src"]) == ("iframe", MARKUP, f"http://testserver{address}/embed")


@pytest.mark.parametrize(
    ("fields", "owner", "other", "staff", "embed"),
    [
        ({"visibility": "unlisted"}, 200, 200, 200, 200),
        ({"visibility": "private"}, 200, 404, 404, 404),
        ({"hidden": True}, 200, 404, 200, 404),
    ],
)
def test_who_can_open_a_pattern(fields, owner, other, staff, embed):
    ada = account_client("ada")
    address = saved("Glider", ada, **fields).get_absolute_url()
    viewers = ada, guest_client(), account_client("staff", is_staff=True)
    assert [viewer.get(address).status_code for viewer in viewers] == [owner, other, staff]
    assert ada.get(f"{address}/embed").status_code == embed


def test_the_embed_may_be_framed_and_holds_nothing_of_the_viewer():
    response = account_client("ada").get(f"{saved('Glider').get_absolute_url()}/embed")
    assert "X-Frame-Options" not in response
    assert "frame-ancestors" not in response["Content-Security-Policy"]
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "csrf" not in response.text
    assert not response.cookies


def test_a_fork_credits_its_parent_until_that_goes_private(client):
    parent = saved("The original", account_client("ada"))
    fork = fork_pattern(parent, owner=account_client("bob").person, name="The copy")
    assert f'<a href="/p/{parent.slug}">The original</a>' in client.get(fork.get_absolute_url()).text
    assert fork.slug not in client.get(parent.get_absolute_url()).text  # it is unlisted

    update_pattern(fork, visibility="public")
    assert fork.slug in client.get(parent.get_absolute_url()).text

    update_pattern(parent, visibility="private")
    page = client.get(fork.get_absolute_url()).text
    assert parent.slug not in page
    assert "The original" not in page
