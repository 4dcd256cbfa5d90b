"""Plays the computer, badly: it always kills the computer's first cell. Run: python match_bot.py http://127.0.0.1:8000"""

import sys
import time

import httpx

from engine import read_pattern

with httpx.Client(base_url=f"{sys.argv[1]}/api/v1/", timeout=60) as http:
    http.headers["Authorization"] = f"Bearer {http.post('guests/').json()['token']}"
    room = http.post("matches/", json={"opponent": "computer", "seed": 1}).json()
    path = f"rooms/{room['slug']}"
    print("Watch at", room["url"])

    while (match := http.get(f"{path}/match/").json())["state"] == "playing":
        me, computer = match["players"]
        if match["turn"] != me["id"]:
            time.sleep(0.1)
            continue
        board = http.get(f"{path}/board/", params={"states": "all"}).json()
        pattern = read_pattern(board["rle"])
        x, y = pattern.cells()[pattern.states() == computer["state"]][0].tolist()
        http.post(f"{path}/commands/", json={"type": "turn", "kill": [board["x"] + x, board["y"] + y]})

    print(next((f"{player['name']} wins" for player in match["players"] if player["id"] == match["winner"]), "A draw"))
