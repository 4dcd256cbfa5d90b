"""Golly's command-line program, as the peer to measure against. Debian's package is `golly`."""

import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

GOLLYS_RULES = Path("/usr/share/golly/Rules")


def require_bgolly() -> None:
    if not shutil.which("bgolly"):
        sys.exit("This benchmark needs bgolly, from Debian's package golly.")


def golly_seconds(file: Path | str, generations: int, algorithm: str = "QuickLife", *, repeats: int = 3) -> float:
    """The CPU time of one jump, less that of starting and loading: the best of some runs. A str is a file's text."""
    require_bgolly()
    with tempfile.TemporaryDirectory() as folder:
        path = file if isinstance(file, Path) else Path(folder, "pattern.rle")
        if isinstance(file, str):
            path.write_text(file)
        loading, running = (
            min(_cpu_seconds(golly_command(path, end, algorithm)) for _ in range(repeats)) for end in (0, generations)
        )
    return running - loading


def golly_command(file: Path, generations: int, algorithm: str) -> list[str]:
    jump = ["-i", str(max(generations, 1)), "-m", str(generations)]
    return ["bgolly", "-q", "-q", "-a", algorithm, "-s", f"{GOLLYS_RULES}/", "-M", "2000", *jump, str(file)]


def _cpu_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
