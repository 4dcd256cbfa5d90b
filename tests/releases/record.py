"""Use a new server as people would, and keep its database, its answers and its OpenAPI schema."""

import json
import re
import sqlite3
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

from tests.releases import FOLDER
from tests.releases.visits import Visitor, new_data_folder
from tests.support.clients import Socket
from tests.support.deployment import Deployment
from tests.support.probes import ROOT, fetch
from tests.support.samples import GLIDER, GOSPER_GUN
from tests.support.services import eventually

PASSWORD = "gliders go far"
TIDY = """
from lifeserver.accounts.models import User
from django.contrib.sessions.models import Session
from jobs.models import Job
from patterns.models import PatternFile, SavedPattern
Job.objects.all().delete()
PatternFile.objects.filter(role="gif").delete()
SavedPattern.objects.filter(is_preset=True, forks=None).delete()
Session.objects.update(expire_date="2999-01-01T00:00Z")
User.objects.filter(display_name="Abandoned").update(date_joined="2020-01-01T00:00Z")
"""  # what is made again by itself goes, to keep the file small


class Scene(Visitor):
    """`account` and `guest` have tokens; `browser` is the account's session, and `phone` a guest's."""

    def __init__(self, url):
        super().__init__(url, {})
        self.visits, self.commands = [], 0

    def api(self, who, method, path, **body):
        return self.visit(who, method, f"/api/v1/{path}", body or None)

    def note(self, who, method, path, body=None):
        answer = self.visit(who, method, path, body)
        self.visits.append({"request": [who, method, path, body], "answer": answer})
        return answer

    def make_people(self):
        self.submit("/accounts/signup/", {"username": "example", "password1": PASSWORD, "password2": PASSWORD})
        token = re.search(r"\b[0-9a-f]{64}\b", self.submit("/accounts/tokens/", {"name": "A bot"}).text)[0]
        self.credentials["account"] = {"Authorization": f"Bearer {token}"}
        self.credentials["browser"] = {"Cookie": f"sessionid={self.cookies['sessionid']}"}
        self.cookies.clear()
        for who, name in {"guest": "Gäst 🙂", "abandoned": "Abandoned"}.items():
            token = self.post("/api/v1/guests/", json={"name": name}).json()["token"]
            self.credentials[who] = {"Authorization": f"Bearer {token}"}
        preset = self.api("guest", "GET", "patterns/?preset=true")["results"][0]["slug"]
        self.submit("/api/v1/me/", {"name": "Phone"})
        self.credentials["phone"] = {"Cookie": f"sessionid={self.cookies['sessionid']}"}
        self.submit(f"/api/v1/patterns/{preset}/fork/", {"name": "My copy"}).raise_for_status()

    def make_patterns(self):
        gun = self.api(
            "account", "POST", "patterns/", source=GOSPER_GUN, name="Gun", visibility="public", tags=["guns"]
        )
        self.api("account", "POST", "patterns/", source=f"#N Secret\r\n#C Für mich\r\n{GLIDER}", visibility="private")
        self.api("guest", "POST", "patterns/", source=self.visit("guest", "GET", f"/p/{gun['slug']}.mc"))
        self.api("guest", "POST", f"patterns/{gun['slug']}/fork/", name="Forked gun")
        self.api("guest", "POST", f"patterns/{gun['slug']}/like/")
        self.post(f"/api/v1/patterns/{gun['slug']}/report/", json={"reason": "An example"}).raise_for_status()
        return gun["slug"]

    def make_room(self, last_change, **fields):
        room = self.api("account", "POST", "rooms/", **fields)["slug"]
        key = self.api("account", "GET", f"rooms/{room}/links/")["editor"]["url"].partition("#")[2]
        self.api("guest", "POST", "rooms/join/", key=key)
        for who, command in [
            ("account", {"type": "stamp", "rle": GLIDER, "x": 2, "y": 20}),
            ("account", {"type": "step", "generations": 40}),
            ("guest", {"type": "paint", "cells": [[30, 30], [31, 30], [32, 30]]}),
            ("guest", {"type": "undo"}),
            ("guest", {"type": "redo"}),
            ("account", {"type": "step", "generations": 21}),
            ("account", {"type": "rewind", "generation": 50}),
            ("account", last_change),
            ("account", {"type": "speed", "generations_per_second": 7}),
            ("guest", {"type": "stamp", "rle": "2o$2o!", "x": 40, "y": 40, "mode": "xor", "id": "last"}),
        ]:
            self.api(who, "POST", f"rooms/{room}/commands/", **command)
            if command["type"] == "step":
                self.api("guest", "POST", f"rooms/{room}/snapshots/", name=f"After {command['generations']}")
        with Socket(self.url, room, headers=self.credentials["guest"], replays=False) as socket:
            socket.send("chat", text="Look at <this> glider ✈")
            socket.until("chat", where=lambda chat: chat["messages"])
        return room

    def read_patterns(self):
        for who in ("account", "browser", "guest", "phone"):
            owner = self.note(who, "GET", "/api/v1/me/")
            listed = self.api(who, "GET", "patterns/?preset=false")["results"]
            for slug in (pattern["slug"] for pattern in listed if owner["name"] != "example" or who == "account"):
                eventually(lambda who=who, slug=slug: self.api(who, "GET", f"patterns/{slug}/")["kind"], 60)
                self.note(who, "GET", f"/api/v1/patterns/{slug}/")
                self.note(who, "GET", f"/api/v1/patterns/{slug}/source/")
        self.note("guest", "GET", "/api/v1/patterns/?preset=false&q=gun&tag=guns&ordering=name")
        self.note("account", "LOGIN", "", {"login": "example", "password": PASSWORD})

    def read_room(self, room):
        """Every moment of its history, and every snapshot."""
        path = f"/api/v1/rooms/{room}"

        def board_after(**command):
            self.note("guest", "POST", f"{path}/commands/", {"id": f"visit-{len(self.visits)}", **command})
            self.note("guest", "GET", f"{path}/board/")

        for part in ("", "board/", "members/", "links/"):
            self.note("account", "GET", f"{path}/{part}")
        self.note("guest", "CHAT", room)
        marks = self.note("guest", "GET", f"{path}/history/")["marks"]
        board_after(type="stamp", rle="2o$2o!", x=40, y=40, mode="xor", id="last")  # a repeat, which changes nothing
        board_after(type="undo")
        for mark in marks:
            board_after(type="rewind", seq=mark["seq"], generation=mark["until"])
        for snapshot in self.note("guest", "GET", f"{path}/snapshots/")["results"]:
            board_after(type="restore", snapshot=snapshot["id"])


