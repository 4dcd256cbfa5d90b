"""Roles, links and presence over real sockets, against both deployments."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from websockets import ConnectionClosed

from tests.support.clients import Person, Socket
from tests.support.samples import GLIDER


def closing(socket):
    """The error that a socket is told, and the code that it is closed with."""
    error = socket.until("error")
    with pytest.raises(ConnectionClosed) as closed:
        socket.receive()
    return error["code"], closed.value.rcvd.code


def key_of(owner, room, role):
    return owner.http.get(f"rooms/{room}/links/").json()[role]["url"].partition("#")[2]


def browser_session(url):
    """A guest as a page makes one."""
    client = httpx.Client(base_url=url)
    client.get("/join")
    client.post("/api/v1/me/", headers={"X-CSRFToken": client.cookies["csrftoken"]}).raise_for_status()
    return {"Cookie": f"sessionid={client.cookies['sessionid']}"}


def test_a_socket_needs_credentials_and_a_cookie_needs_our_origin(deployment, room):
    url, cookie = deployment.url, browser_session(deployment.url)
    for headers, expected in (
        ({}, ("not_authenticated", 4401)),
        ({"Authorization": "Bearer wrong"}, ("not_authenticated", 4401)),
        (cookie, ("wrong_origin", 4403)),
        ({**cookie, "Origin": "https://elsewhere.example"}, ("wrong_origin", 4403)),
    ):
        with Socket(url, room, headers=headers) as socket:
            assert closing(socket) == expected
    with Socket(url, room, headers={**cookie, "Origin": url}) as socket:
        assert socket.until("people", where=lambda people: people["count"])["people"][0]["bot"] is False


def test_a_socket_that_asks_for_unknown_frames_is_told_so(ada, room):
    with ada.connect(room, "?frames=json") as socket:
        assert closing(socket) == ("invalid", 4400)


def test_a_change_of_role_reaches_an_open_socket(ada, ben, room):
    with ben.connect(room) as socket:
        assert socket.do("step")["type"] == "ack"
        ada.http.patch(f"rooms/{room}/members/{ben.id}/", json={"role": "viewer"}).raise_for_status()
        assert socket.until("welcome", seconds=5)["you"]["can"] == ["chat"]
        assert socket.do("paint", cells=[[0, 0]])["code"] == "forbidden"
        assert ben.send(room, "paint", cells=[[0, 0]]).status_code == 403


def test_the_owner_can_reserve_powers(ada, ben, room):
    ada.http.patch(f"rooms/{room}/", json={"reserved": ["run", "rewind"]}).raise_for_status()
    ben.do(room, "stamp", rle=GLIDER)
    assert [
        ben.send(room, **command).status_code
        for command in (
            {"type": "play"},
            {"type": "undo", "rewind": True},
            {"type": "take_back", "person": 1},
            {"type": "undo"},
        )
    ] == [403, 403, 403, 200]
    ada.do(room, "step")


def test_someone_removed_is_told_why_and_kept_out(ada, ben, room):
    with ben.connect(room) as socket:
        socket.until("key")
        ada.http.patch(f"rooms/{room}/members/{ben.id}/", json={"removed": True}).raise_for_status()
        socket.until("error", seconds=5)
    with ben.connect(room) as socket:
        assert closing(socket) == ("removed", 4403)
    assert ben.http.post("rooms/join/", json={"key": key_of(ada, room, "editor")}).status_code == 403


def test_those_who_arrive_together_each_get_their_own_answer(deployment, ada, ben, room):
    ben.do(room, "step")
    ada.http.patch(f"rooms/{room}/members/{ben.id}/", json={"removed": True}).raise_for_status()
    cleo = Person(deployment.url)

    def arrive(person):
        with person.connect(room) as socket:
            answer = socket.until("welcome", "error")
        return answer.get("code") or answer["you"]["role"]

    with ThreadPoolExecutor(24) as pool:
        assert list(pool.map(arrive, [ada, ben, cleo] * 8)) == ["owner", "removed", "editor"] * 8
    assert [member["id"] for member in ada.http.get(f"rooms/{room}/members/").json()["results"]] == [ben.id, cleo.id]


def test_deleting_a_room_closes_its_sockets(ada, ben, room):
    with ben.connect(room) as socket:
        socket.until("key")
        ada.http.delete(f"rooms/{room}/").raise_for_status()
        assert closing(socket) == ("deleted", 4404)


@pytest.mark.parametrize("model", ["knox.models.AuthToken", "django.contrib.sessions.models.Session"])
def test_a_revoked_credential_closes_its_sockets_and_no_others(cluster, model):
    ada = Person(cluster.url)
    room, headers = ada.new_room(), {**browser_session(cluster.url), "Origin": cluster.url}
    with ada.connect(room) as by_token, Socket(cluster.url, room, headers=headers) as by_cookie:
        by_token.until("key"), by_cookie.until("key")
        module, _, name = model.rpartition(".")
        is_token = name == "AuthToken"
        row = f"user={ada.id}" if is_token else f"pk={headers['Cookie'].partition('=')[2]!r}"
        cluster.manage("shell", "-v0", "-c", f"import {module} as m; m.{name}.objects.filter({row}).delete()")
        revoked, other = (by_token, by_cookie) if is_token else (by_cookie, by_token)
        assert revoked.until("error", seconds=3)["code"] == "signed_out"
        assert other.do("step")["type"] == "ack"


def test_links_grant_their_role_in_a_private_room_until_replaced(deployment, ada, ben):
    room, cleo = ada.new_room(visibility="private"), Person(deployment.url)
    with ben.connect(room) as socket:
        assert closing(socket) == ("not_found", 4404)
    edit_key = key_of(ada, room, "editor")
    assert ben.http.post("rooms/join/", json={"key": edit_key}).json()["role"] == "editor"
    ada.http.post(f"rooms/{room}/links/", json={"role": "editor"}).raise_for_status()
    assert cleo.http.post("rooms/join/", json={"key": edit_key}).status_code == 404
    assert cleo.http.post("rooms/join/", json={"key": key_of(ada, room, "viewer")}).json()["role"] == "viewer"
    assert (ben.send(room, "step").status_code, cleo.send(room, "step").status_code) == (200, 403)


def test_an_edit_link_does_not_undo_a_demotion(ada, ben, room):
    ben.do(room, "step")
    ada.http.patch(f"rooms/{room}/members/", json={"role": "viewer"}).raise_for_status()
    assert ben.http.post("rooms/join/", json={"key": key_of(ada, room, "editor")}).json()["role"] == "viewer"


def join(person, owner, room, role):
    return person.http.post("rooms/join/", json={"key": key_of(owner, room, role)}).json()


def set_drawing(owner, room, drawing):
    owner.http.put(f"rooms/{room}/drawing/", json={"drawing": drawing}).raise_for_status()


def role_in(room, person):
    """Or the code with which they are turned away."""
    answer = person.http.get(f"rooms/{room}/").json()
    return answer.get("role") or answer["code"]


@pytest.mark.parametrize(
    ("drawing", "by_address", "by_view_link", "by_edit_link"),
    [
        ("everyone", "editor", "editor", "editor"),
        ("edit_link", "viewer", "viewer", "editor"),
        ("nobody", "viewer", "viewer", "viewer"),
    ],
)
def test_who_may_draw_is_the_same_for_those_present_and_for_latecomers(
    deployment, ada, room, drawing, by_address, by_view_link, by_edit_link
):
    def arrivals():
        people = [Person(deployment.url) for _ in range(3)]
        people[0].send(room, "pause")
        join(people[1], ada, room, "viewer"), join(people[2], ada, room, "editor")
        return people

    early = arrivals()
    for person, role in zip(early, ("viewer", "editor", "viewer"), strict=True):
        ada.http.patch(f"rooms/{room}/members/{person.id}/", json={"role": role}).raise_for_status()
    set_drawing(ada, room, drawing)
    assert [role_in(room, person) for person in early + arrivals()] == [by_address, by_view_link, by_edit_link] * 2
    assert ada.http.get(f"rooms/{room}/").json()["drawing"] == drawing


def test_an_edit_link_says_when_it_gives_no_editing_and_a_role_by_name_comes_first(ada, ben, room):
    assert join(ben, ada, room, "editor")["notices"] == []
    set_drawing(ada, room, "nobody")
    assert "made everyone view-only" in join(ben, ada, room, "editor")["notices"][0]
    assert join(ben, ada, room, "viewer")["notices"] == []
    ada.http.patch(f"rooms/{room}/members/{ben.id}/", json={"role": "editor"}).raise_for_status()
    ben.do(room, "step")


def test_the_default_role_and_the_role_for_all_members_leave_the_links_their_roles(deployment, ada, room):
    set_drawing(ada, room, "nobody")
    ada.http.patch(f"rooms/{room}/members/", json={"role": "viewer"}).raise_for_status()
    assert join(Person(deployment.url), ada, room, "editor")["role"] == "editor"
    set_drawing(ada, room, "everyone")
    whole = ada.http.get(f"rooms/{room}/").json()
    ada.http.patch(f"rooms/{room}/", json={**whole, "default_role": "viewer"}).raise_for_status()
    assert join(Person(deployment.url), ada, room, "editor")["role"] == "editor"


def test_going_private_keeps_the_invited_and_those_named_whatever_roles_they_had(deployment, ada, ben, room):
    cleo, dev = Person(deployment.url), Person(deployment.url)
    ben.do(room, "step"), cleo.do(room, "step"), join(dev, ada, room, "editor")
    ada.http.patch(f"rooms/{room}/members/", json={"role": "viewer"}).raise_for_status()
    assert ada.http.patch(f"rooms/{room}/", json={"stay": [ben.id]}).status_code == 400
    ada.http.patch(f"rooms/{room}/", json={"visibility": "private", "stay": [ben.id]}).raise_for_status()
    assert [role_in(room, person) for person in (ben, cleo, dev)] == ["viewer", "not_found", "viewer"]
    members = ada.http.get(f"rooms/{room}/members/").json()["results"]
    assert [member["can_enter"] for member in members] == [True, False, True]

    ada.http.patch(f"rooms/{room}/members/{cleo.id}/", json={"role": "viewer"}).raise_for_status()
    set_drawing(ada, room, "everyone")
    assert [role_in(room, person) for person in (ben, cleo, dev)] == ["editor"] * 3


def test_a_locked_room_keeps_its_members_and_admits_nobody_new(deployment, ada, ben, room):
    ben.do(room, "step")
    ada.http.patch(f"rooms/{room}/", json={"locked": True}).raise_for_status()
    late = Person(deployment.url)
    with late.connect(room) as socket:
        assert closing(socket) == ("locked", 4403)
    assert late.http.post("rooms/join/", json={"key": key_of(ada, room, "editor")}).json()["code"] == "locked"
    ben.do(room, "step")


def test_two_tabs_are_one_person_who_stays_until_both_close(ada, ben, room):
    with ada.connect(room) as watcher:
        with ben.connect(room) as new_tab:
            with ben.connect(room) as old_tab:
                old_tab.until("key")
                people = watcher.until("people", where=lambda people: people["count"] > 1)["people"]
                assert [(p["name"], p["role"], p["bot"]) for p in people] == [
                    ("Ada", "owner", True),
                    ("Ben", "editor", True),
                ]
            assert "people" not in [message["type"] for message in watcher.during(0.5)]
            assert new_tab.do("step")["type"] == "ack"
        assert watcher.until("people")["count"] == 1


def test_presence_is_merged_into_batches_and_repeated_for_newcomers(deployment, ada, ben, room):
    selection = {"x": 1, "y": 2, "width": 3, "height": 4}
    with ada.connect(room) as mover, ben.connect(room) as watcher:
        watcher.until("key")
        mover.send("presence", selection=selection)
        for x in range(200):
            mover.send("presence", cursor=[x, 0.5])
        watcher.until("presence", where=lambda batch: batch["updates"][0].get("cursor") == [199, 0.5])
        assert [message["type"] for message in watcher.received].count("presence") < 50
        with Person(deployment.url).connect(room) as newcomer:
            assert newcomer.until("presence")["updates"][0]["selection"] == selection


def test_chat_has_history_and_a_muted_person_is_not_heard(ada, ben, room):
    with ben.connect(room) as talker:
        talker.send("chat", text="<b>hi</b>\0")
        talker.until("chat", where=lambda chat: chat["messages"])
        ada.http.patch(f"rooms/{room}/members/{ben.id}/", json={"muted": True}).raise_for_status()
        talker.until("welcome")
        talker.send("chat", text="again")
        assert talker.until("refused")["code"] == "forbidden"
    with ada.connect(room) as reader:
        assert [(m["name"], m["text"]) for m in reader.until("chat")["messages"]] == [("Ben", "<b>hi</b>")]


def test_the_feed_says_who_cleared_and_how_to_go_back(ada, ben, room):
    ada.do(room, "stamp", rle=GLIDER)
    with ada.connect(room) as socket:
        socket.until("key")
        ben.do(room, "clear")
        [event] = socket.until("activity")["events"]
        assert (event["name"], event["action"]) == ("Ben", "clear")
        assert socket.do("rewind", **event["before"])["population"] == 5


def test_only_the_owner_can_summon_and_latecomers_follow_too(deployment, ada, ben, room):
    with ben.connect(room) as pupil:
        pupil.send("summon", follow=True)
        assert pupil.until("refused")["code"] == "forbidden"
        with ada.connect(room) as teacher:
            teacher.send("summon", follow=True)
            assert pupil.until("summon") == {"type": "summon", "by": ada.id, "follow": True}
            with Person(deployment.url).connect(room) as latecomer:
                assert latecomer.until("summon")["follow"] is True
            teacher.send("summon", follow=True, summons="second")
            assert pupil.until("summon")["summons"] == "second"
        assert pupil.until("summon")["follow"] is False
