"""What a file says beside its cells, gathered line by line, in the same way for every format."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from engine.bodies import Body, CellList
from engine.errors import LifeError, PatternTooLarge, UnsupportedRule, quoted
from engine.formats.options import Options
from engine.formats.rule_files import rule_named
from engine.formats.source import BLANK, error_at, place
from engine.geometry import Box, Cells
from engine.limits import MAX_COMMENT_LINES
from engine.pattern import Pattern
from engine.rule import LIFE, Rule
from engine.space import Space

INTEGER = r"[+-]?[0-9]{1,4000}+(?![0-9])"  # Python converts no more than 4,300 digits
PAIR = re.compile(rf"{BLANK}*+({INTEGER})(?>{BLANK}|,)++({INTEGER}){BLANK}*+")
LONGEST_LINE = 19_999  # bytes; Golly takes the rest of a longer one for a new line
OWN_FIELDS = "Lifeserver"  # begins the comment that holds what a format has no field for

_HISTORY_STATES = 6  # LifeHistory has one more, which changes how its neighbours run
_FIELD = re.compile(rf"\b(Pos|Gen|Rule){BLANK}*+={BLANK}*+((?>,{BLANK}*+|\S)*+)")
_LABEL = re.compile(rf"(Name|Author):(.*)|{OWN_FIELDS} ((?:Pos|Gen|Rule)=.*)")
_MENTIONED_RULE = re.compile(r"\b[Bb][0-8][0-8a-z-]{0,80}/[Ss][0-8a-z-]{0,80}")


@dataclass
class Metadata:
    """Positions given to its methods are in `text`, so that errors can point there."""

    text: str
    options: Options
    name: str = ""
    author: str = ""
    comments: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    aside: str = ""  # text around the cells that was skipped
    origin: tuple[int, int] | None = None  # where the file's own 0,0 lies
    generation: int = 0
    rule: Rule | None = None
    grid: Space | None = None
    is_history: bool = False  # whether it is LifeHistory that is being read as Life

    def __post_init__(self) -> None:
        self.rule = self.options.board_rule

    @property
    def states(self) -> int:
        """How many states the file may use."""
        return _HISTORY_STATES if self.is_history else (self.rule or LIFE).states

    def comment_lines(self, marks: str, end: int | None = None) -> Iterator[tuple[int, str]]:
        """The position and the rest of each line that starts with one of the marks."""
        lines = re.compile(rf"^{BLANK}*+[{marks}](.*)", re.MULTILINE)
        last_line_end = self.text.find("\n", max(self.text.rfind(mark, 0, end) for mark in marks) + 1, end)
        end = last_line_end if last_line_end >= 0 else len(self.text) if end is None else end
        for count, line in enumerate(lines.finditer(self.text, 0, end)):
            if count == MAX_COMMENT_LINES:
                raise PatternTooLarge(f"This file has more than {MAX_COMMENT_LINES:,} lines of comments.")
            yield line.start(1), line[1].rstrip()

    def add_comment(self, comment: str) -> None:
        self.comments.append(_printable(comment.removeprefix(" ").removeprefix("\u00a0")))

    def add_credit(self, label: str, value: str) -> None:
        """Take the first name and the first author; later ones are kept as comments."""
        if label == "Name" and not self.name:
            self.name = _printable(value.strip())
        elif label == "Author" and not self.author:
            self.author = _printable(value.strip())
        else:
            self.add_comment(value)

    def add_description(self, line: str, position: int) -> None:
        """Take a comment of a format in which comments such as `Name: Glider` stand in for fields."""
        label = _LABEL.fullmatch(line)
        if not label:
            self.add_comment(line)
        elif label[1]:
            self.add_credit(label[1], label[2])
        else:
            self.add_fields(label[3], position)

    def add_fields(self, line: str, position: int) -> None:
        """Take `Pos=x,y Gen=n Rule=r`, or any part of it."""
        for key, value in _FIELD.findall(line):
            if key == "Rule":
                self.set_rule(value, position)
            elif key == "Pos" and (pair := PAIR.fullmatch(value)):
                self.origin = int(pair[1]), int(pair[2])
            elif key == "Gen" and re.fullmatch(INTEGER, digits := value.replace(",", "")):
                self.generation = int(digits)
            else:
                raise error_at(self.text, position, f"{key} cannot be read. Write it as in Pos=-3,5 Gen=100.")

    def set_rule(self, written: str, position: int) -> None:
        """Take a rule as files write it: it may be LifeHistory, and may have a grid after a colon."""
        name, _, suffix = (part.strip() for part in written.partition(":"))
        self.is_history = name.lower() == "lifehistory" and not self.options.all_states
        with self._errors_at(position):
            if self.is_history or not name:
                self.rule = LIFE
            elif (table := self.options.table) and table.is_named(name):
                self.rule = table.rule()
            elif (board_rule := self.options.board_rule) and name == str(board_rule):
                self.rule = board_rule
            else:
                self.rule = rule_named(name, self.options.rules)
        self.set_grid(suffix, position)

    def set_grid(self, suffix: str, position: int) -> None:
        with self._errors_at(position):
            self.grid = grid if suffix and (grid := Space.parse(suffix)).has_edges else None

    @contextmanager
    def _errors_at(self, position: int) -> Iterator[None]:
        try:
            yield
        except LifeError as error:
            if error.line is None:
                error.line, error.column = place(self.text, position)
            raise

    def lacks_state(self, state: int, position: int) -> LifeError:
        """The error for a cell in a state that the file may not use."""
        if self.is_history and state == _HISTORY_STATES:
            line, column = place(self.text, position)
            detail = (
                "This LifeHistory file has cells in state 6, which kill their neighbours, so it would not run as Life. "
                "Ask for all its states (states=all)."
            )
            return UnsupportedRule(detail, line=line, column=column)
        rule = "LifeHistory" if self.is_history else self.rule or LIFE
        return error_at(self.text, position, f"The rule {rule} has no state {state}. Is the file's rule right?")

    def pattern(self, cells: Cells) -> Pattern:
        """The pattern of these cells, which are measured from the file's own 0,0."""
        return self.placed(CellList(cells), Box.around(cells))

    def placed(self, body: Body, box: Box) -> Pattern:
        """The pattern of a body that lies in that box, which is measured from the file's own 0,0."""
        x, y = self.origin if self.origin and self.options.is_placed else (0, 0)
        return Pattern(
            body,
            rule=self.rule or LIFE,
            x=x + box.x,
            y=y + box.y,
            generation=self.generation,
            name=self.name,
            author=self.author,
            comments=tuple(self.comments),
            grid=self.grid,
            notices=(*self.notices, *self._notices_about_the_rule()),
        )

    def _notices_about_the_rule(self) -> list[str]:
        if self.is_history:
            return ["This is a LifeHistory file: its live cells were kept and its marks were dropped."]
        if (table := self.options.table) and not table.is_named(str(self.rule)):
            return [f"The table {quoted(table.name)} was not used, since the pattern's rule is {self.rule or LIFE}."]
        if self.rule is None and (mention := _MENTIONED_RULE.search("\n".join([*self.comments, self.aside]))):
            with suppress(LifeError):
                if (mentioned := Rule.parse(mention[0])) != LIFE:
                    return [f"A comment mentions {mentioned}, but the file sets no rule, so it was read as {LIFE}."]
        return []


