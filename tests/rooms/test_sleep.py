"""Rooms and sockets that are left alone."""

from contextlib import ExitStack

import pytest

from tests.support.clients import Person
from tests.support.deployment import Deployment
from tests.support.samples import GLIDER
from tests.support.services import eventually


def test_a_socket_idle_for_15_seconds_still_works(server, cluster):
    with ExitStack() as stack:
        people = [Person(deployment.url) for deployment in (server, cluster)]
        sockets = [stack.enter_context(person.connect(person.new_room())) for person in people]
        heard = sockets[0].during(15) + sockets[1].during(0.1)
        assert [message["type"] for message in heard].count("heartbeat") >= 8
        for socket in sockets:
            assert len(socket.catch_up(socket.do("stamp", rle=GLIDER)).cells) == 5


@pytest.mark.parametrize("distributed", [False, True], ids=["embedded", "distributed"])
def test_a_command_wakes_a_sleeping_room_where_it_left_off(tmp_path, distributed):
    with Deployment(tmp_path, distributed=distributed, LIFESERVER_ROOM_IDLE_SECONDS="1") as deployment:
        ada = Person(deployment.url)
        room = ada.new_room()
        stamped = ada.do(room, "stamp", rle=GLIDER, id="glider")
        ada.do(room, "play")
        eventually(lambda: "Released room" in deployment.logs())
        asleep = ada.http.get(f"rooms/{room}/").json()
        assert asleep["running"]
        assert asleep["generation"] > 0

        woken = ada.do(room, "pause")
        assert (woken["epoch"], woken["population"]) == (stamped["epoch"] + 1, 5)
        assert woken["generation"] >= asleep["generation"]
        assert ada.do(room, "stamp", rle=GLIDER, id="glider") == stamped
