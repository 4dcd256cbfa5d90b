"""The socket behind a room's embed, which needs no credentials and can only watch."""

import pytest

from tests.support.clients import Person, Socket
from tests.support.samples import GLIDER


def embed(url, room, headers=None):
    return Socket(url, f"{room}/embed", headers=headers)


def test_an_embed_follows_the_board_unseen_and_hears_nothing_of_the_people(server):
    owner = Person(server.url)
    room = owner.new_room()
    with embed(server.url, room) as watcher, owner.connect(room) as inside:
        watcher.until("key")
        inside.send("chat", text="Between us")
        inside.until("chat", where=lambda chat: chat["messages"])
        assert watcher.catch_up(owner.do(room, "stamp", rle=GLIDER)).cells == owner.cells(room)
        watcher.until("heartbeat")
        inside.do("pause")
        assert {message["type"] for message in watcher.received} <= {"key", "step", "heartbeat", "status"}
        assert {message["count"] for message in inside.received if message["type"] == "people"} - {0} == {1}
    assert owner.http.get(f"rooms/{room}/members/").json()["results"] == []


def test_an_embed_cannot_act_even_with_the_owners_token(server):
    owner = Person(server.url)
    room = owner.new_room()
    with embed(server.url, room, {"Authorization": f"Bearer {owner.token}"}) as watcher:
        for type, fields in {
            "stamp": {"id": "a", "rle": GLIDER},
            "resign": {"id": "b"},
            "chat": {"text": "Hi"},
        }.items():
            watcher.send(type, **fields)
            assert watcher.until("ack", "refused")["code"] == "forbidden"
    assert owner.cells(room) == set()


@pytest.mark.parametrize(("change", "code"), [({"visibility": "private"}, "not_found"), ({"locked": True}, "locked")])
def test_an_embed_ends_when_a_stranger_could_no_longer_come_in(server, change, code):
    owner = Person(server.url)
    room = owner.new_room()
    with embed(server.url, room) as watcher:
        watcher.until("key")
        owner.http.patch(f"rooms/{room}/", json=change).raise_for_status()
        assert watcher.until("error")["code"] == code
    with embed(server.url, room) as watcher:
        assert watcher.receive()["code"] == code
