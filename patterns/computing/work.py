"""The kinds of work: each takes a pattern, and gives JSON or the bytes of another file."""

import base64
import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

import engine
from common import text
from engine.analysis import fingerprint
from engine.analysis.copies import forms_of
from engine.analysis.identity import GridIdentity, examine
from engine.analysis.on_grid import identity_on_grid
from engine.errors import LifeError, PatternTooLarge, UnsupportedRule
from engine.evolution import definition_on, stages
from engine.formats import read_if_light
from engine.limits import MAX_BYTES, MAX_CELLS
from engine.pictures import render
from engine.pictures.animation import Behaviour, behaviour_of
from engine.population import csv_lines
from engine.rule import NAMED_RULES
from engine.space import Space
from engine.storage import pack_pattern, unpack_pattern
from jobs.limits import JOB_SECONDS
from jobs.work import Progress, unwatched
from patterns import limits
from patterns.computing.parts import parts_of

MOST_PHASES, MOST_CELLS_IN_PHASE = 300, 2000
EARLY_GENERATIONS = 64
METHUSELAH_GENERATIONS = 100  # what ends sooner is too like the many others that end in the same way
CARD: dict[str, Any] = {"width": 480}
GRAPH_POINTS = 500
GRAPH_SECONDS = 4
GRID_TOPOLOGIES = {"klein": "Klein bottle"}  # where `grid` has another word than `space`


class Parsed(bytes):
    """A pattern as `pack_pattern` gives it. Only the library makes these, so no upload can pass for one."""


Source = bytes | engine.Pattern
"""A file, its Parsed form, or a pattern that a web process has found light enough to work on itself."""


def load(source: Source, all_states: bool = False) -> engine.Pattern:
    if isinstance(source, engine.Pattern):
        return source
    return unpack_pattern(source) if isinstance(source, Parsed) else engine.read_pattern(source, all_states=all_states)


def load_if_light(source: bytes, all_states: bool) -> engine.Pattern | None:
    """The pattern, if a web process may work on it: it is small, and its rule is no table that must be compiled."""
    pattern = read_if_light(source, all_states=all_states)
    return pattern if pattern and not pattern.rule.needs_compiling else None


def key_of(rule: engine.Rule) -> str:
    """What only equal rules share, short enough for an index: the spelling, or else @ and 32 hexadecimal digits."""
    key = rule.key
    return key if len(key) <= limits.MAX_RULE_KEY else f"@{hashlib.sha256(key.encode()).hexdigest()[:32]}"


def setup_of(rule: engine.Rule, grid: Space | None) -> dict[str, Any]:
    """What a browser needs, besides the cells, to run a pattern. This compiles a table."""
    space = grid or Space()
    table = base64.b64encode(rule.table).decode()
    return {"table": table, "definition": definition_on(rule, space), "space": space.as_json()}


def definitions(source: Source, progress: Progress) -> dict[str, Any]:
    """Those of the named rules. It has no use for a source."""
    return {"definitions": {str(rule): rule.definition() for rule in NAMED_RULES.values()}}


def description_of(pattern: engine.Pattern) -> str:
    return text.paragraphs("\n".join(pattern.comments))[: limits.MAX_DESCRIPTION].strip()


def clean_rle(pattern: engine.Pattern) -> str | None:
    """Only the header and the runs, and the place on a grid if there is one. None if that is too long."""
    if pattern.population > MAX_CELLS:
        return None
    # Where the background blinks, the same cells mean something else in an odd generation.
    blinks = pattern.rule.table[0] and not pattern.rule.table[-1] and not (pattern.grid and pattern.grid.extent)
    bare = replace(pattern, name="", author="", comments=(), generation=pattern.generation % 2 if blinks else 0)
    with suppress(PatternTooLarge):
        rle = engine.write_pattern(bare if pattern.grid else replace(bare, x=0, y=0))
        return rle if len(rle) <= MAX_BYTES else None
    return None


