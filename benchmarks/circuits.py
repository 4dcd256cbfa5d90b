"""WireWorld circuits and self-replicating loops on the infinite plane, beside `bgolly -a RuleLoader`.

One jump each, from an empty table, in CPU time, without loading or compiling. Memory is what the jump adds to the
process's resident peak, so this needs Linux. Exits with 1 if a target is missed.
"""

import re
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.golly import GOLLYS_RULES, golly_command, golly_seconds, require_bgolly
from engine import read_pattern
from engine.evolution import universe_for
from engine.hashlife import load_plane_kernels

EXPONENTS = {
    "WireWorld/primes.mc": 18,
    "Loops/Langtons-Loops.rle": 15,
    "Loops/Evoloop.rle": 13,
    "Loops/SDSR-Loop.rle": 12,
    "Loops/Tempesti-Loop.rle": 13,
    "Loops/Perrier-Parenthesis-Checker.rle": 17,
}
TIMES_GOLLY = 1.5
REPEATS = 3


def megabytes(process: int | str, field: str) -> float:
    """0 if the process has ended."""
    found = re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    return int(found[1]) / 1024 if found else 0


def our_run(file: Path, generations: int) -> tuple[float, float]:
    """The seconds and the megabytes, in a process that has no freed memory to use again."""
    pattern = read_pattern(file.read_bytes(), rules=GOLLYS_RULES)
    load_plane_kernels(pattern.rule)
    plane = universe_for(pattern)
    before, start = megabytes("self", "VmRSS"), time.process_time()
    plane.advance(generations)
    return time.process_time() - start, megabytes("self", "VmHWM") - before


def golly_megabytes(file: Path, generations: int) -> float:
    """Its peak is watched, because the one that the system reports afterwards includes this process's."""
    peaks = []
    for end in (0, generations):
        peak = 0.0
        with subprocess.Popen(golly_command(file, end, "RuleLoader"), stdout=subprocess.DEVNULL) as golly:
            while golly.poll() is None:
                peak = megabytes(golly.pid, "VmHWM") or peak
                time.sleep(0.001)
        peaks.append(peak)
    return peaks[1] - peaks[0]


def bounded_circuit() -> None:
    """Its file names a finite board, so neither program jumps, and it has no target."""
    file, generations = GOLLYS_RULES.parent / "Patterns/WireWorld/NickGardner.mcl", 2**18
    ours = min(our_run(file, generations)[0] for _ in range(REPEATS))
    golly = golly_seconds(file, generations, "RuleLoader")
    print(f"{file.name + ', bounded':33} 2^18{ours:9.3f} s{'':8}{golly:9.3f} s{'':8}{golly / ours:8.1f}")


def main() -> None:
    require_bgolly()
    print(f"{'':38}{'Lifeserver':>19}{'Golly':>19}{'faster':>8}")
    is_missed = False
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for name, exponent in EXPONENTS.items():
            file, generations = GOLLYS_RULES.parent / "Patterns" / name, 2**exponent
            ours, our_memory = min(fresh.submit(our_run, file, generations).result() for _ in range(REPEATS))
            golly, memory = golly_seconds(file, generations, "RuleLoader"), golly_megabytes(file, generations)
            figures = f"{ours:9.3f} s{our_memory:5.0f} MB{golly:9.3f} s{memory:5.0f} MB{golly / ours:8.1f}"
            print(f"{file.name:33} 2^{exponent}{figures}", flush=True)
            is_missed |= golly / ours < TIMES_GOLLY or our_memory > memory
    bounded_circuit()
    sys.exit(is_missed)


if __name__ == "__main__":
    main()
