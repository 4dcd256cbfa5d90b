from typing import Any

from django.core.management import CommandParser

from engine import Pattern, evolve, write_pattern
from engine.formats import FORMATS
from lifeserver.management.pattern_command import PatternCommand, progress_bar, whole_number


class Command(PatternCommand):
    help = "Run a pattern and print the result. It runs on the infinite plane unless its file names a grid."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--generations", type=whole_number, default=0, metavar="N", help="such as 1000 or 2^20; 0 only converts"
        )
        parser.add_argument("--format", choices=list(FORMATS), default="rle", help="of the result (default: rle)")

    def answer(self, pattern: Pattern, **options: Any) -> str:
        with progress_bar("Evolving") as progress:
            return write_pattern(evolve(pattern, options["generations"], progress=progress), options["format"])
