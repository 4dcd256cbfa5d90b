"""Upload a glider, find it, evolve it, and stamp it into a running room.

pip install httpx websockets
python glider.py http://127.0.0.1:8000
"""

import json
import sys
import time

import httpx
from websockets.sync.client import connect

server = sys.argv[1]
api = httpx.Client(
    base_url=f"{server}/api/v1/", timeout=30, event_hooks={"response": [httpx.Response.raise_for_status]}
)
token = api.post("guests/", json={"name": "Glider bot"}).json()["token"]
api.headers["Authorization"] = f"Bearer {token}"

saved = api.post("patterns/", params={"name": "My glider"}, content="bo$2bo$3o!").json()
print("Saved at", saved["url"])

while not (found := api.get("patterns/", params={"apgcode": "xq4_153", "mine": True}).json()["results"]):
    time.sleep(0.2)  # the worker is still analysing it
print("Found", found[0]["name"], "-", found[0]["summary"])

rle = api.get(f"{found[0]['url']}.rle").text
evolved = api.post("evolve/", params={"generations": 4}, content=rle).json()
print("After 4 generations it is at", (evolved["x"], evolved["y"]))

room = api.post("rooms/", json={"name": "Flight"}).json()
api.post(f"rooms/{room['slug']}/commands/", json={"type": "play"})
address = f"{server.replace('http', 'ws', 1)}/ws/rooms/{room['slug']}/?frames=rle"
with connect(address, additional_headers={"Authorization": f"Bearer {token}"}) as socket:
    socket.send(json.dumps({"id": "first", "type": "stamp", "rle": evolved["rle"], "x": 10, "y": 10}))
    answer = next(message for message in map(json.loads, socket) if message.get("id") == "first")
if answer["type"] != "ack":
    sys.exit(answer["detail"])
print(f"Stamped at generation {answer['generation']}. Watch it at {server}/r/{room['slug']}")
