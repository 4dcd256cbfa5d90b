"""List, search and filter among 50,000 patterns, over HTTP from a real `serve`, on SQLite and on PostgreSQL.

python -m benchmarks.library [sqlite] [postgresql]
"""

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
import psutil

from tests.support.deployment import Deployment

PATTERNS = 50_000
PEOPLE = 500
REQUESTS = 60
TARGET_MS = 50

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
    "apgcode=xq4_153",
    "size=large&ordering=-likes",
    "size=tiny&min_population=200",  # matches nothing, and so looks at everything
    "preset=true",
    "mine=true",
]


def fill() -> None:
    """Runs in the deployment's own `lifeserver shell`. A fifth of the patterns are not public."""
    from django.db import connection, transaction

    from lifeserver.accounts.models import User
    from patterns.models import Kind, SavedPattern

    rng = random.Random(1)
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
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum would within a minute


def measure(api: httpx.Client, processes: list[psutil.Process], address: str) -> tuple[float, float, float]:
    """Median and 95th percentile of wall time, and the servers' mean CPU time, in ms. It pages on while it can."""

    def cpu() -> float:
        return sum(sum(each.cpu_times()[:2]) for root in processes for each in (root, *root.children()))

    times, following, before = [], None, cpu()
    for _ in range(REQUESTS):
        start = time.perf_counter()
        answer = api.get(following or address)
        times.append(1000 * (time.perf_counter() - start))
        following = answer.raise_for_status().json().get("next")
    return statistics.median(times), statistics.quantiles(times, n=20)[-1], 1000 * (cpu() - before) / REQUESTS


def run(database: str) -> bool:
    make: Any = Deployment
    with tempfile.TemporaryDirectory() as folder, make(Path(folder), distributed=database == "postgresql") as served:
        served.manage("shell", "-c", "from benchmarks.library import fill; fill()")
        processes = [psutil.Process(served.webs[0].popen.pid)]
        if served.distributed:
            processes.append(
                psutil.Process(int((served.postgres.folder / "data/postmaster.pid").read_text().split()[0]))
            )
        api = httpx.Client(base_url=f"{served.url}/api/v1/")
        api.headers["Authorization"] = f"Bearer {api.post('guests/').json()['token']}"
        print(f"\n{database:45} median    p95    CPU (ms)")
        worst = 0.0
        for address in ["me/", *(f"patterns/?{query}" for query in QUERIES)]:  # me/ is the cost of any request
            median, p95, cpu = measure(api, processes, address)
            worst = max(worst, p95)
            print(f"{address:45} {median:6.1f} {p95:6.1f} {cpu:6.1f}")
    print(f"Worst p95: {worst:.1f} ms; the target is under {TARGET_MS}.")
    return worst < TARGET_MS


if __name__ == "__main__":
    results = [run(database) for database in sys.argv[1:] or ("sqlite", "postgresql")]
    sys.exit(not all(results))
