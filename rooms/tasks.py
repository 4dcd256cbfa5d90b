import time

from taskiq import async_shared_broker

from rooms.hosting.worker import worker

STALE_SECONDS = 60


@async_shared_broker.task(task_name="host_rooms", queue_name="rooms")
async def host_rooms(room_ids: list[int], asked_at: float) -> None:
    """Have this worker host the rooms until they fall asleep, unless someone else does."""
    # Requests pile up while no worker runs. Whoever still wants a room has asked again since.
    if time.time() - asked_at < STALE_SECONDS:
        await worker.host(room_ids)
