"""The infinite plane, by HashLife. docs/hashlife.md explains how it works."""

from engine.hashlife.plane import InfinitePlane

__all__ = ["InfinitePlane"]
