"""What the commands that need only the engine have in common."""

import os
import re
import sys
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from rich.console import Console
from rich.progress import Progress

from engine import LifeError, Pattern, read_pattern
from engine.limits import MAX_BYTES


class StandaloneCommand(BaseCommand):
    """It needs no settings and no database."""

    requires_system_checks = ()
    suppressed_base_arguments = {
        *("--force-color", "--no-color", "--pythonpath", "--settings", "--traceback", "--verbosity", "--version")
    }


class PatternCommand(StandaloneCommand):
    """Reads FILE, and prints what `answer` makes of it."""

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="a pattern in any format; - for standard input")
        parser.add_argument("--states", choices=["all"], help="keep LifeHistory's marks, rather than read it as Life")
        parser.add_argument("--rules", type=folder, metavar="DIR", help="a folder of .rule files to look tables up in")

    def answer(self, pattern: Pattern, **options: Any) -> str:
        raise NotImplementedError

    def handle(self, *args: Any, file: str, states: str | None, rules: Path | None, **options: Any) -> str:
        name = "standard input" if file == "-" else file
        try:
            with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as stream:
                pattern = read_pattern(stream.read(MAX_BYTES + 1), all_states=states == "all", rules=rules)
            for notice in pattern.notices:
                self.stderr.write(f"Note: {notice}", style_func=str)
            return self.answer(pattern, **options)
        except BrokenPipeError:  # a reader such as `head` has had enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush would complain
            return ""
        except OSError as error:
            raise CommandError(f"{name}: {error.strerror}.") from error
        except LifeError as error:
            hint = " Name its folder with --rules." if "missing_rule" in error.facts and not rules else ""
            raise CommandError(f"{name}: {error}{hint}") from error
        except KeyboardInterrupt:
            raise CommandError("Stopped.", returncode=130) from None


@contextmanager
def progress_bar(description: str, *, is_shown: bool = True) -> Iterator[Callable[[float], None]]:
    """A function that takes the share done. The bar shows only on a terminal, and leaves no trace."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not (is_shown and console.is_terminal)) as progress:
        task = progress.add_task(description, total=1)
        yield lambda share: progress.update(task, completed=share)


def folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise ArgumentTypeError(f"{text!r} is not a folder")
    return Path(text)


def whole_number(text: str) -> int:
    """An argument such as 1000, 1,000 or 2^20."""
    power = re.fullmatch(r"(\d{1,300}$|\d{1,3})(?:\^(\d{1,3}))?", text.replace(",", ""))
    if not power:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 0 up, such as 1000 or 2^20")
    return int(int(power[1]) ** int(power[2] or 1))
