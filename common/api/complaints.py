"""A serializer's or a form's errors as sentences that a page can show as they are."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS
from rest_framework.settings import api_settings

from common.sentences import reworded

EACH = "Each of"
# The stock messages of Django and DRF are written to stand under a field's label. Here the field is the subject.
PREDICATES = {
    r"This field may not be (?:blank|null)\.": "cannot be empty.",
    r"This field is required\.": "must be given.",
    r"Ensure this field has no more than (\d+) characters\.": r"may have up to \1 characters.",
    r"Ensure this field has no more than (\d+) elements\.": r"may be up to \1 in number.",
    r"Ensure this value is less than or equal to (\S+)": r"must be at most \1",
    r"Ensure this value is greater than or equal to (\S+)": r"must be at least \1",
    r"A valid integer is required\.|Enter a whole number\.": "must be a whole number.",
    r"A valid number is required\.": "must be a number.",
    r"Must be a valid boolean\.": "must be true or false.",
    r"Not a valid string\.": "must be text.",
    r"Invalid data\. Expected a dictionary, but got \w+\.": "must be an object.",
    r"Expected a list of items but got type \"\w+\"\.": "must be a list.",
    r"(\".*\") is not a valid choice\.": r"cannot be \1.",
    r"Select a valid choice\. (.*) is not one of the available choices\.": r'cannot be "\1".',
}


def complaints(detail: Any, *, is_query: bool = False, subject: str = "") -> Iterator[str]:
    """A query's parameters are for programmers, so they are named bare."""
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from complaints(inner, is_query=is_query, subject=_subject(name, subject, is_query))
    elif isinstance(detail, list):
        for inner in detail:
            yield from complaints(inner, is_query=is_query, subject=subject)
    else:
        yield f"{subject} {_predicate(str(detail))}" if subject else str(detail)


def _subject(name: str | int, whole: str, is_query: bool) -> str:
    if name in (api_settings.NON_FIELD_ERRORS_KEY, NON_FIELD_ERRORS):
        return whole
    if isinstance(name, int):
        return f"{EACH} {whole[:1].lower()}{whole[1:]}"
    if whole.startswith(EACH):
        return f"The {name} of {whole.lower()}"
    return f"{whole}.{name}" if whole else name if is_query else f"The {name}"


def _predicate(message: str) -> str:
    return reworded(message, PREDICATES) or f"cannot be used. {message}"
