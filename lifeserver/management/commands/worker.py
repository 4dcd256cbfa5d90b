import asyncio
import logging
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from lifeserver import health, startup
from lifeserver.metrics import add_metrics_option, serve_metrics
from lifeserver.working import in_background, take_tasks, working

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Host rooms and run jobs for the web processes that share REDIS_URL and DATABASE_URL."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        add_metrics_option(parser)

    def handle(self, *args: Any, metrics: str, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("Set REDIS_URL. Without Redis there is no need of a worker: `serve` does it all.")
        with startup.lifetime():
            serve_metrics(metrics)
            startup.prepare_database()
            startup.load_engine()
            asyncio.new_event_loop().run_until_complete(self.work())  # `asyncio.run` would wait for every thread

    async def work(self) -> None:
        stopping = startup.stop_signal()
        async with working():
            health.beat()
            logger.info("Worker is ready")
            with in_background(health.keep_beating()):
                await take_tasks(until=stopping)
            logger.info("Stopping")
