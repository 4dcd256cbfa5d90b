"""Django test clients that are someone, and patterns to give them."""

from django.test import Client

from lifeserver.accounts.models import User
from patterns.services import save_pattern
from tests.support.samples import GLIDER

PASSWORD = "gliders go far"
MARKUP = '"><script>alert(1)</script>'


def account_client(username, **fields):
    client = Client()
    client.person = User.objects.create_user(username, password=PASSWORD, **fields)
    client.force_login(client.person)
    return client


def guest_client():
    client = Client()
    client.person = User.objects.get(pk=client.post("/api/v1/me/").json()["id"])
    return client


def saved(name, client=None, *, visibility="public", rle=GLIDER, **fields):
    return save_pattern(rle.encode(), owner=client and client.person, name=name, visibility=visibility, **fields)


def cards(response):
    """The names on a page's cards, in order."""
    assert response.status_code == 200
    return [pattern.name for pattern in response.context["patterns"]]
