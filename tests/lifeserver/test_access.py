"""Who may do what: every route and every socket message, tried by everyone on a real server.

The owner has a private room, which the viewer and the editor have joined by link, a private and a public pattern, a
job, a token, a match, and a challenge at which those two have attempts. The stranger has an account and no invitation.
Rows run in order, so what destroys comes last.
"""

import json
import re
from typing import get_args

import httpx
import pytest
from django.urls import get_resolver, resolve

from rooms.commands import Command
from rooms.sockets.inbound import REMARK_TYPES
from tests.support.clients import NO_TLS, Socket
from tests.support.samples import GLIDER
from tests.support.services import eventually

PASSWORD = "gliders go far"
PEOPLE = ("nobody", "stranger", "viewer", "editor", "owner")
ELSEWHERE = "http://elsewhere.test"

ROUTES = """
request                                        nobody stranger viewer editor owner   body
GET    /                                          200   200   200   200   200
GET    /guide                                     200   200   200   200   200
GET    /open                                      200   200   200   200   200
GET    /guide/                                    302   302   302   302   302
GET    /join                                      200   200   200   200   200
GET    /favicon.ico                               302   302   302   302   302
GET    /gallery                                   200   200   200   200   200
GET    /gallery/mine                              200   200   200   200   200
GET    /gallery/liked                             200   200   200   200   200
GET    /gallery/matches?slug=$private             200   200   200   200   200
GET    /gallery/upload                            200   200   200   200   200
GET    /u/access-owner                            200   200   200   200   200
GET    /admin/                                    302   302   302   302   302
GET    /api/v1/schema/                            200   200   200   200   200
GET    /api/v1/docs/                              200   200   200   200   200
GET    /api/v1/nothing/                           404   404   404   404   404
POST   /api/v1/guests/                            201   201   201   201   201   {}
GET    /api/v1/me/                                401   200   200   200   200
PATCH  /api/v1/me/                                401   200   200   200   200   {"name": "Someone"}
POST   /api/v1/me/                                201   200   200   200   200   {}

POST   /api/v1/evolve/                            200   200   200   200   200   {"source": "3o!"}
POST   /api/v1/population/?generations=1&wait=false 202 202   202   202   202   {"source": "3o!"}
POST   /api/v1/identify/?wait=false               202   202   202   202   202   {"source": "3o!"}
POST   /api/v1/render/?wait=false&width=64        202   202   202   202   202   {"source": "3o!"}
GET    /api/v1/rules/                             200   200   200   200   200
GET    /api/v1/rules/definitions/?wait=false      202   202   202   202   202
GET    /api/v1/jobs/$job/                         404   404   404   404   200
GET    /api/v1/jobs/$job/file/                    404   404   404   404   200
GET    /api/v1/jobs/$job/picture/                 404   404   404   404   200
DELETE /api/v1/jobs/$job/                         404   404   404   404   200

GET    /p/$public                                 200   200   200   200   200
GET    /p/$private                                404   404   404   404   200
GET    /gallery/uses                              200   200   200   200   200
GET    /p/$private/uses                           404   404   404   404   200
GET    /p/$public/embed                           200   200   200   200   200
GET    /p/$private/embed                          404   404   404   404   404
GET    /p/$public.rle                             200   200   200   200   200
GET    /p/$private.rle                            404   404   404   404   200
GET    /p/$private.png                            404   404   404   404   200
GET    /api/v1/patterns/                          200   200   200   200   200
POST   /api/v1/patterns/                          401   201   201   201   201   {"source": "2o$2o!"}
POST   /api/v1/patterns/search/                   200   200   200   200   200   {"source": "bo$2bo$3o!"}
GET    /api/v1/patterns/$public/                  200   200   200   200   200
GET    /api/v1/patterns/$private/                 404   404   404   404   200
GET    /api/v1/patterns/$public/duplicates/       200   200   200   200   200
GET    /api/v1/patterns/$private/duplicates/      404   404   404   404   200
GET    /api/v1/patterns/$private/versions/        404   404   404   404   200
GET    /api/v1/patterns/$private/population/      404   404   404   404   200
GET    /api/v1/patterns/$private/source/          404   404   404   404   200
POST   /api/v1/patterns/$public/fork/             401   201   201   201   201   {}
POST   /api/v1/patterns/$private/fork/            401   404   404   404   201   {}
POST   /api/v1/patterns/$public/like/             401   200   200   200   200
POST   /api/v1/patterns/$private/like/            401   404   404   404   200
DELETE /api/v1/patterns/$private/like/            401   404   404   404   200
POST   /api/v1/patterns/$public/report/           204   204   204   204   204   {}
POST   /api/v1/patterns/$private/report/          404   404   404   404   204   {}
PUT    /api/v1/patterns/$public/                  401   403   403   403   200   {"name": "Put"}
PATCH  /api/v1/patterns/$public/                  401   403   403   403   200   {"name": "Patched"}
PATCH  /api/v1/patterns/$private/                 401   404   404   404   200   {"description": "Mine"}
POST   /api/v1/rooms/                             401   404   404   404   201   {"pattern": "$private"}
POST   /api/v1/rooms/$room/commands/              401   404   403   404   200   {"type":"stamp","pattern":"$private"}
POST   /api/v1/patterns/?parent=$private          401   400   400   400   201   {"source": "2o$2o!"}

GET    /collections                               200   200   200   200   200
GET    /collections/mine                          200   200   200   200   200
GET    /collections/$open                         200   200   200   200   200
GET    /collections/$closed                       404   404   404   404   200
GET    /gallery/upload?parent=$private            200   200   200   200   200
GET    /api/v1/collections/                       200   200   200   200   200
POST   /api/v1/collections/                       401   201   201   201   201   {"name": "A"}
GET    /api/v1/collections/$open/                 200   200   200   200   200
GET    /api/v1/collections/$closed/               404   404   404   404   200
GET    /api/v1/collections/$open/zip/             200   200   200   200   200
GET    /api/v1/collections/$closed/zip/           404   404   404   404   200
POST   /api/v1/collections/$open/report/          204   204   204   204   204   {}
POST   /api/v1/collections/$closed/report/        404   404   404   404   204   {}
PATCH  /api/v1/collections/$open/                 401   403   403   403   200   {"name": "Ours"}
PATCH  /api/v1/collections/$closed/               401   404   404   404   200   {}
PUT    /api/v1/collections/$open/patterns/glider/ 401   403   403   403   200   {}
DELETE /api/v1/collections/$open/patterns/glider/ 401   403   403   403   200
DELETE /api/v1/collections/$open/                 401   403   403   403   204
DELETE /api/v1/collections/$closed/               401   404   404   404   204

DELETE /api/v1/patterns/$public/                  401   403   403   403   204
DELETE /api/v1/patterns/$private/                 401   404   404   404   204

POST   /api/v1/matches/                           401   201   201   201   201   {}
GET    /r/$match                                  200   200   200   200   200
GET    /r/$match/embed                            200   200   200   200   200
GET    /api/v1/rooms/$match/match/                200   200   200   200   200
GET    /api/v1/rooms/$match/match/moves/          200   200   200   200   200
POST   /api/v1/rooms/$match/match/join/           401   200   409   409   409
POST   /api/v1/rooms/$match/match/rematch/        401   409   403   403   409
PATCH  /api/v1/rooms/$match/                      401   403   403   403   200   {"visibility": "private"}
GET    /api/v1/rooms/$match/match/                404   200   404   404   200
GET    /api/v1/rooms/$match/match/moves/          404   200   404   404   200

GET    /challenges                                200   200   200   200   200
GET    /c/$challenge                              200   200   302   302   200
GET    /c/$challenge/wall                         403   403   403   403   200
GET    /api/v1/challenges/                        200   200   200   200   200
POST   /api/v1/challenges/                        401   201   201   201   201   {"name":"A","goal":$goal}
GET    /api/v1/challenges/$challenge/             200   200   200   200   200
PATCH  /api/v1/challenges/$challenge/             401   403   403   403   200   {"hint": "Look"}
GET    /api/v1/challenges/$challenge/attempts/    401   403   403   403   200
GET    /r/$attempt                                404   404   404   200   200
GET    /api/v1/rooms/$attempt/challenge/          404   404   404   200   200
POST   /api/v1/rooms/$attempt/challenge/check/    401   404   404   200   200
PUT    /api/v1/challenges/$challenge/shown/       401   403   403   403   204   {"room": null}
POST   /api/v1/challenges/$challenge/attempts/    401   201   200   200   201
POST   /api/v1/challenges/$challenge/check/       200   200   200   200   200   {"cells": []}
DELETE /api/v1/challenges/$challenge/             401   403   403   403   204

GET    /explore                                   200   200   200   200   200
GET    /s/$search                                 200   200   200   200   200
GET    /s/$secret                                 404   404   404   404   200
GET    /api/v1/searches/                          200   200   200   200   200
POST   /api/v1/searches/                          401   201   201   201   201   {"soups": 1}
GET    /api/v1/searches/finds/                    200   200   200   200   200
GET    /api/v1/searches/$search/                  200   200   200   200   200
GET    /api/v1/searches/$secret/                  404   404   404   404   200
GET    /api/v1/searches/$secret/progress/         404   404   404   404   200
GET    /api/v1/searches/$secret/finds/            404   404   404   404   200
GET    /api/v1/searches/$secret/soups/0/          404   404   404   404   200
PATCH  /api/v1/searches/$search/                  401   403   403   403   200   {"visibility": "unlisted"}
PATCH  /api/v1/searches/$secret/                  401   404   404   404   200   {}
DELETE /api/v1/searches/$search/                  401   403   403   403   200
DELETE /api/v1/searches/$secret/                  401   404   404   404   200

GET    /api/v1/rooms/                             200   200   200   200   200
GET    /api/v1/rooms/?mine=true                   401   200   200   200   200
POST   /api/v1/rooms/                             401   201   201   201   201   {}
POST   /api/v1/rooms/join/                        401   404   404   404   404   {"key": "not-a-key"}
GET    /r/$room                                   404   404   200   200   200
GET    /r/$room/embed                             404   404   404   404   404
GET    /r/$room.png                               404   404   200   200   200
GET    /api/v1/rooms/$room/                       404   404   200   200   200
PATCH  /api/v1/rooms/$room/                       401   404   403   403   200   {"name": "Ours"}
GET    /api/v1/rooms/$room/board/                 404   404   200   200   200
GET    /api/v1/rooms/$room/board.mc               404   404   200   200   200
POST   /api/v1/rooms/$room/find/                  404   404   200   200   200   {"source": "3o!"}
GET    /api/v1/rooms/$room/rule/                  404   404   200   200   200
GET    /api/v1/rooms/$room/budget/                404   404   200   200   200
GET    /api/v1/rooms/$room/history/               404   404   200   200   200
POST   /api/v1/rooms/$room/fork/                  401   404   201   201   201   {}
GET    /api/v1/rooms/$room/snapshots/             404   404   200   200   200
POST   /api/v1/rooms/$room/snapshots/             401   404   403   201   201   {"name": "Now"}
DELETE /api/v1/rooms/$room/snapshots/$snapshot/   401   404   403   403   204
GET    /api/v1/rooms/$room/links/                 404   404   403   403   200
POST   /api/v1/rooms/$room/links/                 401   404   403   403   200   {"role": "editor"}
GET    /api/v1/rooms/$room/members/               404   404   403   403   200
PATCH  /api/v1/rooms/$room/members/$viewer/       401   404   403   403   200   {"muted": true}
PATCH  /api/v1/rooms/$room/members/               401   404   403   403   204   {"role": "viewer"}
PUT    /api/v1/rooms/$room/drawing/               401   404   403   403   204   {"drawing": "nobody"}
DELETE /api/v1/rooms/$room/                       401   404   403   403   204

GET    /accounts/signup/                          200   302   302   302   302
GET    /accounts/login/                           200   302   302   302   302
GET    /accounts/inactive/                        200   200   200   200   200
GET    /accounts/settings/                      login   200   200   200   200
POST   /accounts/settings/                      login   302   302   302   302   {"display_name": "Ada"}
POST   /accounts/password/                      login   200   200   200   200   {}
POST   /accounts/tokens/                        login   200   200   200   200   {"name": "Bot"}
POST   /accounts/tokens/$token/revoke/          login   404   404   404   302   {}
GET    /accounts/export/                        login   200   200   200   200
POST   /accounts/delete/                        login   200   200   200   200   {}
POST   /accounts/logout/                          302   302   302   302   302   {}
"""

