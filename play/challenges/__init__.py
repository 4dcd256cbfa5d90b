"""A challenge: a board, an area to draw in, and a goal that the engine checks."""
