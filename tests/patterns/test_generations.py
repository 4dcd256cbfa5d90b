"""Brian's Brain in the library."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence

from engine import Rule, read_pattern
from engine.pictures.palette import CELL
from tests.support.services import eventually

BRAIN = Rule.parse("Brian's Brain")
SHIP = "2A$2B!"  # it moves up at the speed of light


@pytest.fixture(params=["", ":T12,12"], ids=["plane", "torus"])
def saved(request, runner, ada):
    slug = ada.send("patterns/", f"x = 2, y = 2, rule = /2/3{request.param}\n{SHIP}").json()["slug"]
    return eventually(lambda: (details := ada.get(f"patterns/{slug}/").json())["kind"] and details, 30)


def test_it_is_saved_with_its_states_and_its_rules_definition(saved, ada):
    assert (saved["rule"], saved["population"], saved["definition"]) == ("/2/3", 4, BRAIN.definition())
    assert saved["rle"].endswith(f"\n{SHIP}\n")
    assert (saved["kind"], saved["speed"]) == ("spaceship", "c orthogonal")
    assert set(ada.get(f"patterns/{saved['slug']}/population/").json()["populations"]) == {4}
    turned = ada.send("patterns/search/", "x = 2, y = 2, rule = /2/3\nAB$AB!").json()["results"]
    assert [found["slug"] for found in turned] == [saved["slug"]]


def test_its_pictures_show_its_states_in_their_colours(saved, ada):
    for address, count in ((saved["thumbnail"], 1), (saved["animation"], 100)):
        frames = [
            np.asarray(each.convert("RGB"))
            for each in ImageSequence.Iterator(Image.open(BytesIO(ada.get(address).content)))
        ]
        assert len(frames) == count
        alive, dying = ((frames[0] == colour).all(axis=2) for colour in (CELL, ImageColor.getrgb(BRAIN.colours[2])))
        assert alive.sum() == dying.sum() > 0
        assert alive.nonzero()[0].max() < dying.nonzero()[0].min()
        assert all((frame == ImageColor.getrgb(BRAIN.colours[2])).all(axis=2).any() for frame in frames[:5])


def test_it_is_exported_in_the_formats_that_hold_states_and_refused_in_the_others(saved, ada):
    for extension in ("rle", "mc"):
        pattern = read_pattern(ada.get(f"/p/{saved['slug']}.{extension}").content)
        assert (pattern.rule, pattern.states().tolist()) == (BRAIN, [1, 1, 2, 2])
    for extension in ("cells", "lif"):
        answer = ada.get(f"/p/{saved['slug']}.{extension}")
        assert (answer.status_code, answer.json()["code"]) == (400, "unsupported_format")


@pytest.mark.parametrize("grid", ["", ":T12,12"])
def test_evolve_runs_it_and_gives_the_definition(runner, visitor, grid):
    moved = visitor.send("evolve/?generations=3", f"x = 2, y = 2, rule = /2/3{grid}\n{SHIP}").json()
    assert (moved["y"], moved["definition"], moved["table"]) == (-3, BRAIN.definition(), BRAIN.definition()["table"])
    assert moved["rle"].endswith(f"\n{SHIP}\n")
