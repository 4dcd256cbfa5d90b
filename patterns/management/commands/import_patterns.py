from collections import Counter
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from django.contrib.auth import get_user_model
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from rich.console import Console
from rich.progress import track

from common import text
from patterns import limits
from patterns.importing import REFUSALS, Entry, entries_in, import_entry
from patterns.models import Visibility


class Command(BaseCommand):
    help = "Load a folder or zip of pattern files into the library. The server analyses and draws them while it runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, help="a folder, a zip or one file")
        parser.add_argument("--owner", metavar="USERNAME", help="by default they belong to nobody")
        parser.add_argument("--visibility", choices=Visibility.values, default=Visibility.PUBLIC)
        parser.add_argument("--tag", action="append", default=[], dest="tags", help="may be repeated")
        parser.add_argument("--states", choices=["all"], help="keep the marks of LifeHistory patterns")

    def handle(
        self, *args: Any, path: Path, owner: str | None, visibility: str, tags: list[str], states: str | None, **_: Any
    ) -> None:
        if not path.exists():
            raise CommandError(f"There is no folder or file {path}.")
        if not owner and visibility != Visibility.PUBLIC:
            raise CommandError(f"Nobody could find {visibility} patterns that have no --owner.")
        tags = list(dict.fromkeys(filter(None, map(text.tag, ",".join(tags).split(",")))))
        if len(tags) > limits.MAX_TAGS or any(len(tag) > limits.MAX_TAG for tag in tags):
            raise CommandError(f"A pattern may have {limits.MAX_TAGS} tags of {limits.MAX_TAG} characters.")
        call_command("migrate", verbosity=0)  # this may come before the first `serve`
        person = get_user_model().objects.named(owner) if owner else None
        if owner and not person:
            raise CommandError(f"There is no account named {owner}.")
        try:
            with entries_in(path) as entries:
                self.load(entries, owner=person, visibility=visibility, tags=tags, all_states=states == "all")
        except BadZipFile as error:
            raise CommandError(f"{path} is a damaged zip: {error}") from None

    def load(self, entries: list[Entry], **fields: Any) -> None:
        added: Counter[bool] = Counter()
        refusals, console = [], Console(stderr=True)
        tables = [entry for entry in entries if entry.is_table]
        files = [entry for entry in entries if not entry.is_table]
        for entry in track(files, "Importing", console=console, transient=True, disable=not console.is_terminal):
            try:
                added[import_entry(entry, tables, **fields)] += 1
            except REFUSALS as error:
                refusals.append(text.one_line(f"Refused {entry.path}: {error}"))
        summary = f"{added[True]:,} added, {added[False]:,} already here, {len(refusals):,} refused."
        self.stdout.write("\n".join([*refusals, summary]))
