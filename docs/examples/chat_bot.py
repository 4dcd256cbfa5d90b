"""Stamps whichever pattern someone names in the chat. Run: python chat_bot.py http://127.0.0.1:8000"""

import sys

from lifeserver.client import Client

life = Client(sys.argv[1], name="Stamper")
room = life.create_room(topology="infinite")
room.say("Name a pattern, and I will stamp it.")
print("Come and chat at", room.url, flush=True)

for count, message in enumerate(room.messages()):
    if found := next(life.patterns(message.text), None):
        room.stamp(found, x=64 * count, y=0)
    room.say(f"Here is the {found.name}." if found else "I know no such pattern.")
