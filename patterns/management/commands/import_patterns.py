import time
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from django.contrib.auth import get_user_model
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from rich.console import Console
from rich.progress import Progress, track

from common import text
from engine.analysis.names import counted
from patterns import limits
from patterns.importing.entries import REFUSALS, Entry, entries_in
from patterns.importing.exports import Step, exports_among, import_stray, refuse
from patterns.importing.files import Choices, is_table
from patterns.models import SavedPattern
from patterns.sharing import Visibility

LOOK_SECONDS = 1
REPORT_SECONDS = 10  # where there is no terminal to draw a bar on


class Command(BaseCommand):
    help = (
        "Load a folder or zip of pattern files, or an account's export, into the library. "
        "The server analyses and draws them while it runs."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, help="a folder, a zip or one file")
        parser.add_argument("--owner", metavar="USERNAME", help="by default they belong to nobody")
        parser.add_argument("--visibility", choices=Visibility.values, help="by default public, or as an export says")
        parser.add_argument("--tag", action="append", default=[], dest="tags", help="may be repeated")
        parser.add_argument("--states", choices=["all"], help="keep the marks of LifeHistory patterns")
        parser.add_argument("--wait", action="store_true", help="follow the server's analysis until it is done")

    def handle(
        self, *args: Any, path: Path, owner: str | None, visibility: str | None, tags: list[str], **options: Any
    ) -> None:
        if not path.exists():
            raise CommandError(f"There is no folder or file {path}.")
        if not owner and visibility not in (None, Visibility.PUBLIC):
            raise CommandError(f"Nobody could find {visibility} patterns that have no --owner.")
        tags = list(dict.fromkeys(filter(None, map(text.tag, ",".join(tags).split(",")))))
        if len(tags) > limits.MAX_TAGS or any(len(tag) > limits.MAX_TAG for tag in tags):
            raise CommandError(f"A pattern may have {limits.MAX_TAGS} tags of {limits.MAX_TAG} characters.")
        call_command("migrate", verbosity=0)  # this may come before the first `serve`
        person = get_user_model().objects.named(owner) if owner else None
        if owner and not person:
            raise CommandError(f"There is no account named {owner}.")
        self.console = Console(file=self.stderr._out, soft_wrap=True, markup=False, highlight=False)
        try:
            with entries_in(path) as entries:
                ids = self.load(self.plan(entries, Choices(person, visibility, tags, options["states"] == "all")))
        except BadZipFile as error:
            raise CommandError(f"{path} is a damaged zip: {error}") from None
        if ids:
            (self.follow if options["wait"] else self.report)(ids)

    def plan(self, entries: list[Entry], choices: Choices) -> list[Step]:
        """An export that cannot be read stops the import before it has begun."""
        steps, taken = list[Step](), set[Entry]()
        for export in exports_among(entries, choices):
            try:
                steps += export.steps()
            except REFUSALS as error:
                if export.files:
                    raise CommandError(text.one_line(f"Nothing was imported. {export.index.path}: {error}")) from None
                steps.append((str(export.index.path), partial(refuse, str(error))))
            taken |= {export.index, *export.files}
        tables = [entry for entry in entries if is_table(entry)]
        files = [entry for entry in entries if not is_table(entry) and entry not in taken]
        return steps + [(str(entry.path), partial(import_stray, entry, tables, choices)) for entry in files]

    def load(self, steps: list[Step]) -> set[int]:
        """Return the ids of the patterns, new or not."""
        patterns, collections, refusals, ids = Counter[bool](), Counter[bool](), list[str](), set[int]()
        shown = track(steps, "Importing", console=self.console, transient=True, disable=not self.console.is_terminal)
        for name, step in shown:
            try:
                loaded, is_new = step()
            except REFUSALS as error:
                refusals.append(text.one_line(f"Refused {name}: {error}"))
                continue
            if isinstance(loaded, SavedPattern):
                patterns[is_new] += 1
                ids.add(loaded.pk)
            else:
                collections[is_new] += 1
        for refusal in refusals:
            self.stdout.write(refusal)
        if collections:
            self.stdout.write(f"{counted(collections[True], 'collection')} added, {collections[False]:,} already here.")
        self.stdout.write(f"{patterns[True]:,} added, {patterns[False]:,} already here, {len(refusals):,} refused.")
        return ids

    def report(self, ids: set[int]) -> None:
        done = analysed(ids)
        advice = " A running server does the rest; --wait follows it." if done < len(ids) else ""
        if hurried := len(ids.intersection(ids_of(is_outdated=True))):
            advice += f" The server will take a longer look at the {hurried:,} that are undetermined so far."
        self.console.print(f"{done:,} of {len(ids):,} analysed.{advice}")

    def follow(self, ids: set[int]) -> None:
        self.console.print("Waiting for the server to analyse them. It goes on if you leave with Ctrl+C.")
        reported = time.monotonic()
        with Progress(console=self.console, transient=True, disable=not self.console.is_terminal) as bar:
            task = bar.add_task("Analysing", total=len(ids))
            while (done := analysed(ids)) < len(ids):
                bar.update(task, completed=done, description=f"{done:,} of {len(ids):,} analysed")
                if bar.disable and time.monotonic() - reported > REPORT_SECONDS:
                    reported = time.monotonic()
                    self.console.print(f"{done:,} of {len(ids):,} analysed.")
                time.sleep(LOOK_SECONDS)
        self.report(ids)


def analysed(ids: set[int]) -> int:
    return len(ids.difference(ids_of(kind="")))


def ids_of(**fields: Any) -> list[int]:
    return list(SavedPattern.objects.filter(**fields).values_list("pk", flat=True))
