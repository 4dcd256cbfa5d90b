"""Prometheus metrics, on a port of their own so that the public one never shows them."""

import logging
from argparse import ArgumentParser
from collections.abc import Iterator

from django.conf import settings
from django.core.management import CommandError
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client import REGISTRY, CollectorRegistry, disable_created_metrics, start_http_server
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from jobs.models import Job

logger = logging.getLogger(__name__)


class JobQueue(Collector):
    """Read from the database at each scrape, so every process reports the whole deployment's."""

    def collect(self) -> Iterator[Metric]:
        unfinished = Job.objects.filter(state__in=Job.UNFINISHED)
        try:
            counts = dict(unfinished.values_list("state").annotate(Count("pk")))
            awaited = unfinished.filter(state=Job.State.QUEUED, priority__lte=Job.Priority.AWAITED)
            oldest = awaited.aggregate(oldest=Min("created"))["oldest"]
        except DatabaseError:
            return  # the other metrics matter most just now
        finally:
            connection.close()  # each scrape has a thread of its own
        jobs = GaugeMetricFamily("lifeserver_jobs", "Unfinished jobs", labels=["state"])
        for state in Job.UNFINISHED:
            jobs.add_metric([state.value], counts.get(state, 0))
        yield jobs
        waited = (timezone.now() - oldest).total_seconds() if oldest else 0
        yield GaugeMetricFamily("lifeserver_job_wait_seconds", "Age of the oldest queued job that is awaited", waited)


def add_metrics_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--metrics",
        metavar="[HOST:]PORT",
        default=settings.METRICS_ADDRESS,
        help="serve Prometheus metrics there; HOST defaults to 127.0.0.1",
    )


def serve_metrics(address: str, source: Collector = REGISTRY) -> None:
    """From a thread, for the rest of the process's life. An empty address means not at all."""
    if not address:
        return
    host, _, port = address.rpartition(":")
    disable_created_metrics()  # type: ignore[no-untyped-call]
    registry = CollectorRegistry()
    registry.register(source)
    registry.register(JobQueue())
    try:
        server, _ = start_http_server(int(port), host.strip("[]") or "127.0.0.1", registry)
    except (OSError, OverflowError, ValueError) as error:
        raise CommandError(f"Cannot serve metrics on {address}: {error}") from None
    logger.info("Metrics are at http://%s:%d/metrics", host or "127.0.0.1", server.server_port)
