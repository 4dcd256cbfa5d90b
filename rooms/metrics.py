"""What rooms tell Prometheus. Each process counts its own."""

from prometheus_client import Counter, Gauge, Histogram

ROOMS = Gauge("lifeserver_rooms", "Rooms that this process hosts")
TICK_LATENESS = Histogram(
    "lifeserver_tick_lateness_seconds",
    "How long after its time a running room's turn began",
    buckets=(0.005, 0.02, 0.05, 0.1, 0.25, 1, 5),
)
VIEWERS = Gauge("lifeserver_viewers", "Open room sockets")
KEY_FRAMES = Counter("lifeserver_key_frames", "Key frames that this process asked hosts to encode")
RESYNCS = Counter("lifeserver_resyncs", "Times that a viewer lost the thread and needed a key frame", ["cause"])