def grid_of(pattern: engine.Pattern) -> dict[str, Any] | None:
    if not (grid := pattern.grid):
        return None
    place = {"x": pattern.x - grid.box.x, "y": pattern.y - grid.box.y}
    return {
        "width": grid.width,
        "height": grid.height,
        "topology": GRID_TOPOLOGIES.get(grid.topology, grid.topology),
        **place,
    }


def describe(source: Source, progress: Progress = unwatched, all_states: bool = False) -> dict[str, Any]:
    """What the library needs to know of a file before it saves it, and its parsed form, to be kept beside it."""
    pattern = load(source, all_states).joined()
    if max(pattern.width, pattern.height, pattern.population) > limits.MAX_FIGURE:
        raise PatternTooLarge("The library holds patterns of up to 2^63 - 1 cells, and as many across.")
    return {
        "name": text.one_line(pattern.name)[: limits.MAX_NAME].strip(),
        "discoverer": text.one_line(pattern.author)[: limits.MAX_NAME].strip(),
        "description": description_of(pattern),
        "rule": str(pattern.rule),
        "rule_key": key_of(pattern.rule),
        "width": pattern.width,
        "height": pattern.height,
        "population": pattern.population,
        "grid": grid_of(pattern),
        "shape": fingerprint(pattern),
        "notices": list(pattern.notices),
        "setup": setup_of(pattern.rule, pattern.grid),  # which also refuses a table that is too large to compile
        "parsed": base64.b64encode(pack_pattern(pattern)).decode(),
    }


def evolve(source: Source, progress: Progress, generations: int, all_states: bool = False) -> dict[str, Any]:
    start = load(source, all_states)
    end = engine.evolve(start, generations, seconds=JOB_SECONDS, progress=progress)
    rle = clean_rle(end)
    return {
        "rle": rle,
        "x": end.x - start.x if end.population else 0,
        "y": end.y - start.y if end.population else 0,
        "width": end.width,
        "height": end.height,
        "population": end.population,
        "generation": end.generation,
        "rule": str(end.rule),
        **setup_of(end.rule, end.grid),
        "name": start.name,
        "grid": grid_of(end),
        "notices": [*start.notices, *([] if rle else ["The result has too many cells to be given as RLE."])],
    }


def identify(source: Source, progress: Progress, seconds: float = 5, all_states: bool = False) -> dict[str, Any]:
    pattern = load(source, all_states)
    identity = engine.identify(pattern, seconds=seconds, progress=progress)
    return {**asdict(identity), "rule": str(pattern.rule), "notices": list(pattern.notices)}


def early_shapes(pattern: engine.Pattern, identity: engine.Identity) -> list[str]:
    """Those of the first generations of a gun, a puffer or a methuselah of modest size."""
    count = EARLY_GENERATIONS
    if identity.kind in ("gun", "puffer") and identity.period and identity.period <= MOST_PHASES:
        count = max(count, identity.period)
    repeats = identity.kind in ("still life", "oscillator", "spaceship")
    is_brief = identity.generation is not None and identity.generation < METHUSELAH_GENERATIONS
    if repeats or is_brief or pattern.population > MOST_CELLS_IN_PHASE:
        return []
    shapes: list[str] = []
    with suppress(LifeError):
        plane = engine.InfinitePlane(pattern.rule)
        plane.paste(pattern)
        while len(shapes) <= count and 0 < plane.population <= 2 * MOST_CELLS_IN_PHASE:
            shapes.append(fingerprint(plane.extract()))
            plane.advance(1)
    return shapes


def study(source: Source, progress: Progress, seconds: float = 5) -> dict[str, Any]:
    """What the library keeps of an analysis."""
    pattern = load(source).joined()
    return analysis(pattern, progress, seconds) | parts_of(pattern)


