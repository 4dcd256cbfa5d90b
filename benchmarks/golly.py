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
        command = [
            "bgolly",
            "-q",
            "-q",
            "-a",
            algorithm,
            "-s",
            f"{GOLLYS_RULES}/",
            "-M",
            "2000",
            "-i",
            str(generations),
        ]
        loading = min(_cpu_seconds([*command, "-m", "0", str(path)]) for _ in range(repeats))
        running = min(_cpu_seconds([*command, "-m", str(generations), str(path)]) for _ in range(repeats))
    return running - loading


def _cpu_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
