"""A crowd on real sockets."""

from contextlib import ExitStack

import pytest
from websockets import ConnectionClosed

from rooms.sockets.presence import LISTED_BOTS
from tests.support.clients import Person
from tests.support.samples import GLIDER
from tests.support.viewers import crowd_in


@pytest.fixture
def deployment(server):
    return server


@pytest.fixture
def host(deployment):
    return Person(deployment.url, "Host")


@pytest.fixture
def hall(host):
    room = host.new_room(width=64, height=48)
    with crowd_in(host.url, room):
        yield room


def spectate(person, room):
    socket = person.connect(room)
    socket.until("pace", where=lambda pace: pace["spectator"])
    return socket


def wait_for_list(socket, count, names):
    def is_so(told):
        return told["type"] == "people" and (told["count"], [each["name"] for each in told["people"]]) == (count, names)

    if not any(map(is_so, socket.received)):
        socket.until("people", where=is_so)


def test_a_spectator_replays_every_frame_and_is_listed_once_they_draw(host, hall, ben):
    bots = [f"Bot {number}" for number in range(LISTED_BOTS)]
    with ExitStack() as stack:
        for name in bots:  # else Ben, who has a token too, would be listed as one of the first
            stack.enter_context(Person(host.url, name).connect(hall, "?frames=rle"))
        watcher, owner = stack.enter_context(spectate(ben, hall)), stack.enter_context(host.connect(hall))
        for x in range(0, 40, 8):
            owner.do("stamp", rle=GLIDER, x=x)
            ack = owner.do("step", generations=3)
        assert watcher.catch_up(ack).cells == host.cells(hall)
        wait_for_list(owner, 2 + len(bots), ["Host", *bots])

        ack = watcher.do("paint", cells=[[50, 40]])
        assert [pace["spectator"] for pace in watcher.received if pace["type"] == "pace"][-1] is False
        assert watcher.catch_up(ack).cells == host.cells(hall)
        wait_for_list(owner, 2 + len(bots), ["Host", "Ben", *bots])


def test_a_bot_learns_who_is_there_when_nobody_draws(host, hall):
    with spectate(Person(host.url, "Bot"), hall) as bot:
        wait_for_list(bot, 1, ["Bot"])


def test_spectators_chat_and_see_the_owner_point_but_show_no_cursor(host, hall, ada, ben):
    with spectate(ada, hall) as talker, spectate(ben, hall) as watcher, host.connect(hall) as owner:
        talker.send("presence", cursor=[1, 1])
        talker.send("chat", text="Hello from the back")
        watcher.until("chat", where=lambda chat: [said["name"] for said in chat["messages"]] == ["Ada"])
        wait_for_list(owner, 3, ["Host", "Ada", "Ben"])
        owner.send("presence", cursor=[2, 3], draft=[4, 5])
        assert watcher.until("presence")["updates"] == [{"id": host.id, "cursor": [2, 3]}]
        assert owner.until("presence")["updates"] == [{"id": host.id, "cursor": [2, 3], "draft": [4, 5]}]


def test_a_change_of_access_reaches_a_spectator(host, hall, ben):
    with spectate(ben, hall) as watcher:
        watcher.confirms = False
        host.http.patch(f"rooms/{hall}/members/{ben.id}/", json={"role": "viewer"}).raise_for_status()
        watcher.until("welcome", where=lambda welcome: welcome["you"]["role"] == "viewer", seconds=10)
        assert watcher.do("clear")["code"] == "forbidden"
        assert all(pace["spectator"] for pace in watcher.received if pace["type"] == "pace")
        host.http.patch(f"rooms/{hall}/members/{ben.id}/", json={"removed": True}).raise_for_status()
        assert watcher.until("error", seconds=10)["code"] == "removed"
        with pytest.raises(ConnectionClosed):
            watcher.receive()


def test_spectators_of_the_plane_share_windows_that_last_longer(host, ada, ben):
    room = host.new_room(topology="infinite")
    host.do(room, "stamp", rle=GLIDER, x=-200, y=-200)
    with crowd_in(host.url, room), spectate(ada, room) as left, spectate(ben, room) as right:
        for socket, x in ((left, 10), (right, 140)):
            socket.send("view", x=x, y=10, width=100, height=100)
            key = socket.until("key", where=lambda key: key["x"] == -key["margin"])
            assert (key["x"], key["y"], key["width"], key["height"]) == (-256, -256, 768, 768)
        assert left.catch_up(host.do(room, "step", generations=100)).cells == host.cells(room)
        assert left.replica.key["generation"] == 0
