"""A pattern as a notebook's output. tests/browser/test_notebook.py plays it."""

import base64
from dataclasses import replace

import numpy as np
import pytest

from engine import Pattern, read_pattern
from tests.support.samples import GLIDER

glider = read_pattern(GLIDER)


def test_the_picture_shows_even_where_frames_are_taken_out_and_a_name_stays_text():
    output = replace(glider, name='"><script>')._repr_html_()
    without_frame = output.partition("<iframe")[0]
    assert glider._repr_png_().startswith(b"\x89PNG")
    assert base64.b64encode(glider._repr_png_()).decode() in without_frame
    assert "<script" not in without_frame
    assert "<iframe" in output
    assert len(output) < 50_000


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: Pattern.from_numpy(np.random.default_rng(1).random((1024, 1024)) < 0.4), "too large"),
        (lambda: Pattern.from_numpy(np.random.default_rng(1).random((2000, 2000)) < 0.024), "too large"),
        (lambda: glider | glider.shifted(10**15, 0), "too large"),
        (lambda: read_pattern("x = 3, y = 1, rule = B3/S23:T100000,100000\n3o!"), "too large"),
        (lambda: read_pattern("x = 3, y = 1, rule = B0/S8:T0,20\n3o!"), "Its rule"),
    ],
    ids=["many cells", "a long file", "far apart", "a large grid", "no kernel"],
)
def test_what_cannot_be_played_is_a_small_picture_with_the_reason(make, reason):
    output = make()._repr_html_()
    assert (output.startswith("<img"), reason in output, "<iframe" in output) == (True, True, False)
    assert len(output) < 100_000
