"""Rooms as a notebook's output, and the notebook among the examples."""

import asyncio
import json
import sys
from queue import Queue
from types import SimpleNamespace

import matplotlib
import pytest

from lifeserver.client import AsyncClient, notebook
from tests.support.probes import ROOT
from tests.support.samples import GLIDER


def test_a_room_that_anyone_may_watch_is_shown_by_its_embed_alone(life):
    room, shown = life.create_room(), []
    assert f'<iframe src="{room.url}/embed"' in room._repr_html_()
    assert life.token not in room._repr_html_()
    asyncio.run_coroutine_threadsafe(notebook.follow(room._twin, shown.append), room._twin._loop).result(30)
    assert shown == []


@pytest.mark.parametrize("closed", [{"visibility": "private"}, {"locked": True}])
def test_any_other_room_is_shown_by_new_pictures_until_it_ends(server, closed):
    async def outputs():
        async with AsyncClient(server.url) as life:
            room, shown = await life.create_room(width=16, height=16), asyncio.Queue()
            await room.update(**closed)
            follower = asyncio.create_task(notebook.follow(room, shown.put_nowait))
            empty = await shown.get()
            await room.stamp(GLIDER)
            while "Cells 5" not in (stamped := await shown.get()):
                pass
            await room.delete()
            await follower
            return life.token, empty, stamped, [shown.get_nowait() for _ in range(shown.qsize())][-1]

    token, empty, stamped, last = asyncio.run(outputs())
    assert empty.partition("<p>")[0] != stamped.partition("<p>")[0] == last.partition("<p>")[0]
    assert "deleted" in last
    assert token not in empty + stamped + last


def test_a_private_rooms_latest_output_alone_is_kept_new(life, monkeypatch):
    outputs = []

    def display(bundle, *, raw, display_id):
        outputs.append(shown := Queue())
        shown.put(bundle)
        return SimpleNamespace(update=lambda bundle, *, raw: shown.put(bundle))

    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(display=SimpleNamespace(display=display)))
    room = life.create_room(width=16, height=16, visibility="private")
    for _ in range(2):
        room._ipython_display_()
        assert outputs[-1].get(timeout=30) == {"text/html": room._repr_html_(), "text/plain": repr(room)}
        assert "Cells 0" in outputs[-1].get(timeout=30)["text/html"]
    room.stamp(GLIDER)
    while "Cells 5" not in outputs[1].get(timeout=30)["text/html"]:
        pass
    assert not any("Cells 5" in bundle["text/html"] for bundle in outputs[0].queue)


def test_the_example_notebook_plots_lifetimes_and_ends_in_a_room(server):
    cells = json.loads((ROOT / "docs/examples/soup_lifetimes.ipynb").read_text("utf-8"))["cells"]
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    assert not any(cell["outputs"] for cell in code)
    source = "\n".join("".join(cell["source"]) for cell in code)
    matplotlib.use("agg")
    exec(source.replace("SOUPS = 32, 30", "SOUPS = 16, 3").replace("http://127.0.0.1:8000", server.url), names := {})
    densities, medians = names["plt"].gca().lines[0].get_data()
    assert (len(densities), medians[0] < medians[3] > medians[-1]) == (9, True)
    names["room"].rewind(0)
    assert names["room"].board(keep_grid=True).same_cells(names["longest"])
