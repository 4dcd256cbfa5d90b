import json
import time
from argparse import ArgumentTypeError
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from typing import Any

import psutil
from django.core.management import CommandError, CommandParser

from engine import LifeError, write_pattern
from engine.analysis.names import counted
from engine.soups import SYMMETRIES, Census, Soups, is_explosive, is_full, merge, search
from engine.soups.census import TRIAL
from engine.soups.parallel import Pool
from lifeserver.management.pattern_command import StandaloneCommand, progress_bar, whole_number

MOST_SOUPS = 10**12
MOST_PROCESSES = 256

_UNDETERMINED_SHOWN = 20


class Command(StandaloneCommand):
    help = "Run random soups until they settle, and count the objects that they leave."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--rule", default="B3/S23", help="Life-like or isotropic, such as HighLife or B2-a/S12 (default: B3/S23)")
        add("--soups", type=_within(1, MOST_SOUPS), default=10_000, metavar="N", help="how many (default: 10,000)")
        add("--seed", help="the same seed gives the same soups, here and in apgsearch (default: a new one)")
        add("--symmetry", default="C1", help=f"one of {', '.join(SYMMETRIES)} (default: C1)")
        add("--processes", type=_within(1, MOST_PROCESSES), metavar="P", help="(default: one for each core)")
        add("--keep-going", action="store_true", help=f"search an explosive rule beyond its first {TRIAL} soups")
        add("--json", action="store_true", help="print the census as JSON")
        add("--show", type=_within(0, MOST_SOUPS), metavar="N", help="print soup number N as RLE, and do not search")

    def handle(self, *args: Any, rule: str, symmetry: str, seed: str | None, show: int | None, **options: Any) -> None:
        try:
            soups = Soups.parse(rule, symmetry, seed)
        except LifeError as error:
            raise CommandError(str(error)) from error
        if show is None:
            self._search(soups, options["soups"], options["processes"] or _cores(), options)
        elif seed is None:
            raise CommandError("--show needs the --seed of the search that the soup came from.")
        else:
            self.stdout.write(write_pattern(soups.soup(show)))

    def _search(self, soups: Soups, count: int, processes: int, options: dict[str, Any]) -> None:
        with progress_bar("Compiling, which only the first search has to"):
            search(soups, range(0))
        census, failure = merge(), None
        with Pool(soups, processes) as pool, progress_bar("Searching") as progress:
            start = time.perf_counter()
            try:
                for census in pool.censuses(count):
                    progress(census["soups"] / count)
                    if note := census["soups"] < count and _why_stop(census, keep_going=options["keep_going"]):
                        self.stderr.write(note, style_func=str)
                        break
            except BrokenExecutor:
                failure = CommandError("A process of the search was killed. The census is of the soups before that.")
            except KeyboardInterrupt:
                failure = CommandError("Stopped.", returncode=130)
            seconds = time.perf_counter() - start
        self.stdout.write((_as_json if options["json"] else _report)(soups, census, seconds))
        if failure:
            raise failure


def _why_stop(census: Census, *, keep_going: bool) -> str | None:
    if census["soups"] == TRIAL and is_explosive(census) and not keep_going:
        return f"The rule is explosive, so the search stopped after {TRIAL} soups. --keep-going searches on."
    if is_full(census):
        return "The search stopped, since its census has no room for more. Go on with another seed."
    return None


def _as_json(soups: Soups, census: Census, seconds: float) -> str:
    asked = {"rule": str(soups.rule), "symmetry": soups.symmetry, "seed": soups.seed}
    return json.dumps({**asked, "seconds": seconds, "explosive": is_explosive(census), **census})


def _report(soups: Soups, census: Census, seconds: float) -> str:
    lines = [
        f"{soups.rule}, {soups.symmetry}, seed {soups.seed}: {counted(census['soups'], 'soup')} in {seconds:.2f} s, "
        f"{census['soups'] / seconds:,.0f} a second"
    ]
    if finds := census["census"]:
        width = max(len(find["name"]) for find in finds)
        lines += ["", f"{'count':>13}  {'first soup':>10}  {'object':{width}}  apgcode"]
        lines += [f"{f['count']:13,}  {f['samples'][0]:10}  {f['name']:{width}}  {f['apgcode']}" for f in finds]
    if census["longest"]:
        lines += ["", "Longest-lived:", f"{'generations':>13}  {'soup':>10}"]
        lines += [f"{each['generations']:13,}  {each['soup']:10}" for each in census["longest"]]
    if undetermined := census["undetermined"]:
        more = ", and more that --json lists" * (len(undetermined) > _UNDETERMINED_SHOWN)
        listed = ", ".join(map(str, undetermined[:_UNDETERMINED_SHOWN]))
        lines += ["", f"{counted(len(undetermined), 'soup')} did not settle: {listed}{more}."]
    if is_explosive(census):
        lines.append("The rule is explosive.")
    return "\n".join(lines)


def _cores() -> int:
    """Those that this process may use, where the system says."""
    with suppress(AttributeError):
        return len(psutil.Process().cpu_affinity() or [0])
    return psutil.cpu_count() or 1


def _within(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= (value := whole_number(text)) <= most:
            raise ArgumentTypeError(f"{text!r} is not from {least} to {most:,}")
        return value

    return number
