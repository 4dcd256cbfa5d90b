"""What a pattern is seen to do on the grid that its file names, where that is not what it does on the plane."""

from dataclasses import replace

from engine.analysis.identity import GridIdentity, Identity, plane_aside
from engine.analysis.names import counted
from engine.analysis.recurrence import Recurrence
from engine.errors import LifeError
from engine.evolution import evolve
from engine.pattern import Pattern

_PERIODS_WATCHED = 4
_WATCHING_SECONDS = 1


def identity_on_grid(pattern: Pattern, on_plane: GridIdentity) -> Identity:
    """A glider on a torus is still a glider, and a gun is one until its stream comes round. An agar is no explosion."""
    if _is_seen_as(pattern, on_plane):
        return replace(on_plane, summary=on_plane.summary.removesuffix(plane_aside(pattern)))
    return identity_of(on_plane.on_grid)


def identity_of(recurrence: Recurrence | None) -> Identity:
    if not recurrence:
        return Identity(kind="undetermined", summary="undetermined: its grid did not repeat in the time")
    generation, period, population = recurrence["generation"], recurrence["period"], recurrence["population"]
    if (period, population) == (1, 0):
        summary = f"dies out at generation {generation:,}" if generation else "empty"
        return Identity(kind="dies out", generation=generation, population=0, summary=summary)
    if generation:
        summary = f"settles at generation {generation:,} with {counted(population, 'cell')}"
        return Identity(kind="settles", generation=generation, population=population, summary=summary)
    if period == 1:
        return Identity(kind="still life", period=1, summary=f"still life, {counted(population, 'cell')}")
    return Identity(kind="oscillator", period=period, summary=f"oscillator, period {period:,}")


def _is_seen_as(pattern: Pattern, identity: GridIdentity) -> bool:
    if not identity.period:
        return False
    if identity.kind in ("still life", "oscillator") and (recurrence := identity.on_grid):
        return (recurrence["generation"], recurrence["period"]) == (0, identity.period)
    twins = [pattern, replace(pattern.joined(), grid=None)]
    try:
        for _ in range(_PERIODS_WATCHED):
            twins = [evolve(twin, identity.period, seconds=_WATCHING_SECONDS) for twin in twins]
            if twins[0].population != twins[1].population:
                return False
    except LifeError:
        return False
    return True