# The least role that may, and the message. Nobody and the stranger may send none of them.
MESSAGES = """
editor  {"type": "paint", "cells": [[1, 1]]}
editor  {"type": "stamp", "rle": "3o!"}
editor  {"type": "erase", "box": {"x": 0, "y": 0, "width": 2, "height": 2}}
editor  {"type": "move", "box": {"x": 0, "y": 0, "width": 4, "height": 4}, "dx": 1}
editor  {"type": "undo"}
editor  {"type": "redo"}
editor  {"type": "randomize"}
editor  {"type": "clear"}
editor  {"type": "play"}
editor  {"type": "pause"}
editor  {"type": "step"}
editor  {"type": "speed", "generations_per_second": 5}
editor  {"type": "configure", "rule": "B36/S23"}
editor  {"type": "rewind", "generation": 0}
editor  {"type": "restore", "snapshot": $snapshot}
owner   {"type": "take_back", "person": $editor}
viewer  {"type": "turn"}
viewer  {"type": "resign"}
viewer  {"type": "seen", "frame": 0}
viewer  {"type": "resync"}
viewer  {"type": "view", "x": 0, "y": 0, "width": 9, "height": 9}
viewer  {"type": "presence", "cursor": [1, 1]}
viewer  {"type": "chat", "text": "Hello"}
viewer  {"type": "ping", "x": 1, "y": 1}
owner   {"type": "summon"}
"""
CARRIED_OUT = {"ack", "nothing_to_undo", "nothing_to_redo", "generations_ran"}  # the room itself answered
FOR_A_MATCH = ("turn", "resign")  # whose referee decides who may
MADE_UP = dict.fromkeys(("room", "public", "private", "token", "snapshot", "viewer", "editor"), "1")
MADE_UP |= {"match": "1", "challenge": "1", "attempt": "1", "goal": '{"type": "dies", "within": 1}'}
MADE_UP |= {"search": "1", "secret": "1", "open": "1", "closed": "1"}
MADE_UP["job"] = "00000000-0000-0000-0000-000000000000"


