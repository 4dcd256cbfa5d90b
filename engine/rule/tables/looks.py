"""The @NAMES and @COLORS of a .rule file. As in Golly, a line that makes no sense there is passed over."""

import re
from collections.abc import Sequence

from engine.rule.colours import Colour, gradient, spectrum
from engine.rule.tables.sections import Line

_LONGEST_NAME = 60
_GOLLYS_GROUND = "#303030"  # for which a file's colours were chosen, unless it gives another


def state_names(lines: Sequence[Line], states: int) -> list[str]:
    names = ["Empty", *(f"State {state}" for state in range(1, states))]
    for line in lines:
        match = re.match(r"([0-9]{1,3})\s+(.+)", line.text)
        if match and int(match[1]) < states:
            words = " ".join(match[2][: 4 * _LONGEST_NAME].split())
            names[int(match[1])] = "".join(filter(str.isprintable, words))[:_LONGEST_NAME] or names[int(match[1])]
    return names


def state_colours(lines: Sequence[Line], states: int) -> list[Colour]:
    given: dict[int, Colour] = {}
    ends = None
    for line in lines:
        match = re.match(r"[0-9]{1,9}(?:[\s,]+[0-9]{1,9}){3,5}", line.text)
        numbers = [int(number) for number in re.findall("[0-9]+", match[0] if match else "")]
        if len(numbers) == 6:
            ends, given = [min(number, 255) for number in numbers], {0: given[0]} if 0 in given else {}
        elif numbers and numbers[0] < states:
            given[numbers[0]] = "#" + bytes(min(number, 255) for number in numbers[1:4]).hex()
    if not given and not ends:
        return [None, *(spectrum(states - 1) if states > 2 else [None])]
    usual = [_GOLLYS_GROUND, *(gradient(ends[:3], ends[3:], states - 1) if ends else spectrum(states - 1))]
    return [given.get(state, colour) for state, colour in enumerate(usual)]
