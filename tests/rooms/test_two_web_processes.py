"""Ada and Ben share a room through different web processes. tests/faults kills one of the two."""

import pytest
from websockets import ConnectionClosed

from tests.support.clients import Person, cells_of
from tests.support.deployment import WebProcess
from tests.support.samples import GLIDER


@pytest.fixture(scope="module")
def second_web(cluster):
    web = WebProcess(cluster.environment, cluster.folder / "second-web.log")
    try:
        yield web.start()
    finally:
        web.stop()


@pytest.fixture
def ada(cluster):
    return Person(cluster.url, "Ada")


@pytest.fixture
def ben(second_web):
    return Person(second_web.url, "Ben")


@pytest.fixture
def sockets(ada, ben, room):
    """Hers and his, once she has heard of his arrival."""
    with ada.connect(room) as hers:
        hers.until("key")
        with ben.connect(room) as his:
            his.until("key")
            people = hers.until("people", where=lambda people: people["count"] == 2)["people"]
            assert [person["name"] for person in people] == ["Ada", "Ben"]
            yield hers, his


def test_each_sees_the_others_edits(ada, ben, room, sockets):
    hers, his = sockets
    glider = cells_of({"rle": GLIDER, "x": 5, "y": 5})
    assert his.catch_up(hers.do("stamp", rle=GLIDER, x=5, y=5)).cells == glider
    assert hers.catch_up(his.do("paint", cells=[[30, 30]])).cells == glider | {(30, 30)}
    stepped = ben.do(room, "step", generations=4)
    moved = {(x + 1, y + 1) for x, y in glider}
    assert hers.catch_up(stepped).cells == his.catch_up(stepped).cells == ada.cells(room) == moved


def test_chat_goes_both_ways(sockets):
    for talker, listener, name in ((*sockets, "Ada"), (*reversed(sockets), "Ben")):
        talker.send("chat", text=f"This is {name}")
        for socket in (talker, listener):
            (message,) = socket.until("chat", where=lambda chat: chat["messages"])["messages"]
            assert (message["name"], message["text"]) == (name, f"This is {name}")


def test_a_cursor_and_a_departure_are_seen(sockets):
    hers, his = sockets
    his.send("presence", cursor=[7, 8.5])
    hers.until("presence", where=lambda batch: any(update.get("cursor") == [7, 8.5] for update in batch["updates"]))
    his.close()
    people = hers.until("people", where=lambda people: people["count"] == 1)["people"]
    assert [person["name"] for person in people] == ["Ada"]


def test_a_removal_closes_the_socket_on_the_other_process(ada, ben, room, sockets):
    hers, his = sockets
    ada.http.patch(f"rooms/{room}/members/{ben.id}/", json={"removed": True}).raise_for_status()
    assert his.until("error", seconds=5)["code"] == "removed"
    with pytest.raises(ConnectionClosed, match="4403"):
        his.receive()
    hers.until("people", where=lambda people: people["count"] == 1)
    assert ben.send(room, "clear").status_code == 403
