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


def once(database: sqlite3.Connection, pending: str) -> dict[tuple[int, str], str]:
    """Each imported pattern's kind, by its id and name, as soon as none meets the condition."""
    while database.execute(f"SELECT 1 FROM patterns_savedpattern WHERE {pending} LIMIT 1").fetchall():
        time.sleep(0.5)
    rows = database.execute("SELECT id, name, kind FROM patterns_savedpattern WHERE NOT is_preset")
    return {(number, name): kind for number, name, kind in rows}


def kinds_in(found: dict[tuple[int, str], str]) -> str:
    return ", ".join(f"{count} {kind}" for kind, count in Counter(found.values()).most_common())


def measure(server: Deployment, patterns: Path, database: sqlite3.Connection) -> None:
    api = guest_client(server)
    job_in("done", api, api.post("identify/?wait=false", content=GLIDER).json(), 180)
    start = time.perf_counter()
    command = [sys.executable, "-m", "lifeserver", "import_patterns", str(patterns)]
    subprocess.run(command, env=server.environment, check=True)
    report("all are stored after", time.perf_counter() - start, "s")
    first = once(database, "kind = ''")
    report(f"all {len(first)} have a kind after", time.perf_counter() - start, "s", most=MOST_SECONDS)
    print(kinds_in(first), flush=True)
    last = once(database, "is_outdated")
    report("the undetermined have had a longer look after", time.perf_counter() - start, "s")
    print(kinds_in(last))
    print("It named:", ", ".join(key[1] for key in last if last[key] != first[key]))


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
