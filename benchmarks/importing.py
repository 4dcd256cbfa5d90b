"""How long a real `serve` with SQLite takes to analyse Golly's patterns, from the start of their import.

python -m benchmarks.importing [FOLDER ...]

The folders are those of Debian's golly package. The default is the four that have Life and its two-state relatives.
"""

import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from shutil import copytree

from benchmarks.load.rig import misses, report
from tests.support.deployment import Deployment
from tests.support.library import guest_client, job_in
from tests.support.samples import GLIDER

GOLLY = Path("/usr/share/golly/Patterns")
FOLDERS = ("Life", "HashLife", "Life-Like", "Non-Totalistic")
MOST_SECONDS = 120


def verdicts(database: sqlite3.Connection) -> dict[tuple[int, str], tuple[str, bool]]:
    """Each imported pattern's kind, and whether it is to be looked at again."""
    rows = database.execute("SELECT id, name, kind, is_outdated FROM patterns_savedpattern WHERE NOT is_preset")
    return {(number, name): (kind, is_outdated) for number, name, kind, is_outdated in rows}


def kinds_in(found: dict[tuple[int, str], tuple[str, bool]]) -> str:
    return ", ".join(f"{count} {kind}" for kind, count in Counter(kind for kind, _ in found.values()).most_common())


def measure(server: Deployment, patterns: Path, database: sqlite3.Connection) -> None:
    api = guest_client(server)
    job_in("done", api, api.post("identify/?wait=false", content=GLIDER).json(), 180)
    start = time.perf_counter()
    command = [sys.executable, "-m", "lifeserver", "import_patterns", str(patterns)]
    subprocess.run(command, env=server.environment, check=True)
    report("all are stored after", time.perf_counter() - start, "s")
    while not all(kind for kind, _ in (first := verdicts(database)).values()):
        time.sleep(0.5)
    report(f"all {len(first)} have a kind after", time.perf_counter() - start, "s", most=MOST_SECONDS)
    print(kinds_in(first), flush=True)
    while any(is_outdated for _, is_outdated in (last := verdicts(database)).values()):
        time.sleep(2)
    report("the undetermined have had a longer look after", time.perf_counter() - start, "s")
    print(kinds_in(last))
    print("It named:", ", ".join(key[1] for key in last if last[key][0] != first[key][0]))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for each in sys.argv[1:] or FOLDERS:
            copytree(GOLLY / each, folder / "patterns" / each)
        with Deployment(folder) as server, closing(sqlite3.connect(folder / "data" / "lifeserver.sqlite3")) as database:
            measure(server, folder / "patterns", database)
    sys.exit(bool(misses))


if __name__ == "__main__":
    main()
