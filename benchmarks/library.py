"""List, search, filter and find parts among 50,000 patterns, over HTTP from a real `serve`, on SQLite and PostgreSQL.

python -m benchmarks.library [sqlite] [postgresql]
"""

import base64
import itertools
import random
import statistics
import string
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import psutil

from engine import Grid, evolve, read_pattern
from tests.support.deployment import Deployment
from tests.support.samples import GLIDER, GOSPER_GUN

PATTERNS = 50_000
PEOPLE = 500
REQUESTS = 60
TARGET_MS = 50
PART_REQUESTS = 20
PART_TARGET_MS = 1000

INSERT_PIECE = "INSERT INTO patterns_piece (pattern_id, key, places) VALUES (%s, %s, %s)"

# Words and tags follow Zipf's law, so that the first of these is in most patterns.
COMMON_WORDS = ["glider", "period", "gun", "oscillator", "reflector", "synthesis", "stable", "herschel", "eater"]
QUERIES = [
    "",
    "ordering=-likes",
    "ordering=name",
    "ordering=-population",
    "q=glider",
    "q=glider+gun&ordering=-likes",
    "q=s",
    "q=herschel+eater+stable",
    "q=nothingatall",
    "tag=glider",
    "tag=eater&kind=gun&ordering=-likes",
    "owner=person7",
    "rule=B3/S23&ordering=-likes",
    "rule=B3/S23&apgcode=xq4_153",
    "rule=B3/S23&q=eater&ordering=name",
    "rule=HighLife&kind=spaceship",
    "kind=oscillator&ordering=name",
    "kind=oscillator&period=2",
    "period=30",
    "period=3&ordering=-likes",
    "apgcode=xq4_153",
    "size=large&ordering=-likes",
    "size=tiny&min_population=200",  # matches nothing, and so looks at everything
    "preset=true",
    "mine=true",
]
PARTS = {
    "block, in most patterns": "2o$2o!",
    "glider": GLIDER,
    "pentadecathlon": "xp15_4r4z4r4",
    "Gosper gun": GOSPER_GUN,
    "traffic light: four blinkers": "xp2_s01110szw222",
    "an object that no pattern has": "xs14_g88b96z123",
    "three blocks as no pattern has them": "2o35b2o$2o35b2o29$5b2o$5b2o!",  # the worst case
}


def some_pieces() -> list[list[tuple[int, bytes]]]:
    """The index's rows for the presets, and for 200 soups of 16 to 256 cells across after up to 1,000 generations."""
    from patterns.computing.parts import parts_of
    from patterns.presets import all_presets

    rng, patterns = np.random.default_rng(1), [read_pattern(preset.source) for preset in all_presets()]
    for side in (2 ** rng.uniform(4, 8, 200)).astype(int).tolist():
        grid = Grid(side, side)
        grid.randomize(0.4, rng)
        patterns.append(evolve(grid.extract(), int(rng.integers(1000))))
    found = (parts_of(pattern)["pieces"] for pattern in patterns)
    return [[(int(key), base64.b64decode(places)) for key, places in pieces.items()] for pieces in found]