def rows(table, names):
    text = re.sub(rf"\$({'|'.join(names)})", lambda name: str(names[name[1]]), table)
    return [line for line in text.splitlines() if line and not line.startswith("request")]


def routes(names):
    for row in rows(ROUTES, names):
        method, path, *rest = row.split(maxsplit=2 + len(PEOPLE))
        yield method, path, rest[: len(PEOPLE)], json.loads(rest[-1]) if len(rest) > len(PEOPLE) else None


def messages(names):
    return [(role, json.loads(text)) for role, text in (row.split(maxsplit=1) for row in rows(MESSAGES, names))]


class Browser(httpx.Client):
    def __init__(self, url, name):
        super().__init__(base_url=url, timeout=60, verify=NO_TLS)
        self.url, self.name = url, name
        self.get("/join")
        if name != "nobody":
            form = {"username": f"access-{name}", "password1": PASSWORD, "password2": PASSWORD}
            assert self.ask("POST", "/accounts/signup/", form).status_code == 302

    def ask(self, method, path, body=None, headers=None):
        headers = headers or {"Origin": self.url, "X-CSRFToken": self.cookies["csrftoken"]}
        content = {"json": body} if path.startswith("/api/") else {"data": body}
        response = self.request(method, path, headers=headers, **content)
        if self.name == "nobody":
            self.cookies.delete("sessionid")
        return response

    def make(self, path, **body):
        return self.ask("POST", f"/api/v1/{path}", body).raise_for_status().json()

    def connect(self, room, origin):
        headers = {"Cookie": f"sessionid={self.cookies.get('sessionid', '')}"} | ({"Origin": origin} if origin else {})
        return Socket(self.url, room, headers=headers, replays=False)


