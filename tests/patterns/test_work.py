import gzip

import pytest

from patterns.computing import work
from tests.support.samples import GOSPER_GUN


def test_an_ordinary_paste_is_light():
    assert work.is_light(GOSPER_GUN.encode())
    assert work.is_light(b"o99999999b3o!")


@pytest.mark.parametrize(
    "source",
    [b"16000000o!", b"999o$" * 999, b"16 000\n000o!", "16000000o!".encode("utf-16"), gzip.compress(b"o!"), b"[M2]\n*$"],
    ids=["one run", "many runs", "spaced", "UTF-16", "gzip", "macrocell"],
)
def test_a_short_file_that_may_hold_many_cells_is_left_to_a_job(source):
    assert not work.is_light(source)
