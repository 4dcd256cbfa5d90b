"""Catagolue's soups: 16 x 16 cells from the SHA-256 of a seed and a number, copied so that they have a symmetry."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.analysis.stepper import is_sparse
from engine.errors import LifeError, UnsupportedRule, quoted
from engine.pattern import Pattern
from engine.rule import LIFE, Rule
from engine.rule.two_state import TwoState

LONGEST_SEED = 100
SIDE = 32  # of the square that holds a soup of any symmetry; the hash's own cells are its lower right quarter

_HALF = SIDE // 2
_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"

# For each symmetry: how the hash is copied, and whether the copies share a column and a row with it.
_LAYOUTS = {
    "C1": ("C1", 0, 0),
    "C2_1": ("C2", 1, 1),
    "C2_2": ("C2", 0, 1),
    "C2_4": ("C2", 0, 0),
    "C4_1": ("C4", 1, 1),
    "C4_4": ("C4", 0, 0),
    "D2_+1": ("D2_+", 0, 1),
    "D2_+2": ("D2_+", 0, 0),
    "D2_x": ("D2_x", 0, 0),
    "D4_+1": ("D4_+", 1, 1),
    "D4_+2": ("D4_+", 0, 1),
    "D4_+4": ("D4_+", 0, 0),
    "D4_x1": ("D4_x", 1, 1),
    "D4_x4": ("D4_x", 0, 0),
    "D8_1": ("D8", 1, 1),
    "D8_4": ("D8", 0, 0),
}
SYMMETRIES = tuple(_LAYOUTS)

Squares = NDArray[np.uint8]


@dataclass(frozen=True)
class Soups:
    """The soups of one seed, numbered from 0."""

    rule: Rule
    symmetry: str
    seed: str

    @classmethod
    def parse(cls, rule: Rule | str = LIFE, symmetry: str = "C1", seed: str | None = None) -> "Soups":
        """Check what a person asked for. Without a seed, a new one is drawn."""
        seed = "k_" + "".join(secrets.choice(_LETTERS) for _ in range(12)) if seed is None else seed
        if len(seed) > LONGEST_SEED or not seed.isprintable():
            raise LifeError(f"A seed is one line of at most {LONGEST_SEED} characters, such as k_lifeserver.")
        return cls(_searchable(Rule.parse(rule)), _symmetry(symmetry), seed)

    def soup(self, number: int) -> Pattern:
        ys, xs = np.nonzero(self.squares([number])[0])
        name = f"Soup {number} of {self.seed} ({self.symmetry})"
        return Pattern.from_cells(np.column_stack((xs, ys)) - _HALF, self.rule, name=name)

    def squares(self, numbers: Iterable[int]) -> Squares:
        """The cells of each of those soups, as SIDE rows of SIDE."""
        digests = b"".join(hashlib.sha256(f"{self.seed}{number}".encode()).digest() for number in numbers)
        hashes = np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(-1, _HALF, _HALF)
        group, x, y = _LAYOUTS[self.symmetry]
        own, beside, opposite = _quarters(group, hashes)
        squares = np.zeros((len(hashes), SIDE, SIDE), dtype=np.uint8)
        left, top = slice(x, x + _HALF), slice(y, y + _HALF)
        squares[:, _HALF:, _HALF:] = own
        squares[:, top, _HALF:] |= beside[:, ::-1]
        squares[:, _HALF:, left] |= beside[:, :, ::-1] * (group != "D2_+")
        squares[:, top, left] |= opposite[:, ::-1, ::-1]
        return squares


def _quarters(group: str, hashes: Squares) -> tuple[Squares, Squares, Squares]:
    """The lower right quarter, and what is mirrored into the quarters beside it and into the one opposite."""
    nothing, own, beside = np.zeros_like(hashes), hashes, hashes.swapaxes(1, 2)
    if group in ("D2_x", "D4_x", "D8"):  # each half of the hash is mirrored in the diagonal
        is_upper = ~np.tri(_HALF, k=-1, dtype=np.bool_)
        own, beside = np.where(is_upper, hashes, beside), np.where(is_upper, beside, hashes)
    return {
        "C1": (own, nothing, nothing),
        "C2": (own, nothing, own),
        "C4": (own, beside, own),
        "D2_+": (own, own, nothing),
        "D2_x": (own, nothing, nothing),
        "D4_+": (own, own, own),
        "D4_x": (own, beside, own),
        "D8": (own, own, own),
    }[group]


def _searchable(rule: Rule) -> Rule:
    if is_sparse(rule):
        return rule
    if rule.states > 2:
        why = f"has {rule.states} states"
    elif not isinstance(rule, TwoState):
        why = "is of another family"
    elif not rule.is_isotropic:
        why = "acts differently on a pattern that is turned or mirrored on the square grid"
    else:
        why = "makes empty space flash, since it has B0 without S8"
    raise UnsupportedRule(
        f"The rule {quoted(str(rule), 100)} {why}, so its soups cannot be searched. "
        "A search takes Life-like and isotropic rules of two states, such as B3/S23, HighLife or B2-a/S12."
    )


def _symmetry(text: str) -> str:
    spelling = text.strip().lower()
    if found := [name for name in SYMMETRIES if name.lower() == spelling]:
        return found[0]
    variants = [name for name in SYMMETRIES if spelling and name.lower().startswith(spelling)]
    raise LifeError(f"{quoted(text)} is not a symmetry. Choose one of {', '.join(variants or SYMMETRIES)}.")