@pytest.fixture(scope="module")
def people(server):
    return {name: Browser(server.url, name) for name in PEOPLE}


def furnish_room(people, **settings):
    owner = people["owner"]
    room = owner.make("rooms/", width=16, height=16, **settings)["slug"]
    links = owner.get(f"/api/v1/rooms/{room}/links/").json()
    names = {**MADE_UP, "room": room, "snapshot": owner.make(f"rooms/{room}/snapshots/", name="Start")["id"]}
    for role in ("viewer", "editor"):
        people[role].make("rooms/join/", key=links[role]["url"].partition("#")[2])
        names[role] = people[role].get("/api/v1/me/").json()["id"]
    return names


def furnish_all(people):
    owner, names = people["owner"], furnish_room(people, visibility="private")
    for visibility in ("public", "private"):
        names[visibility] = owner.make("patterns/", source=GLIDER, visibility=visibility, name=f"{visibility}-ship")[
            "slug"
        ]
    for name, visibility in {"search": "public", "secret": "private"}.items():
        names[name] = owner.make("searches/", soups=1, seed=f"{visibility}-ship", visibility=visibility)["id"]
        owner.ask("DELETE", f"/api/v1/searches/{names[name]}/")  # so that the owner may start another
    for name, visibility in {"open": "public", "closed": "private"}.items():
        fields = {"name": f"{visibility}-ships", "visibility": visibility, "patterns": [{"slug": names["private"]}]}
        names[name] = owner.make("collections/", **fields)["slug"]
    names["job"] = owner.make("render/", source=GLIDER, width=64, wait=False)["id"]
    eventually(lambda: owner.get(f"/api/v1/jobs/{names['job']}/").json()["state"] == "done", 120)
    names["match"] = owner.make("matches/", clock=600)["slug"]
    names["challenge"] = owner.make("challenges/", name="Die", goal={"type": "dies", "within": 1})["slug"]
    for pupil in ("viewer", "editor"):
        names["attempt"] = people[pupil].make(f"challenges/{names['challenge']}/attempts/")["slug"]
    page = owner.ask("POST", "/accounts/tokens/", {"name": "Bot"}).text
    return {**names, "token": re.search(r"/accounts/tokens/(\w+)/revoke/", page)[1]}


