"""InfinitePlane beside `bgolly -a HashLife`: one jump each, from an empty table, in CPU time, without loading.

Run as `python -m benchmarks.hashlife [FOLDER]`, where the folder holds the pattern files named below.
"""

import itertools
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.golly import golly_seconds, require_bgolly
from engine import Box, Pattern, read_pattern, write_pattern
from engine.bodies import Tree
from engine.evolution import universe_for
from engine.hashlife import load_plane_kernels
from engine.quadtree import Quadtree

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "files"
FILES = {"turingmachine.rle": 20, "otcametapixel.rle": 16, "metapixel-galaxy.mc.gz": 16, "breeder1.rle": 24}
SOUP_EXPONENT = 16
TARGET = 1.0  # the geometric mean of our time over Golly's
REPEATS = 3
GUN = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"
GIANT = "fangtian-p72-lepagun.mc.gz"


def our_seconds(pattern: Pattern, generations: int) -> float:
    plane = universe_for(pattern)
    start = time.process_time()
    plane.advance(generations)
    return time.process_time() - start


def compare(name: str, source: Path | str, exponent: int) -> float:
    pattern = read_pattern(source.read_bytes() if isinstance(source, Path) else source)
    ours = min(our_seconds(pattern, 2**exponent) for _ in range(REPEATS))
    golly = golly_seconds(source, 2**exponent, "HashLife", repeats=REPEATS)
    print(f"{name:24} 2^{exponent}  {ours:8.4f} s {golly:8.4f} s {ours / golly:7.2f}", flush=True)
    return ours / golly


def report(name: str, work: Callable[[], object], calls: int = 20) -> None:
    start = time.process_time()
    for _ in range(calls):
        work()
    print(f"{name:60}{(time.process_time() - start) / calls * 1000:9.3f} ms", flush=True)


def report_everyday_calls(folder: Path) -> None:
    """What a room and an analysis ask of the plane."""
    gun, giant = read_pattern(GUN), (folder / GIANT).read_bytes()
    report("Gosper gun to generation 10^9", lambda: universe_for(gun).advance(10**9))
    report("Read and paste 283 million cells", lambda: universe_for(read_pattern(giant)))
    small = universe_for(read_pattern("b2o$2o$bo!"))
    report("R-pentomino: one generation and the population", lambda: (small.advance(1), small.population), 1000)
    plane = universe_for(read_pattern((folder / "metapixel-galaxy.mc.gz").read_bytes()))
    steps = itertools.cycle([3, 4])
    report("Galaxy: 3 or 4 generations and the population", lambda: (plane.advance(next(steps)), plane.population))
    report("Galaxy: a bitmap of 4096x4096", lambda: plane.bitmap(Box(5, 3, 4096, 4096)))
    report("Galaxy: a picture of 1024x1024", lambda: plane.picture(Box(-(2**14), -(2**14), 2**15, 2**15), 5))
    report("Galaxy: to bytes", plane.to_bytes)
    rows = np.random.default_rng(1).integers(2, size=(2048, 2048), dtype=np.uint8)
    plane = universe_for(Pattern(Tree(Quadtree.from_array(rows))))
    for turn in range(1, 46):
        plane.paste(Pattern(Tree(Quadtree.from_array(np.roll(rows, divmod(turn, 16), (0, 1))))), 2048 * turn, 0)
    report("A soup of a million squares: a copy", plane.copy, 5)


def main() -> None:
    require_bgolly()
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else CORPUS
    if missing := [name for name in [*FILES, GIANT] if not (folder / name).is_file()]:
        sys.exit(f"{folder} lacks {', '.join(missing)}. They are in the LifeWiki's and Golly's collections.")
    soup = Pattern.from_cells(np.argwhere(np.random.default_rng(1).random((256, 256)) < 0.5))
    load_plane_kernels()

    print(f"{'':30}{'Lifeserver':>11}{'Golly':>11}{'ratio':>8}")
    ratios = [compare(name, folder / name, exponent) for name, exponent in FILES.items()]
    ratios.append(compare("256x256 soup", write_pattern(soup), SOUP_EXPONENT))
    mean = statistics.geometric_mean(ratios)
    print(f"Geometric mean of the ratios: {mean:.2f} (target: at most {TARGET})")
    report_everyday_calls(folder)
    sys.exit(mean > TARGET)


if __name__ == "__main__":
    main()
