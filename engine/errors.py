"""The only errors that bad input may raise."""

from typing import Any


class LifeError(ValueError):
    """A refusal: `code` is for programs, `detail` is a sentence for people, `line` and `column` count from 1.

    `facts` holds whatever else a program may act on, ready for JSON.
    """

    code = "invalid"

    def __init__(
        self, detail: str, *, code: str | None = None, line: int | None = None, column: int | None = None, **facts: Any
    ) -> None:
        super().__init__(detail)
        self.detail = detail
        self.code = code or self.code
        self.line = line
        self.column = column
        self._facts = facts

    @property
    def facts(self) -> dict[str, Any]:
        place = {} if self.line is None else {"line": self.line, "column": self.column or 1}
        return {**place, **self._facts}

    def __str__(self) -> str:
        if self.line is None:
            return self.detail
        return f"Line {self.line}, column {self.column or 1}: {self.detail}"


class UnreadablePattern(LifeError):
    code = "unreadable_pattern"


class UnsupportedRule(LifeError):
    code = "unsupported_rule"


class UnsupportedGrid(LifeError):
    code = "unsupported_grid"


class PatternTooLarge(LifeError):
    code = "pattern_too_large"


class OutOfMemory(LifeError):
    code = "out_of_memory"


class OutOfTime(LifeError):
    code = "out_of_time"


class DoesNotFit(LifeError):
    """Cells would fall off a finite board; `width` and `height` give the size of board that they need."""

    code = "does_not_fit"

    def __init__(self, detail: str, *, width: int = 0, height: int = 0) -> None:
        super().__init__(detail, width=width, height=height)
        self.width = width
        self.height = height


def quoted(text: str, limit: int = 40) -> str:
    """A piece of someone's input, short and printable enough for a one-line message."""
    return repr(text if len(text) <= limit else text[:limit] + "...")
