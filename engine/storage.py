"""Universes back from the bytes that they saved."""

from engine.grid import Grid
from engine.hashlife import InfinitePlane


def universe_from_bytes(data: bytes) -> Grid | InfinitePlane:
    """Rebuild what `to_bytes()` saved. The first byte names the kind of universe, and the second its version."""
    return InfinitePlane.from_bytes(data) if data.startswith(b"P") else Grid.from_bytes(data)
