"""Finite boards, stepped 64 cells at a time."""

from engine.grid.board import Grid

__all__ = ["Grid"]
