"""Plays the computer, badly: it always kills the computer's first cell. Run: python match_bot.py http://127.0.0.1:8000"""

import sys

from lifeserver.client import Client

room = Client(sys.argv[1]).create_match("computer", seed=1)
print("Watch at", room.url)

for match in room.turns():
    board = room.board(all_states=True)
    x, y = board.cells()[board.states() == match.players[1].state][0]
    room.turn(kill=(board.x + x, board.y + y))

match = room.match()
print(next((f"{player.name} wins" for player in match.players if player.id == match.winner), "A draw"))
