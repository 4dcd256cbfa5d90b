"""Clients written from docs/protocol.md: a person over REST, and a socket that keeps its own copy of the board."""

import base64
import itertools
import json
import secrets
import struct
import time
import zlib
from contextlib import ExitStack

import httpx
import numpy as np
from websockets.sync.client import connect

from engine import read_pattern

NO_TLS = httpx.create_ssl_context()  # made once, since making one for each client is slow


def cells_of(board):
    """The live cells of a `{x, y, rle}`."""
    return {(x + board["x"], y + board["y"]) for x, y in read_pattern(board["rle"]).cells().tolist()}


class Person:
    def __init__(self, url, name="", *, tls=NO_TLS):
        self.url = url
        self.http = httpx.Client(base_url=f"{url}/api/v1/", timeout=60, verify=tls)
        self.token = self.http.post("guests/", json={"name": name}).json()["token"]
        self.http.headers["Authorization"] = f"Bearer {self.token}"

    @property
    def id(self):
        return self.http.get("me/").json()["id"]

    def new_room(self, **fields):
        return self.http.post("rooms/", json=fields).raise_for_status().json()["slug"]

    def send(self, room, type, **fields):
        return self.http.post(f"rooms/{room}/commands/", json={"type": type, **fields})

    def do(self, room, type, **fields):
        response = self.send(room, type, **fields)
        assert response.status_code == 200, response.text
        return response.json()

    def board(self, room, **box):
        return self.http.get(f"rooms/{room}/board/", params=box).raise_for_status().json()

    def cells(self, room, **box):
        return cells_of(self.board(room, **box))

    def connect(self, room, query="", *, url=None, **options):
        return Socket(url or self.url, room, query, {"Authorization": f"Bearer {self.token}"}, **options)


class Replica:
    """A board that follows key and step frames of a two-state or Generations rule, sharing no code with the engine."""

    def __init__(self):
        self.key, self.grid, self.parts = None, None, []
        self.checksums_matched = 0

    def take_part(self, message):
        """Return the header once the key frame is whole."""
        (length,) = struct.unpack_from("<I", message)
        header = json.loads(message[4 : 4 + length])
        self.parts = [*self.parts[: header["part"]], message[4 + length :]]
        if len(self.parts) < header["parts"]:
            return None
        payload = np.frombuffer(zlib.decompress(b"".join(self.parts)), np.uint8)
        planes = payload.reshape(len(header["planes"]), header["height"] >> header["shift"], -1)
        cells, *digits = planes if header["shift"] else np.unpackbits(planes, 2, header["width"], bitorder="little")
        self.grid = cells + sum(digit << place for place, digit in enumerate(digits))
        self.key, self.state = header, header["state"]
        self.table = np.frombuffer(base64.b64decode(header["table"]), np.uint8)
        self.epoch, self.frame, self.generation = header["epoch"], header["frame"], header["generation"]
        return header

    def take_step(self, step):
        assert (step["epoch"], step["frame"]) == (self.epoch, self.frame + 1)
        for patch in step.get("patches", []):
            self.advance_to(patch["generation"])
            for states, flat in ((patch.get("states"), patch["on"]), (itertools.repeat(0), patch["off"])):
                for x, y, value in zip(flat[::2], flat[1::2], states or itertools.repeat(1), strict=False):
                    x, y = x - self.key["x"], y - self.key["y"]
                    if 0 <= x < self.key["width"] and 0 <= y < self.key["height"]:
                        self.grid[y, x] = value
        self.advance_to(step["generation"])
        self.frame, self.state = step["frame"], step.get("state", self.state)
        if "checksum" in step:
            rows = np.pad(self.grid, ((0, 0), (0, -self.key["width"] % 32)))
            digits = [(rows > 0) & ((rows - 1) >> place & 1 > 0) for place in range(len(self.key["planes"]) - 1)]
            assert zlib.crc32(np.packbits([rows > 0, *digits], 2, bitorder="little")) == step["checksum"]
            self.checksums_matched += 1

    def advance_to(self, generation):
        assert generation >= self.generation
        height, width = self.grid.shape
        for _ in range(generation - self.generation):
            padded = np.pad(self.grid == 1, 1, "wrap" if self.state["topology"] == "torus" else "constant")
            index = np.zeros(self.grid.shape, np.uint16)
            for dy, dx in itertools.product(range(3), repeat=2):
                index = index << 1 | padded[dy : dy + height, dx : dx + width]
            older = (self.grid.astype(int) + 1) % self.key["definition"]["states"] * (self.grid > 0)
            self.grid = np.where((self.grid <= 1) & (self.table[index] > 0), 1, older).astype(np.uint8)
        self.generation = generation

    @property
    def cells(self):
        return {(x + self.key["x"], y + self.key["y"]) for y, x in np.argwhere(self.grid).tolist()}


class Socket(ExitStack):
    def __init__(self, url, room, query="", headers=None, *, confirms=True, replays=True):
        super().__init__()
        address = f"{url.replace('http', 'ws', 1)}/ws/rooms/{room}/{query}"
        self.websocket = self.enter_context(connect(address, additional_headers=headers, open_timeout=30))
        self.replica, self.confirms, self.replays = Replica(), confirms, replays
        self.received, self.received_bytes = [], 0

    def send(self, type, **fields):
        self.websocket.send(json.dumps({"type": type, **fields}))

    def receive(self, timeout=30):
        """The next whole message."""
        message = None
        while message is None:
            data = self.websocket.recv(timeout)
            self.received_bytes += len(data)
            message = self.replica.take_part(data) if isinstance(data, bytes) else json.loads(data)
        if message["type"] == "step" and self.replays:
            self.replica.take_step(message)
        if self.confirms and message["type"] in ("key", "step", "board"):
            self.send("seen", frame=message["frame"])
        self.received.append(message)
        return message

    def until(self, *types, where=lambda message: True, seconds=30):
        deadline = time.monotonic() + seconds
        while True:
            message = self.receive(max(0.01, deadline - time.monotonic()))
            if message["type"] in types and where(message):
                return message
            assert time.monotonic() < deadline, f"no such {types} in {seconds} s"

    def during(self, seconds):
        """All that comes in that time."""
        start, deadline = len(self.received), time.monotonic() + seconds
        try:
            while time.monotonic() < deadline:
                self.receive(deadline - time.monotonic())
        except TimeoutError:
            pass
        return self.received[start:]

    def do(self, type, **fields):
        """Send a command and wait for its answer."""
        command_id = fields.pop("id", secrets.token_hex(6))
        self.send(type, id=command_id, **fields)
        return self.until("ack", "refused", where=lambda answer: answer["id"] == command_id)

    def catch_up(self, ack):
        """Read until the replica shows that acknowledged command."""
        while not self.replica.key or (self.replica.epoch, self.replica.frame) < (ack["epoch"], ack["frame"]):
            self.until("key", "step")
        return self.replica
