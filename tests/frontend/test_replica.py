"""The browser's replica, run by Node, against the Python engine on the server's own key frames."""

import base64
import json
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest

from engine import Box, Grid, InfinitePlane, read_pattern
from engine.evolution import new_universe
from engine.rule import Rule
from engine.space import Space
from rooms.hosting import frames
from rooms.machine.history import History
from rooms.machine.room import RoomMachine, first_entry
from rooms.messages import MARGIN, FrameSpec, Position, Window
from tests.support.naive import live_cells
from tests.support.services import program

HERE = Path(__file__).parent
LIFE_LIKE = ["B3/S23", "B36/S23", "B2/S", "B3678/S34678", "B1357/S1357", "B0123478/S01234678", "B45678/S2345", "B8/S08"]
ISOTROPIC = ["B2-a/S12", "B3/S2-i34q", "B2ce3ai4w/S1e23-k8", "B01c2n/S3-q7e"]
GENERATIONS = ["/2/3", "345/2/4", "12345/45678/8", "23/3/9", "1/02/5", "B2a/S12e/C6", "345/2/256"]
TREES = ["WireWorld", "Langtons-Ant", "LifeHistory", "B2/S34HHistory", "LifeSuper", "LifeInvestigator", "JvN29"]
SUMS = [
    "Bosco",
    "R2,C5,S6-9,12,B7-8,NM",
    "R2,C3,S2-9,B0-3,NN",
    "R10,C255,M1,S2..3,B3..3,NM",
    "R40,C2,S1000-3000,B900-2600,NM",
    "R3,C2,S9-20,B10-16,NC",
    "R3,C2,S9-20,B10-16,NH",
    "R2,C2,S5-11,B6-9,NB",
    "R2,C2,S9-18,B10-14,NL",
    "R2,C2,S25-50,B28-40,NG",
    "R1,C3,S2-9,B3-6,NW121202121,013",
]
GRIDS = [
    ":T33,20",
    ":P33,20",
    ":T40+7,9",
    ":T9,40-3",
    ":K32*,11",
    ":K12,34*",
    ":K34*+1,10",
    ":K7,8*+1",
    ":C31,9",
    ":S35",
]
SIZES = [(3, 3), (31, 5), (32, 7), (33, 9), (64, 64), (97, 40), (4, 130), (545, 5)]


def node(*arguments, **options):
    return subprocess.run([program("node"), *arguments], capture_output=True, text=True, cwd=HERE, **options)


def replayed(cases):
    result = node("replay.js", input=json.dumps(cases))
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def key_parts(board, view=None):
    room = RoomMachine(History([first_entry(board.to_bytes(), board.generation)]), {}, np.random.default_rng(0))
    return [
        base64.b64encode(part).decode()
        for part in frames.key_frame(room, Position(1, 0), FrameSpec(view, is_equipped=True))().parts
    ]


def step_frame(board, **fields):
    return {"type": "step", "epoch": 1, "frame": 1, "generation": board.generation, "population": 0, **fields}


def run_with_edits(grid, rng, rounds):
    """A key frame, step frames with a patch in the middle of each, and what the engine holds after each."""
    case, expected = {"parts": key_parts(grid), "steps": []}, []
    for _ in range(rounds):
        grid.advance(int(rng.integers(3)))
        cells = np.unique(rng.integers((grid.width, grid.height), size=(6, 2)), axis=0)
        states = rng.integers(1, grid.rule.states, len(cells)) * (rng.random(len(cells)) < 0.7)
        grid.set_states(cells, states)
        on, off = cells[states > 0].ravel().tolist(), cells[states == 0].ravel().tolist()
        patch = {"generation": grid.generation, "by": 1, "on": on, "off": off}
        if grid.rule.states > 2:
            patch["states"] = states[states > 0].tolist()
        grid.advance(int(rng.integers(4)))
        checksum = zlib.crc32(grid.bit_planes(Box(0, 0, grid.width, grid.height)))
        case["steps"].append(step_frame(grid, patches=[patch], checksum=checksum))
        expected.append((grid.generation, grid.population, checksum, False))
    return case, expected


def figures(reports):
    return [(report["generation"], report["population"], report["checksum"], report["isWrong"]) for report in reports]


def soup(width, height, rng, rule="B3/S23", topology="torus", density=0.4):
    grid = Grid(width, height, rule, topology)
    grid.randomize(density, rng)
    return grid


@pytest.mark.parametrize("rule", LIFE_LIKE + ISOTROPIC + GENERATIONS)
def test_the_replica_has_the_engines_checksum_after_every_frame(rule):
    rng = np.random.default_rng(2)
    runs = [
        run_with_edits(soup(*size, rng, rule, topology, density), rng, rounds=12)
        for size in SIZES
        for topology in ("torus", "bounded")
        for density in (0.02, 0.4, 0.9)
    ]
    for reports, (_, expected) in zip(replayed([case for case, _ in runs]), runs, strict=True):
        assert figures(reports) == expected


def sow(board, box, rng):
    """Fill a box with cells of all the rule's states, most of them in state 1."""
    cells = np.argwhere(rng.random((box.width, box.height)) < 0.45) + box[:2]
    others = rng.integers(1, board.rule.states, len(cells))
    board.set_states(cells, np.where(rng.random(len(cells)) < 0.6, 1, others))
    return board


