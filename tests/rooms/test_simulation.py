"""The real consumer, hub, host and journal, over a channel layer that drops, repeats and delays messages.

Clients also lose their sockets, and the room changes hosts. Every stamp toggles a cell of its own on a board where
nothing is born and nothing dies, so a command that applied twice, or never, shows as a missing cell.
"""

import asyncio
import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from channels.layers import InMemoryChannelLayer
from knox.models import AuthToken

from engine.storage import unpack_pattern
from lifeserver.accounts.guests import create_guest
from lifeserver.accounts.sockets import valid_tokens
from rooms import ask, boards, bus, tasks
from rooms.hosting.worker import Worker
from rooms.messages import GetPattern, PatternCopy
from rooms.models import JournalEntry
from rooms.sockets.consumer import room_socket
from rooms.sockets.viewer import Credential
from tests.support.clients import Replica
from tests.support.naive import live_cells

CLIENTS, BATCHES, BATCH_SIZE = 4, 8, 3
FROZEN = "B/S012345678"


class BadNetwork(InMemoryChannelLayer):
    def __init__(self, rng):
        super().__init__(capacity=10_000)
        self.rng, self.faults = rng, 0

    async def group_send(self, group, message):
        delays = self.rng.choices([[0], [], [0, 0.3], [0.1]], weights=[70, 10, 10, 10])[0]
        self.faults += delays != [0]
        for delay in delays:
            bus.spawn(self.deliver(group, message, delay))

    async def deliver(self, group, message, delay):
        await asyncio.sleep(delay)
        await super().group_send(group, message)


class Client:
    def __init__(self, room, number, rng):
        self.room, self.number, self.rng = room, number, rng
        self.user = create_guest()
        self.credential = Credential(AuthToken.objects.create(self.user)[0].pk, True, valid_tokens)
        self.answers, self.inbox = {}, None

    def reconnect(self):
        self.hang_up()
        self.replica, self.inbox = replica, inbox = Replica(), asyncio.Queue()
        inbox.put_nowait({"type": "websocket.connect"})

        async def receive(packet):
            if packet["type"] != "websocket.send" or inbox is not self.inbox:
                return
            message = replica.take_part(packet["bytes"]) if "bytes" in packet else json.loads(packet["text"])
            if message["type"] == "step":
                replica.take_step(message)
            if message["type"] in ("key", "step"):
                self.say({"type": "seen", "frame": message["frame"]})
            if message["type"] in ("ack", "refused"):
                assert self.answers.setdefault(message["id"], message) == message

        route = {"kwargs": {"slug": self.room.slug}}
        scope = {"query_string": b"", "url_route": route, "user": self.user, "credential": self.credential}
        self.sockets.create_task(room_socket(scope, inbox.get, receive))

    def hang_up(self):
        if self.inbox:
            self.inbox.put_nowait({"type": "websocket.disconnect"})

    def say(self, message):
        self.inbox.put_nowait({"type": "websocket.receive", "text": json.dumps(message)})

    async def draw(self, sockets):
        self.sockets = sockets
        self.reconnect()
        for start in range(0, BATCHES * BATCH_SIZE, BATCH_SIZE):
            toggle = {"type": "stamp", "rle": "o!", "mode": "xor", "y": self.number}
            batch = [{**toggle, "id": str(x), "x": x} for x in range(start, start + BATCH_SIZE)]
            if self.rng.random() < 0.3:
                batch.insert(0, {"type": self.rng.choice(["play", "step"]), "id": f"run {start}"})
            while batch[-1]["id"] not in self.answers:
                self.say(batch)
                await asyncio.sleep(self.rng.uniform(0.01, 0.3))
                if self.rng.random() < 0.15:
                    self.reconnect()


async def simulate(room, clients, worker):
    async def change_hosts():
        for _ in range(2):
            await asyncio.sleep(0.7)
            for host in worker.hosts.values():
                host.stop()

    async with asyncio.timeout(90), worker.open(), asyncio.TaskGroup() as sockets:
        await asyncio.gather(change_hosts(), *(client.draw(sockets) for client in clients))
        clients[0].say({"type": "pause", "id": "end"})
        while "end" not in clients[0].answers:
            await asyncio.sleep(0.05)
        board = unpack_pattern((await ask.ask(room.pk, GetPattern(), PatternCopy)).packed)
        expected = (board.generation, live_cells(board))
        for client in clients:
            while not client.replica.key or (client.replica.generation, client.replica.cells) != expected:
                await asyncio.sleep(0.05)
            client.hang_up()
    return board


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("seed", range(3))
def test_every_client_converges_and_every_command_applies_once(seed, monkeypatch):
    network, worker = BadNetwork(random.Random(seed)), Worker()
    monkeypatch.setattr(bus, "get_channel_layer", lambda: network)
    monkeypatch.setattr(tasks, "worker", worker)
    monkeypatch.setattr(ask, "RESEND_SECONDS", 0.1)
    room = boards.create_room(create_guest(), boards.new_board(None, asker="", rule=f"{FROZEN}:T32,8"))
    clients = [Client(room, number, random.Random(f"{seed} {number}")) for number in range(CLIENTS)]

    with ThreadPoolExecutor(1) as thread:  # Playwright may have a loop running in this one
        board = thread.submit(asyncio.run, simulate(room, clients, worker)).result()

    assert live_cells(board) == {(x, y) for x in range(BATCHES * BATCH_SIZE) for y in range(CLIENTS)}
    answers = [answer for client in clients for answer in client.answers.values()]
    assert JournalEntry.objects.filter(room=room, answer__isnull=False).count() == len(answers)
    assert max(answer["epoch"] for answer in answers) > 1
    assert network.faults > 20
