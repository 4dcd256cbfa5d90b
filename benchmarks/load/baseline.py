"""A bare `websockets` server that broadcasts a step frame to everyone twice a second, for comparison."""

import argparse
import asyncio
import itertools
import json
from http import HTTPStatus

from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.http11 import Request, Response

KEY = json.dumps({"type": "key", "epoch": 1, "frame": 0, "part": 0, "parts": 1})
PACE = json.dumps({"type": "pace", "seconds": 0.5, "confirm": 10**6})  # so that it has nothing to read
STEP = '{"type":"step","epoch":1,"frame":%d,"generation":10000,"population":5000}'


def answer_probe(connection: ServerConnection, request: Request) -> Response | None:
    return connection.respond(HTTPStatus.OK, "") if request.path == "/healthz" else None


async def greet(connection: ServerConnection) -> None:
    await connection.send(PACE)
    await connection.send(KEY)
    await connection.wait_closed()


async def main(port: int) -> None:
    async with serve(
        greet, "127.0.0.1", port, process_request=answer_probe, ping_interval=None, backlog=4096
    ) as server:
        for frame in itertools.count(1):
            broadcast(server.connections, STEP % frame)
            await asyncio.sleep(0.5)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--port", type=int)
    asyncio.run(main(parser.parse_args().port))
