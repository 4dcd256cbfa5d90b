"""People's text, made fit to store and to search."""

import re
import unicodedata

# Control characters but the line feed, lone surrogates, and the marks that turn the direction of following text.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_ACCENTS = re.compile("[\u0300-\u036f]")
MAX_WORD = 40


def paragraphs(text: str) -> str:
    return _UNPRINTABLE.sub(" ", "\n".join(text.splitlines())).strip()


def one_line(text: str) -> str:
    return " ".join(paragraphs(text).split())


def tag(text: str) -> str:
    return one_line(text).lower().lstrip("# ")


def words(text: str) -> list[str]:
    """The distinct words, without case or accents."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return list(dict.fromkeys(word[:MAX_WORD] for word in re.findall(r"[^\W_]+", plain)))