def _printable(text: str) -> str:
    """Without what a terminal would obey or a database refuse: control characters and halves of surrogate pairs."""
    return re.sub("[\0-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)


def rule_field(pattern: Pattern) -> str:
    return f"{pattern.rule}{pattern.grid or ''}"


def place_fields(pattern: Pattern, *, with_position: bool = True) -> list[str]:
    """`Pos=x,y` and `Gen=n`, each unless a reader would assume it."""
    is_placed = with_position and (pattern.x or pattern.y or pattern.grid)
    return [f"Pos={pattern.x},{pattern.y}"] * bool(is_placed) + [f"Gen={pattern.generation}"] * bool(pattern.generation)


def description_lines(
    pattern: Pattern, *, name: str, author: str, comment: str, longest: int = LONGEST_LINE
) -> list[str]:
    """The name, author and comments, each line behind its mark, so that no text can pass for cells.

    A line of more than `longest` bytes goes on as comments.
    """
    credits = [(name, pattern.name), (author, pattern.author)]
    lines = [f"{mark} {' '.join(value.splitlines())}" for mark, value in credits if value]
    lines += [f"{comment} {line}" for text in pattern.comments for line in text.splitlines() or [""]]
    return [piece for line in lines for piece in _wrapped(_printable(line).rstrip(), f"{comment} ", longest)]


def _wrapped(line: str, mark: str, longest: int) -> list[str]:
    if len(line.encode()) <= longest:
        return [line]
    width = (longest - len(mark)) // 4  # a character takes up to four bytes
    return [mark * bool(start) + line[start : start + width] for start in range(0, len(line), width)]