def outcome(response):
    return "login" if response.headers.get("Location", "").startswith("/accounts/login/") else str(response.status_code)


def views(patterns):
    for pattern in patterns:
        if not hasattr(pattern, "url_patterns"):
            yield pattern.callback
        elif pattern.app_name != "admin":  # one gate, which the row for /admin/ tries
            yield from views(pattern.url_patterns)


def api_methods(view):
    methods = getattr(view, "actions", None) or dir(getattr(view, "cls", None))
    return {method.upper() for method in methods} & {"GET", "POST", "PUT", "PATCH", "DELETE"}


def test_the_tables_have_a_row_for_every_route_and_message():
    tried = {view: set() for view in views(get_resolver().url_patterns)}
    for method, path, _, _ in routes(MADE_UP):
        tried.get(resolve(path.partition("?")[0]).func, set()).add(method)
    untried = [view for view, methods in tried.items() if not methods or api_methods(view) - methods]
    assert [getattr(view, "view_initkwargs", None) or getattr(view, "view_class", view) for view in untried] == []
    commands = {kind.__struct_config__.tag for kind in get_args(Command)}
    assert {message["type"] for _, message in messages(MADE_UP)} == commands | set(REMARK_TYPES)


def test_every_command_and_message_is_for_its_roles_alone_over_rest_and_the_socket(server, people):
    names = furnish_room(people, visibility="private")
    room = names["room"]
    for name, code in {"nobody": "not_authenticated", "stranger": "not_found"}.items():
        with people[name].connect(room, server.url) as socket:
            assert socket.receive()["code"] == code
    sockets = {name: people[name].connect(room, server.url) for name in PEOPLE[2:]}
    for least, message in messages(names):
        for name in PEOPLE:
            answers = set()
            if message["type"] not in REMARK_TYPES:
                answer = people[name].ask("POST", f"/api/v1/rooms/{room}/commands/", message).json()
                answers.add(answer.get("code", "ack"))
                answers.add(sockets[name].do(**message).get("code", "ack") if name in sockets else answer["code"])
            elif name in sockets:  # these have no ack, so see what is refused first: this, or nonsense after it
                sockets[name].send(**message), sockets[name].send("nonsense", id="next")
                first = sockets[name].until("refused")
                answers.add("ack" if first["id"] == "next" else sockets[name].until("refused") and first["code"])
            refusal = {"nobody": "not_authenticated", "stranger": "not_found"}.get(name, "forbidden")
            may = PEOPLE.index(name) >= PEOPLE.index(least)
            carried_out = {"invalid"} if message["type"] in FOR_A_MATCH else CARRIED_OUT
            assert answers <= (carried_out if may else {refusal}), (name, message)
    for socket in sockets.values():
        socket.close()


