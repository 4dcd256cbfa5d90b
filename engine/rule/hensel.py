"""Hensel notation: a letter for each way, up to symmetry, in which live neighbours can lie around a cell."""

# The bits of a neighbourhood, clockwise around the centre.
RING = {"N": 128, "NE": 64, "E": 8, "SE": 1, "S": 2, "SW": 4, "W": 32, "NW": 256}
CENTRE = 16
ALL_NEIGHBOURS = sum(RING.values())

# One example of each arrangement. Those of five to eight neighbours are the complements of those of three to none.
_EXAMPLES = {
    0: {"": ""},
    1: {"c": "NE", "e": "N"},
    2: {"a": "N NE", "c": "NE SE", "e": "N E", "i": "N S", "k": "N SE", "n": "NE SW"},
    3: {
        "a": "N NE E",
        "c": "NE SE SW",
        "e": "N E S",
        "i": "NW N NE",
        "j": "N NE W",
        "k": "N E SW",
        "n": "N NE SE",
        "q": "N NE SW",
        "r": "N NE S",
        "y": "N SE SW",
    },
    4: {
        "a": "N NE E SE",
        "c": "NE SE SW NW",
        "e": "N E S W",
        "i": "N NE SE S",
        "j": "N NE S W",
        "k": "N NE SE W",
        "n": "NW N NE SE",
        "q": "N NE E SW",
        "r": "N NE E S",
        "t": "NW N NE S",
        "w": "N NE SW W",
        "y": "N NE SE SW",
        "z": "N NE S SW",
    },
}


def _symmetric_copies(example: str) -> frozenset[int]:
    bits = list(RING.values())
    places = [list(RING).index(name) for name in example.split()]
    return frozenset(
        sum(bits[(sense * place + turn) % 8] for place in places) for sense in (1, -1) for turn in range(0, 8, 2)
    )


def _arrangements(count: int) -> dict[str, frozenset[int]]:
    if count <= 4:
        return {letter: _symmetric_copies(example) for letter, example in _EXAMPLES[count].items()}
    complements = _arrangements(8 - count)
    return {letter: frozenset(ALL_NEIGHBOURS ^ each for each in copies) for letter, copies in complements.items()}


ARRANGEMENTS = [_arrangements(count) for count in range(9)]
"""For each count of neighbours, its letters in alphabetical order, each with its neighbourhoods."""
