import json
from dataclasses import asdict
from typing import Any

from django.core.management import CommandParser

from engine import Identity, Pattern, identify
from engine.analysis.identity import GridIdentity
from lifeserver.management.pattern_command import PatternCommand, progress_bar

_FIELDS = (
    *("kind", "variety", "growth", "period", "stream_period", "final_period", "dx", "dy", "speed", "apgcode"),
    *("heat", "volatility", "rotor", "stator", "generation", "population", "fingerprint"),
)


class Command(PatternCommand):
    help = "Say what a pattern is: a still life, an oscillator, a spaceship, a gun, or what it settles into."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--seconds", type=float, default=30, help="give up after this long (default: 30)")
        parser.add_argument("--json", action="store_true", help="print the answer as JSON")

    def answer(self, pattern: Pattern, **options: Any) -> str:
        with progress_bar("Identifying") as progress:
            identity = identify(pattern, seconds=options["seconds"], progress=progress)
        return json.dumps(asdict(identity), indent=2) if options["json"] else _report(identity)


def _report(identity: Identity) -> str:
    fields = {name: getattr(identity, name) for name in _FIELDS if identity.speed or name not in ("dx", "dy")}
    lines = [identity.summary, *(f"  {name + ':':<12} {value}" for name, value in fields.items() if value is not None)]
    if isinstance(identity, GridIdentity):
        cycle = (found := identity.on_grid) and f"period {found['period']} from generation {found['generation']}"
        lines.append(f"  on its grid: {cycle or 'nothing came back in the time'}")
    for heading, entries in {"census": identity.census, "output in each period": identity.output}.items():
        if entries:
            lines.append(f"  {heading}:")
            lines += [f"  {entry['count']:>7}  {entry['name']}  {entry['apgcode'] or ''}" for entry in entries]
    return "\n".join(lines)