def fill() -> None:
    """Runs in the deployment's own `lifeserver shell`. A fifth of the patterns are not public."""
    from django.db import connection, transaction

    from lifeserver.accounts.models import User
    from patterns.models import Kind, SavedPattern

    rng, pieces = random.Random(1), some_pieces()
    words = COMMON_WORDS + ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 9))) for _ in range(20_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def said(count: int) -> list[str]:
        return rng.choices(words, cum_weights=weights, k=count)

    def pattern(owner: User) -> SavedPattern:
        side = int(2 ** rng.uniform(2, 10))
        return SavedPattern(
            name=" ".join(said(3)),
            description=" ".join(said(rng.randint(0, 40))),
            tags=list(set(said(2))),
            owner=owner,
            visibility=rng.choices(["public", "unlisted", "private"], [8, 1, 1])[0],
            like_count=int(rng.paretovariate(2)) - 1,
            rule=(rule := rng.choices(["B3/S23", "B36/S23", "B2/S"], [90, 8, 2])[0]),
            rule_key=rule,
            width=side,
            height=side,
            population=rng.randint(3, side * side // 4),
            kind=rng.choice(Kind.values),
            period=int(rng.paretovariate(1)) + 1,
            other_period=rng.randint(3, 60) if rng.random() < 0.02 else None,
            apgcode=f"xp2_{rng.getrandbits(80):x}",
            identity={"summary": " ".join(said(5)), "census": [{"name": "block", "apgcode": "xs4_33", "count": 9}] * 4},
            **{key: rng.randbytes(size).hex() for key, size in (("digest", 32), ("shape", 16), ("fingerprint", 16))},
        )

    with transaction.atomic():
        people = User.objects.bulk_create(User(username=f"person{number}") for number in range(PEOPLE))
        for _ in range(PATTERNS // 1000):
            saved = SavedPattern.objects.bulk_create(pattern(rng.choice(people)) for _ in range(1000))
            terms = [(each.pk, term) for each in saved for term in each.term_texts()]  # a million: too many for models
            connection.cursor().executemany("INSERT INTO patterns_term (pattern_id, text) VALUES (%s, %s)", terms)
            rows = [(each.pk, *row) for each in saved for row in rng.choice(pieces)]
            connection.cursor().executemany(INSERT_PIECE, rows)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum would within a minute


def measure(api: httpx.Client, processes: list[psutil.Process], address: str, part: str = "") -> tuple[float, ...]:
    """Median and 95th percentile of wall time, and the servers' mean CPU time, in ms. It pages on while it can."""

    def cpu() -> float:
        return sum(sum(each.cpu_times()[:2]) for root in processes for each in (root, *root.children()))

    times, following, before = [], None, cpu()
    for _ in range(PART_REQUESTS if part else REQUESTS):
        start = time.perf_counter()
        answer = api.post(following or address, content=part) if part else api.get(following or address)
        times.append(1000 * (time.perf_counter() - start))
        following = answer.raise_for_status().json().get("next")
    return statistics.median(times), statistics.quantiles(times, n=20)[-1], 1000 * (cpu() - before) / len(times)


def run(database: str) -> bool:
    make: Any = Deployment
    with tempfile.TemporaryDirectory() as folder, make(Path(folder), distributed=database == "postgresql") as served:
        served.manage("shell", "-c", "from benchmarks.library import fill; fill()")
        processes = [psutil.Process(served.webs[0].popen.pid)]
        if served.distributed:
            processes.append(
                psutil.Process(int((served.postgres.folder / "data/postmaster.pid").read_text().split()[0]))
            )
        api = httpx.Client(base_url=f"{served.url}/api/v1/", timeout=60)
        api.headers["Authorization"] = f"Bearer {api.post('guests/').json()['token']}"
        print(f"\n{database:45} median    p95    CPU (ms)")
        worst = 0.0
        for address in ["me/", *(f"patterns/?{query}" for query in QUERIES)]:  # me/ is the cost of any request
            median, p95, cpu = measure(api, processes, address)
            worst = max(worst, p95)
            print(f"{address:45} {median:6.1f} {p95:6.1f} {cpu:6.1f}")
        worst_part = 0.0
        api.post("patterns/search/?part=true", content=GLIDER)  # the first job waits for the fork server
        for name, part in PARTS.items():
            median, p95, cpu = measure(api, processes, "patterns/search/?part=true", part)
            worst_part = max(worst_part, p95)
            print(f"{'part: ' + name:45} {median:6.1f} {p95:6.1f} {cpu:6.1f}")
    print(f"Worst p95: {worst:.1f} ms; the target is under {TARGET_MS}.")
    print(f"Worst p95 for a part: {worst_part:.1f} ms; the target is under {PART_TARGET_MS}.")
    return worst < TARGET_MS and worst_part < PART_TARGET_MS


if __name__ == "__main__":
    results = [run(database) for database in sys.argv[1:] or ("sqlite", "postgresql")]
    sys.exit(not all(results))
