import asyncio
import logging
import signal
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from engine.warm import warm_up
from lifeserver.working import take_tasks, working

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Host rooms and run jobs for the web processes that share REDIS_URL and DATABASE_URL."

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("Set REDIS_URL. Without Redis there is no need of a worker: `serve` does it all.")
        warm_up()
        asyncio.run(self.work())

    async def work(self) -> None:
        stopping, loop = asyncio.Event(), asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))
        async with working():
            logger.info("Worker is ready")
            await take_tasks(until=stopping)
