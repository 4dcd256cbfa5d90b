"""Imported by the fork server alone. It loads what the first picture would, since each job starts from that state."""

from jobs.work import unwatched
from patterns.computing.work import gif, png

for draw in (png, gif):
    draw(b"bo$2bo$3o!", unwatched, width=64)