def write_json(path, value):
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", "utf-8")


def record(release, scratch):
    new_data_folder(scratch)
    with Deployment(scratch) as server:
        write_json(release / "openapi.json", fetch(f"{server.url}/api/v1/schema/?format=json").json())
        scene = Scene(server.url)
        scene.make_people()
        gun, soup = scene.make_patterns(), {"type": "randomize", "box": {"x": 0, "y": 0, "width": 9, "height": 9}}
        rooms = [
            scene.make_room({"type": "configure", "rule": "B36/S23", "width": 70}, width=48, height=48),
            scene.make_room(soup, width=64, height=48, topology="bounded", visibility="private"),
            scene.make_room({"type": "step", "generations": 300}, pattern=gun, visibility="public"),
        ]
        scene.read_patterns()
        eventually(lambda: all(scene.api("guest", "GET", f"rooms/{room}/")["generation"] >= 50 for room in rooms))
        server.manage("backup", scratch / "copy")
        for room in rooms:
            scene.read_room(room)
    Deployment(scratch, LIFESERVER_DATA_DIR=str(scratch / "copy")).manage("shell", "--command", TIDY)
    with closing(sqlite3.connect(scratch / "copy" / "lifeserver.sqlite3")) as database:
        (release / "database.sql").write_text("\n".join(database.iterdump()) + "\n", "utf-8")
    write_json(release / "visits.json", {"credentials": scene.credentials, "visits": scene.visits})


if __name__ == "__main__":
    release = FOLDER / tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    release.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        record(release, Path(scratch))
    print(f"Wrote {release.relative_to(ROOT)}")
