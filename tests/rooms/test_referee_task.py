import asyncio
from types import SimpleNamespace

from rooms.hosting import referee_task
from rooms.machine.referee import Referee


def orders_from(*referees):
    """Follow each referee in turn, and the last until it gives an order."""

    async def follow():
        orders = []
        task = referee_task.RefereeTask(1, orders.append)
        for referee in referees:
            task.follow(room := SimpleNamespace(referee=referee, board=None))
        while task.is_running or not orders:
            await asyncio.sleep(0)
            task.follow(room)
        return orders

    return asyncio.run(follow())


class Speaker(Referee, frozen=True):
    """Its task says the first of its lines, or fails if that is None."""

    lines: list

    async def task(self, room_id, board):
        return self.lines.pop(0).upper()


def test_only_the_latest_referees_task_gives_an_order_and_only_once():
    assert orders_from(Speaker(["old"]), Speaker(["new", "again"])) == ["NEW"]


def test_a_task_that_fails_is_started_again(monkeypatch):
    monkeypatch.setattr(referee_task, "RETRY_SECONDS", 0)
    assert orders_from(Speaker([None, "second try"])) == ["SECOND TRY"]
