"""What a caller asks of the readers."""

import math
from pathlib import Path
from typing import NamedTuple

from engine.errors import PatternTooLarge
from engine.formats.rule_files import RuleFile
from engine.limits import MAX_BYTES
from engine.rule import Rule


class Options(NamedTuple):
    max_bytes: int = MAX_BYTES  # of the file, and again after gunzip
    max_cells: float = math.inf
    all_states: bool = False  # whether LifeHistory keeps its marks
    rules: Path | None = None  # a folder of .rule files
    table: RuleFile | None = None  # that came with the pattern
    board_rule: Rule | None = None  # for a file that names no rule, or names this one
    is_placed: bool = True  # whether a position that the file gives, such as Pos=, is heeded

    def check_population(self, population: int) -> None:
        if population > self.max_cells:
            raise PatternTooLarge(f"This pattern has more than {self.max_cells:,} live cells.")
