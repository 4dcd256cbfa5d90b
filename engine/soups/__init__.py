"""Soup search: running many random patterns until they settle, and counting the objects that they leave."""

from engine.soups.census import Census, is_explosive, is_full, merge
from engine.soups.searching import search
from engine.soups.seeds import SYMMETRIES, Soups

__all__ = ["SYMMETRIES", "Census", "Soups", "is_explosive", "is_full", "merge", "search"]
