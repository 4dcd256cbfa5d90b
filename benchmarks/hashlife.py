"""InfinitePlane beside `bgolly -a HashLife`: one jump each, from an empty table, in CPU time, without loading.

Run as `python -m benchmarks.hashlife [FOLDER]`, where the folder holds the pattern files named below.
"""

import statistics
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.golly import golly_seconds, require_bgolly
from engine import InfinitePlane, Pattern, read_pattern, write_pattern
from engine.evolution import universe_for

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "files"
FILES = {"turingmachine.rle": 20, "otcametapixel.rle": 16, "metapixel-galaxy.mc.gz": 16, "breeder1.rle": 24}
SOUP_EXPONENT = 16
TARGET = 1.0  # the geometric mean of our time over Golly's
REPEATS = 3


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


def main() -> None:
    require_bgolly()
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else CORPUS
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        sys.exit(f"{folder} lacks {', '.join(missing)}. They are in the LifeWiki's and Golly's collections.")
    soup = Pattern.from_cells(np.argwhere(np.random.default_rng(1).random((256, 256)) < 0.5))
    compiled = InfinitePlane()
    compiled.paste(soup)
    compiled.advance(100)

    print(f"{'':30}{'Lifeserver':>11}{'Golly':>11}{'ratio':>8}")
    ratios = [compare(name, folder / name, exponent) for name, exponent in FILES.items()]
    ratios.append(compare("256x256 soup", write_pattern(soup), SOUP_EXPONENT))
    mean = statistics.geometric_mean(ratios)
    print(f"Geometric mean of the ratios: {mean:.2f} (target: at most {TARGET})")
    sys.exit(mean > TARGET)


if __name__ == "__main__":
    main()