@pytest.mark.parametrize("rule", ["B3/S23", "B2/S34H", "B013/S2V", "W110", "345/2/4", *TREES, *SUMS])
def test_every_family_is_replayed_on_every_finite_grid(rule):
    rng, spaces = np.random.default_rng(5), map(Space.parse, [*GRIDS, ":T3,3", ":T130,100", ":P130,100"])
    boards = [sow(new_universe(Rule.parse(rule), space), space.extent, rng) for space in spaces]
    runs = [run_with_edits(board, rng, rounds=6) for board in boards]
    assert len({checksum for _, _, checksum, _ in runs[-1][1]}) > 1
    for reports, (_, expected), board in zip(replayed([case for case, _ in runs]), runs, boards, strict=True):
        assert figures(reports) == expected, board.space


def test_a_table_in_which_empty_space_comes_alive_is_replayed():
    table = "@RULE Dawn\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n0,0,0,0,0,2\n2,2,2,2,2,1\n"
    grid = new_universe(Rule.parse(table), Space.parse(":P100,40"))
    case, expected = run_with_edits(grid, np.random.default_rng(6), rounds=3)
    assert figures(replayed([case])[0]) == expected
    assert grid.population > 3000


def test_random_tables_are_replayed_whether_or_not_they_are_small_enough_for_gates():
    rng, runs = np.random.default_rng(8), []
    for states, neighbourhood, cells in [(3, "Moore", 9), (4, "vonNeumann", 5), (6, "hexagonal", 7), (9, "Moore", 9)]:
        for count in (1, 3, 6, 40):
            lines = [f"var any{cell}={{{','.join(map(str, range(states)))}}}" for cell in range(cells)]
            for _ in range(count):
                asked = [rng.integers(states) if rng.random() < 0.25 else f"any{cell}" for cell in range(cells)]
                lines.append(",".join(map(str, [*asked, rng.integers(states)])))
            header = f"@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:none\n"
            grid = new_universe(Rule.parse(header + "\n".join(lines)), Space.parse(":P70,50"))
            runs.append(run_with_edits(sow(grid, Box(20, 10, 50, 22), rng), rng, rounds=4))
    for reports, (_, expected) in zip(replayed([case for case, _ in runs]), runs, strict=True):
        assert figures(reports) == expected


@pytest.mark.parametrize(
    ("rule", "suffix"),
    [(rule, "") for rule in ("B013/S23", "AntiLife", "/2/3", "WireWorld", "Bosco", "R2,C2,S9-18,B10-14,NL")]
    + [(rule, suffix) for rule in ("B3/S23", "LifeHistory", "Bosco") for suffix in (":T0,20", ":T37,0", ":P0,20")],
)
def test_a_window_stays_exact_for_its_margin_over_the_range(rule, suffix):
    space, view = Space.parse(suffix) if suffix else Space(), Box(-31, -32, 64, 64)
    board = new_universe(Rule.parse(rule), space)
    sow(board, space.clipped(view), np.random.default_rng(7)).advance(1)  # so that the window is of an odd generation
    case, expected = {"parts": key_parts(board, Window(view, 0)), "steps": [], "lists": True}, []
    for generations in (1, 2, 9):
        board.advance(generations)
        case["steps"].append(step_frame(board))
        expected.append(board.extract())

    reports = replayed([case])[0]
    for report, pattern in zip(reports, expected, strict=True):
        cells = (pattern.cells() + np.array([pattern.x, pattern.y])).tolist()
        states = dict(zip(map(tuple, cells), pattern.states().tolist(), strict=True))
        assert dict(zip(map(tuple, report["cells"]), report["states"], strict=True)) == states
    assert reports[0]["cells"]
    reach = min(MARGIN * board.rule.range, frames.WIDEST_MARGIN) - 12 * board.rule.range
    exact = Box(**reports[-1]["exact"])
    assert (exact.width, exact.height) == (space.width or 64 + 2 * reach, space.height or 64 + 2 * reach)


def test_a_key_frame_in_many_parts_is_joined():
    rng = np.random.default_rng(3)
    case, expected = run_with_edits(soup(2048, 2048, rng), rng, rounds=2)
    assert len(case["parts"]) > 1
    assert figures(replayed([case])[0]) == expected


def test_a_lost_patch_is_caught_by_the_checksum():
    rng = np.random.default_rng(4)
    case, _ = run_with_edits(soup(64, 64, rng), rng, rounds=2)
    del case["steps"][1]["patches"]
    assert [report["isWrong"] for report in replayed([case])[0]] == [False, True]


def test_a_replayed_window_equals_the_plane_also_when_a_glider_flies_in_from_outside():
    plane, view = InfinitePlane(), Box(-1024, 2048, 64, 64)
    plane.paste(read_pattern("bo$2bo$3o!"), view.x - 20, view.y - 20)
    for x in range(view.x - MARGIN - 40, view.x - MARGIN + 40, 4):
        plane.paste(read_pattern("b2o$2o$bo!"), x, view.y + 200 - abs(x) % 7)  # chaos across the window's edge
    case, expected = {"parts": key_parts(plane, Window(view, 0)), "steps": [], "lists": True}, []
    assert plane.extract(view).population == 0
    while plane.generation < MARGIN:
        plane.advance(8)
        case["steps"].append(step_frame(plane))
        expected.append(live_cells(plane.extract()))

    reports = replayed([case])[0]
    for report, cells in zip(reports, expected, strict=True):
        exact = Box(**report["exact"])
        inside = {(x, y) for x, y in cells if exact.x <= x < exact.right and exact.y <= y < exact.bottom}
        assert set(map(tuple, report["cells"])) == inside
    assert Box(**reports[-1]["exact"]) == view
    assert len(reports[-1]["cells"]) == 5


@pytest.mark.parametrize("suite", sorted(path.name for path in HERE.glob("*.test.js")))
def test_the_modules_that_need_no_browser(suite):
    result = node("--test", suite)
    assert result.returncode == 0, result.stdout
