import pytest

from common.errors import Refusal
from rooms.commands import parse_command


@pytest.mark.parametrize(
    ("command", "sentence"),
    [
        ({"type": "step", "generations": 0}, "`generations` must be at least 1."),
        ({"type": "randomize", "density": 2}, "`density` must be at most 1."),
        ({"type": "stamp", "rle": "o!", "x": 1.5}, "`x` must be a whole number."),
        ({"type": "stamp", "rle": "o!", "mode": "and"}, "`mode` cannot be 'and'."),
        ({"type": "stamp"}, "Give either `rle` or `pattern`."),
        ({"type": "configure", "rule": 3}, "`rule` must be text or null."),
        ({"type": "configure", "widht": 3}, "The message has no field `widht`."),
        ({"type": "paint", "cells": [[1, 2, 3]]}, "`cells[0]` must have 2 items."),
        ({"type": "paint", "cells": [[1, 2]] * 50_001}, "`cells` may have up to 50000 items."),
        ({"type": "erase", "box": {"x": 1}}, "`box` needs the field `y`."),
        ({"type": "dance"}, "`type` cannot be 'dance'."),
        ("step", "The message must be an object."),
    ],
)
def test_a_malformed_command_is_refused_in_a_sentence(command, sentence):
    with pytest.raises(Refusal) as refusal:
        parse_command(command)
    assert refusal.value.detail == sentence
