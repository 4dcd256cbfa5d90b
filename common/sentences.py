"""A library's stock complaints as sentences about the field, and those of msgspec in particular."""

import re

KINDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
}
PREDICATES = {
    r"Expected `(?:int|float)` >= (\S+?)(?:\.0)?": r"must be at least \1",
    r"Expected `(?:int|float)` <= (\S+?)(?:\.0)?": r"must be at most \1",
    r"Expected `str` of length <= (\d+)": r"may have up to \1 characters",
    r"Expected `array` of length <= (\d+)": r"may have up to \1 items",
    r"Expected `array` of length (\d+)(?:, got \d+)?": r"must have \1 items",
    r"Expected `(?:str|array)` of length >= 1": "cannot be empty",
    r"Invalid (?:enum )?value (.*)": r"cannot be \1",
    r"Object missing required field (.*)": r"needs the field \1",
    r"Object contains unknown field (.*)": r"has no field \1",
}


def sentence_for(error: Exception, whole: str) -> str:
    """`whole` is the subject where no field is at fault, such as "The message"."""
    fault, _, field = str(error).partition(" - at `$.")
    subject = f"`{field}" if field else whole
    if expected := re.fullmatch(r"Expected `([\w |]+)`, got `\w+`", fault):
        return f"{subject} must be {' or '.join(KINDS.get(kind, kind) for kind in expected[1].split(' | '))}."
    predicate = reworded(fault, PREDICATES)
    return f"{subject} {predicate}." if predicate else f"{error}."


def reworded(message: str, wordings: dict[str, str]) -> str | None:
    """By the first regular expression that matches the whole of it. A wording may use that expression's groups."""
    for stock, wording in wordings.items():
        if match := re.fullmatch(stock, message, re.DOTALL):
            return match.expand(wording)
    return None
