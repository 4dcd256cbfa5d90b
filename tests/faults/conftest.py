import secrets
import threading
import time
from contextlib import ExitStack, contextmanager

import pytest
from websockets import WebSocketException

from tests.support.clients import Person, cells_of
from tests.support.deployment import Deployment
from tests.support.services import eventually

SIDE = 256
FROZEN = "B/S012345678"


class Editor(threading.Thread):
    """Toggles one new cell after another, through whatever goes wrong, and keeps a replica of the board.

    Nothing is born and nothing dies under the room's rule, so a command applied twice, or lost, leaves a cell dead.
    """

    def __init__(self, person, room, rows, urls):
        super().__init__(daemon=True)
        self.person, self.room, self.rows, self.urls = person, room, rows, urls
        self.acknowledged, self.statuses = set(), []
        self.is_editing = self.is_watching = True
        self.command = self.socket = self.failure = None

    def run(self):
        while self.is_watching:
            try:
                with self.person.connect(self.room, url=self.urls[0]) as self.socket:
                    self.converse()
            except (OSError, WebSocketException):
                self.urls.append(self.urls.pop(0))
                time.sleep(0.1)
            except Exception as error:
                self.failure, self.is_watching = error, False

    def converse(self):
        if self.command:
            self.socket.send(**self.command)
        while self.is_watching:
            if self.is_editing and not self.command:
                row, x = divmod(len(self.acknowledged), SIDE)
                self.command = {"type": "stamp", "id": secrets.token_hex(6), "rle": "o!", "mode": "xor"}
                self.command.update(x=x, y=self.rows[row])
                self.socket.send(**self.command)
            for message in self.socket.during(0.05):
                assert message["type"] != "refused", message
                if message["type"] == "status":
                    self.statuses.append(message["live"])
                if message["type"] == "ack" and self.command and message["id"] == self.command["id"]:
                    self.acknowledged.add((self.command["x"], self.command["y"]))
                    self.command = None


class Crowd:
    """Three people who keep editing one running room."""

    def __init__(self, deployment):
        self.owner = Person(deployment.url)
        self.room = self.owner.new_room(width=SIDE, height=30, rule=FROZEN)
        self.owner.do(self.room, "play")
        urls = [web.url for web in deployment.webs] * 3
        self.editors = [
            Editor(Person(deployment.url), self.room, range(10 * n, 10 * n + 10), urls[n:] + urls[:n]) for n in range(3)
        ]

    def wait_for_progress(self):
        """Until everyone has had more edits acknowledged than can have been on their way."""
        targets = [len(editor.acknowledged) + 3 for editor in self.editors]
        eventually(lambda: self.all(lambda editor: len(editor.acknowledged) >= targets[self.editors.index(editor)]), 60)

    def all(self, condition):
        for editor in self.editors:
            if editor.failure:
                raise editor.failure
        return all(map(condition, self.editors))

    def check_nothing_is_lost(self):
        self.wait_for_progress()
        for editor in self.editors:
            editor.is_editing = False
        eventually(lambda: self.all(lambda editor: editor.command is None))
        eventually(lambda: self.owner.send(self.room, "pause", id="end").is_success)
        board = self.owner.board(self.room)
        assert cells_of(board) == set.union(*(editor.acknowledged for editor in self.editors))

        def agrees(editor):
            replica = editor.socket.replica
            return replica.key and (replica.generation, replica.cells) == (board["generation"], cells_of(board))

        eventually(lambda: self.all(agrees))


@pytest.fixture
def editing():
    """While inside, a crowd edits a room. Afterwards every acknowledged edit must be there once, on every screen."""

    @contextmanager
    def crowd_on(deployment):
        crowd = Crowd(deployment)
        with ExitStack() as stack:
            for editor in crowd.editors:
                editor.start()
                stack.callback(setattr, editor, "is_watching", False)
            crowd.wait_for_progress()
            yield crowd
            crowd.check_nothing_is_lost()

    return crowd_on


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    """Two web processes and two workers, for tests that leave it as they found it."""
    with Deployment(tmp_path_factory.mktemp("fleet"), distributed=True) as deployment:
        deployment.add_web()
        deployment.add_worker()
        yield deployment
