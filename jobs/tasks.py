from collections.abc import Callable

from taskiq import async_shared_broker

listeners: set[Callable[[], None]] = set()  # the job runners of this process


@async_shared_broker.task(task_name="jobs.look_for_jobs", queue_name="jobs")
async def look_for_jobs() -> None:
    """Say that a job is waiting. Runners also look unasked, so a lost message costs a second and no more."""
    for wake in listeners:
        wake()