def analysis(pattern: engine.Pattern, progress: Progress, seconds: float) -> dict[str, Any]:
    try:
        identity, mechanism, _ = examine(pattern, seconds, progress)
    except UnsupportedRule as error:
        return {"identity": asdict(engine.Identity(kind="undetermined", summary=error.detail)), "phases": []}
    phases = list(dict.fromkeys(filter(None, [*early_shapes(pattern, identity), mechanism()])))
    found: dict[str, Any] = {"identity": asdict(identity), "phases": phases}
    if isinstance(identity, GridIdentity):
        found["identity_on_grid"] = asdict(identity_on_grid(pattern, identity))
    return found


def recognise(source: Source, progress: Progress, seconds: float = 1, all_states: bool = False) -> dict[str, Any]:
    """The keys by which the library finds the same object, and whether more time might give more."""
    pattern = replace(load(source, all_states).joined(), grid=None)
    keys, is_hurried = {"shape": fingerprint(pattern), "fingerprint": "", "phases": []}, False
    with suppress(LifeError):
        found = analysis(pattern, progress, seconds)
        keys.update(fingerprint=found["identity"]["fingerprint"], phases=found["phases"])
        is_hurried = found["identity"]["summary"].startswith(("undetermined after", "linear growth"))
    return {"keys": keys, "is_hurried": is_hurried}


def forms(source: Source, progress: Progress, all_states: bool = False) -> bytes:
    """What a search for a part looks for: an array of engine.analysis.copies.FORM."""
    return forms_of(load(source, all_states)).tobytes()


def convert(source: Source, progress: Progress, format: str, name: str, discoverer: str, description: str) -> bytes:
    pattern = load(source)
    # A description may be the file's comments cut short; unless someone has changed it, give them whole.
    comments = pattern.comments if description == description_of(pattern) else tuple(description.splitlines())
    return engine.write_pattern(replace(pattern, name=name, author=discoverer, comments=comments), format).encode()


def known_behaviour(identity: dict[str, Any] | None) -> Behaviour | None:
    return Behaviour(*map(identity.get, Behaviour._fields)) if identity else None


def picture(
    source: Source, progress: Progress, identity: Any = None, all_states: bool = False, **options: Any
) -> bytes:
    return render(load(source, all_states), behaviour=known_behaviour(identity), progress=progress, **options)


def png(source: Source, progress: Progress, identity: Any = None, all_states: bool = False, **options: Any) -> bytes:
    """A saved pattern's thumbnail. It is framed as its GIF begins, so that one can replace the other."""
    pattern = load(source, all_states)
    behaviour = known_behaviour(identity) or behaviour_of(pattern)
    return render(pattern, behaviour=behaviour, **CARD | options)


def gif(source: Source, progress: Progress, **arguments: Any) -> bytes:
    return picture(source, progress, kind="gif", **CARD | arguments)


def setup(source: Source, progress: Progress, identity: Any = None) -> bytes:
    pattern = load(source)
    return json.dumps(setup_of(pattern.rule, pattern.grid)).encode()


def population(source: Source, progress: Progress, identity: Any = None) -> bytes:
    """The population at even steps over the interesting part of a pattern's life, or as far as time allows."""
    pattern = load(source)
    _, period, ending = known_behaviour(identity) or behaviour_of(pattern)
    span = max(20, (ending or 0) * 9 // 8, 4 * (period or 0)) if period or ending else GRAPH_POINTS
    step, counts = -(-span // GRAPH_POINTS), []
    with suppress(LifeError):
        for board in stages(pattern, span, step, seconds=GRAPH_SECONDS):
            counts.append(board.population)
    return json.dumps({"step": step, "populations": counts or [pattern.population]}).encode()


def series(source: Source, progress: Progress, generations: int, step: int, all_states: bool = False) -> dict[str, Any]:
    pattern = load(source, all_states)
    populations = engine.population_series(pattern, generations, step, seconds=JOB_SECONDS, progress=progress)
    return {"step": step, "populations": populations.tolist()}


def series_csv(source: Source, progress: Progress, generations: int, step: int, all_states: bool = False) -> bytes:
    pattern = load(source, all_states)
    return "".join(csv_lines(**series(pattern, progress, generations, step), start=pattern.generation)).encode()
