import time

from taskiq import async_shared_broker

from rooms.hosting.worker import worker

STALE_SECONDS = 60


@async_shared_broker.task(task_name="host_room", queue_name="rooms")
async def host_room(room_id: int, asked_at: float) -> None:
    """Host a room until it falls asleep, unless someone else does."""
    # Requests pile up while no worker runs. Whoever still wants the room has asked again since.
    if time.time() - asked_at < STALE_SECONDS:
        await worker.host(room_id)
