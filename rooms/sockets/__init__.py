"""The web process's side of a socket: the consumer, and the hub that feeds a room's viewers."""
