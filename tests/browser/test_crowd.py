"""A real page among a crowd's spectators."""

import pytest

from tests.browser.room_page import RoomPage
from tests.support.clients import Person
from tests.support.samples import GOSPER_GUN
from tests.support.viewers import crowd_in


@pytest.mark.parametrize("topology", ["torus", "infinite"])
def test_a_spectator_follows_the_board_and_can_still_draw(new_page, server, topology):
    host, page, received = Person(server.url, "Host"), new_page(), []
    room = host.new_room(topology=topology)
    host.do(room, "stamp", rle=GOSPER_GUN, x=10, y=10)
    page.on("websocket", lambda socket: socket.on("framereceived", lambda message: received.append(str(message))))
    with crowd_in(server.url, room):
        spectator = RoomPage(page).enter(f"/r/{room}")
        spectator.look_at(30, 30)
        host.do(room, "speed", generations_per_second=100)
        host.do(room, "play")
        spectator.until("replica.generation.value > 270")  # longer than a window onto the plane lasts
        host.do(room, "pause")
        host.do(room, "stamp", rle="2o$2o!", x=12, y=40)
        assert any('"spectator":true' in message for message in received)
        board = host.cells(room)
        spectator.shows(board)

        spectator.click((20, 45))
        spectator.shows(board | {(20, 45)})
        assert host.cells(room) == board | {(20, 45)}
