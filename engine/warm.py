"""Paying for compilation at a time of the caller's choosing."""

from engine.analysis.identity import load_kernels
from engine.grid import Grid
from engine.hashlife import load_plane_kernels


def warm_up() -> None:
    """Compile every kernel, or load it from Numba's cache on disk, so that no later call has to."""
    Grid(8, 8).advance(1)
    load_kernels()
    load_plane_kernels()
