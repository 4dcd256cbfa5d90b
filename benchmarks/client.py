"""What the Python client costs: importing it, and watching a large room. Run: python -m benchmarks.client"""

import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.load.rig import misses, report
from lifeserver.client import Client
from tests.support.deployment import Deployment

SIDE, SECONDS, SPEEDS = 1024, 10, (30, 1000)
IMPORT = """import sys, time
started, cpu_before = time.perf_counter(), time.process_time()
import lifeserver.client
print(time.perf_counter() - started, time.process_time() - cpu_before, sum("django" in name for name in sys.modules))"""


class Tap:
    """A relay to a port of this machine, which counts the bytes that pass either way."""

    def __init__(self, port: int) -> None:
        self.port, self.sizes = port, list[int]()
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        while True:
            near, far = self.listener.accept()[0], socket.create_connection(("127.0.0.1", self.port))
            for ends in ((near, far), (far, near)):
                threading.Thread(target=self._copy, args=ends, daemon=True).start()

    def _copy(self, source: socket.socket, target: socket.socket) -> None:
        with suppress(OSError):
            while data := source.recv(2**16):
                self.sizes.append(len(data))
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)


def importing() -> None:
    runs = [subprocess.check_output([sys.executable, "-c", IMPORT]).split() for _ in range(5)]
    seconds, cpu, modules = zip(*(map(float, run) for run in runs), strict=True)
    report("Importing it, the best of five", min(seconds), "s", most=1)
    report("Its CPU time", min(cpu), "s")
    report("Modules of Django that it loads", max(modules), most=0)


def watching(url: str, speed: int) -> None:
    tap = Tap(int(url.rpartition(":")[2]))
    with Client(url) as owner, Client(tap.url) as watcher:
        room = owner.create_room(width=SIDE, height=SIDE)
        room.randomize(seed=1)
        room.speed(speed)
        boards = watcher.room(room.slug).watch()
        next(boards)
        print(f"A {SIDE}x{SIDE} soup at {speed:,} generations a second")
        report("To begin with", sum(tap.sizes) / 1000, "kB")
        tap.sizes.clear()
        room.play()
        started, cpu_before, count = time.monotonic(), time.process_time(), 0
        while (seconds := time.monotonic() - started) < SECONDS:
            board, count = next(boards), count + 1
        report("And then, both ways", sum(tap.sizes) / 1000 / seconds, "kB/s", most=3)
        report("Generations followed", board.generation / seconds, "/s", least=0.9 * speed)
        report("Boards given", count / seconds, "/s")
        report("Of a core", 100 * (time.process_time() - cpu_before) / seconds, "%")
        room.delete()


def main() -> None:
    importing()
    with tempfile.TemporaryDirectory() as folder, Deployment(Path(folder)) as server:
        for speed in SPEEDS:
            watching(server.url, speed)
    sys.exit(f"Missed: {'; '.join(misses)}" if misses else 0)


if __name__ == "__main__":
    main()
