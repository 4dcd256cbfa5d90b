from typing import Any

from django.core.management import CommandParser

from engine import Pattern
from engine.evolution import stages
from engine.population import csv_lines
from lifeserver.management.pattern_command import PatternCommand, progress_bar, whole_number


class Command(PatternCommand):
    help = "Run a pattern and print its population as CSV. It runs on the infinite plane unless its file names a grid."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--generations", type=whole_number, required=True, metavar="N", help="such as 1000 or 2^20")
        parser.add_argument("--step", type=whole_number, default=1, metavar="S", help="between two rows (default: 1)")

    def answer(self, pattern: Pattern, **options: Any) -> str:
        # Rows are written as they come, so a series of any length needs no memory, and a stopped run keeps its rows.
        with progress_bar("Counting", is_shown=not self.stdout.isatty()) as progress:
            boards = stages(pattern, options["generations"], options["step"], progress=progress)
            for line in csv_lines((board.population for board in boards), options["step"], pattern.generation):
                self.stdout.write(line)
        return ""
