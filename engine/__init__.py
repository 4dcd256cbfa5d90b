"""Conway's Game of Life and its relatives as a plain library: rules, universes, pattern files and analysis."""

from engine.analysis import Identity, identify
from engine.errors import LifeError
from engine.evolution import evolve
from engine.formats import read_pattern, write_pattern
from engine.geometry import Box
from engine.grid import Grid
from engine.hashlife import InfinitePlane
from engine.pattern import Pattern
from engine.population import population_series
from engine.rule import Rule
from engine.storage import universe_from_bytes
from engine.universe import Universe

__all__ = [
    "Box",
    "Grid",
    "Identity",
    "InfinitePlane",
    "LifeError",
    "Pattern",
    "Rule",
    "Universe",
    "evolve",
    "identify",
    "population_series",
    "read_pattern",
    "universe_from_bytes",
    "write_pattern",
]
