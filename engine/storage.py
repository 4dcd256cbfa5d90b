"""Universes back from the bytes that they saved."""

from typing import TYPE_CHECKING

from engine.grid import Grid

if TYPE_CHECKING:
    from engine.hashlife import InfinitePlane


def universe_from_bytes(data: bytes) -> "Grid | InfinitePlane":
    """Rebuild what `to_bytes()` saved. The first byte names the kind of universe, and the second its version."""
    if data.startswith(b"P"):
        from engine.hashlife import InfinitePlane

        return InfinitePlane.from_bytes(data)
    return Grid.from_bytes(data)