@pytest.mark.parametrize("origin", [ELSEWHERE, "http://127.0.0.1:1", "null", None])
def test_another_site_cannot_open_a_socket_with_the_cookie(people, origin):
    with people["owner"].connect(people["owner"].make("rooms/")["slug"], origin) as socket:
        assert socket.receive()["code"] == "wrong_origin"


def test_the_address_of_a_room_that_is_not_private_grants_its_default_role_and_no_more(people):
    names = furnish_room(people, default_role="viewer")
    for method, path, expected, body in routes(names):
        if names["room"] in path:
            # An embed knows nobody, so the table's private room has none even for its viewers.
            viewer = "200" if path.endswith("/embed") else expected[PEOPLE.index("viewer")]
            assert outcome(people["stranger"].ask(method, path, body)) == viewer, (method, path)
            only_reads = method == "GET" or path.endswith("/find/")
            anonymous = "200" if only_reads and viewer == "200" else "401"
            assert outcome(people["nobody"].ask(method, path, body)) == anonymous, (method, path)


def check_policy(path, response):
    policy = dict(directive.split(" ", 1) for directive in response.headers["Content-Security-Policy"].split("; "))
    assert re.fullmatch(r"'self'( 'nonce-\S+')?", policy["script-src"]), path
    assert (policy["default-src"], policy["object-src"], policy["base-uri"]) == ("'self'", "'none'", "'none'"), path
    assert "unsafe" not in str(policy) or path == "/api/v1/docs/", path  # Swagger UI's inline styles
    assert policy.get("frame-ancestors") == (None if path.endswith("/embed") else "'none'"), path
    assert re.search("no-store|^private, ", response.headers["Cache-Control"]), path  # or Back shows what is stale
    assert response.headers["X-Content-Type-Options"] == "nosniff", path
    assert "Access-Control-Allow-Credentials" not in response.headers, path


def test_every_route_answers_each_person_as_the_table_says_and_no_other_site_can_use_it(people):
    names, owner, wrong = furnish_all(people), people["owner"], []
    for method, path, expected, body in routes(names):
        if method != "GET" and path != "/api/v1/guests/":  # which takes no notice of cookies
            for forged in ({"Origin": ELSEWHERE, "X-CSRFToken": owner.cookies["csrftoken"]}, {"Accept": "*/*"}):
                assert owner.ask(method, path, body, forged).status_code == 403, (method, path)
        responses = [people[name].ask(method, path, body) for name in PEOPLE]
        if (outcomes := list(map(outcome, responses))) != expected:
            wrong.append((method, path, outcomes))
        for name, response in zip(PEOPLE, responses, strict=True):
            check_policy(path, response)
            assert name == "owner" or b"private-ship" not in response.content, (name, path)
    assert wrong == []
