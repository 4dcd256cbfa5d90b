"""What a host does about deadly commands, slow reads, memory and company. The worker runs in the test's process."""

import asyncio
import gc
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from channels.layers import InMemoryChannelLayer

from lifeserver.accounts.guests import create_guest
from rooms import boards, bus, limits, tasks
from rooms.answers import Answer
from rooms.ask import REPEATS_PER_SECOND, WOKEN_TOGETHER, RoomClient, Unreachable, ask
from rooms.commands import Order, parse_command
from rooms.hosting import alarms, host, leases, reports, resources, thumbnails
from rooms.hosting.resources import Resources
from rooms.hosting.worker import Worker
from rooms.machine.room import RoomMachine
from rooms.messages import ApplyCommands, BoardCopy, GetBoard
from rooms.models import Room

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def worker(monkeypatch):
    layer, worker = InMemoryChannelLayer(), Worker()
    monkeypatch.setattr(bus, "get_channel_layer", lambda: layer)
    monkeypatch.setattr(tasks, "worker", worker)
    return worker


def new_room(**shape):
    return boards.create_room(create_guest(), boards.new_board(None, asker="", **shape)).pk


def run(worker, scenario):
    async def hosted():
        async with asyncio.timeout(120), worker.open():
            await scenario()

    with ThreadPoolExecutor(1) as thread:  # Playwright may have a loop running in this one
        thread.submit(asyncio.run, hosted()).result()


async def send(room, *commands):
    orders = [Order(1, "Ada", parse_command(command)) for command in commands]
    while True:
        try:
            return await ask(room, ApplyCommands(orders), list[Answer])
        except Unreachable:
            continue


async def until(condition):
    while not condition():
        await asyncio.sleep(0.02)


def test_a_command_that_kills_its_hosts_is_refused_and_those_beside_it_are_not(worker, monkeypatch):
    room, apply, crashes = new_room(), RoomMachine.apply, []

    def fatal(self, order, *frame):
        if order.command.id == "poison" and order.key not in self.receipts:
            crashes.append(order)
            Room.objects.update(leased_until=leases.Now())  # only to spare the wait for the lease
            raise SystemError  # from outside the machine's own guard, so the host dies with its lease unreturned
        return apply(self, order, *frame)

    async def scenario():
        paints = ({"type": "paint", "cells": [[x, 0]], "id": id} for x, id in enumerate(["before", "poison", "after"]))
        answers = await send(room, *paints)
        assert [answer.get("code", answer.get("population")) for answer in answers] == [1, "failed", 2]

    monkeypatch.setattr(RoomMachine, "apply", fatal)
    run(worker, scenario)
    assert len(crashes) == limits.MAX_CRASHES


def test_commands_are_answered_while_a_copy_is_being_encoded(worker, monkeypatch):
    room, encode, has_begun, may_end = new_room(), reports.board_copy, threading.Event(), threading.Event()

    def slow(*arguments):
        has_begun.set()
        may_end.wait(60)
        return encode(*arguments)

    async def scenario():
        copying = asyncio.create_task(ask(room, GetBoard(), BoardCopy))
        await until(has_begun.is_set)
        assert (await send(room, {"type": "paint", "cells": [[0, 0]]}))[0]["population"] == 1
        assert not copying.done()
        may_end.set()
        assert (await copying).summary.population == 0

    monkeypatch.setattr(reports, "board_copy", slow)
    run(worker, scenario)


def test_a_paused_room_keeps_to_the_workers_memory_and_a_sleeping_one_holds_none(worker, settings, monkeypatch):
    monkeypatch.setattr(limits, "COMMAND_SECONDS", 100)
    room = new_room(rule="B2/S", topology="infinite")

    async def scenario():
        *_, stepped = await send(room, {"type": "randomize"}, {"type": "step", "generations": 64})
        await until(lambda: worker.resources.cache_bytes.get(room, 0) > 2**18)
        settings.PLANE_BYTES_PER_WORKER = 2**18
        await until(lambda: worker.resources.cache_bytes[room] <= 2**18)
        assert (await send(room, {"type": "pause"}))[0]["population"] == stepped["population"]

        board = weakref.ref(worker.hosts[room].room.board)
        settings.ROOM_IDLE_SECONDS = 0
        await until(lambda: not worker.claimed)
        assert board() is None

    gc.disable()  # a worker collects cycles only rarely
    try:
        run(worker, scenario)
    finally:
        gc.enable()


def test_a_busy_workers_rooms_wake_together_and_all_keep_running(worker, monkeypatch):
    monkeypatch.setattr(host, "BUSY_ROOMS", 2)
    monkeypatch.setattr(alarms, "WOKEN_TOGETHER", 2)
    rooms, acquire, batches = [new_room(width=16, height=16) for _ in range(30)], leases.acquire, []
    monkeypatch.setattr(leases, "acquire", lambda wanted, name: batches.append(len(wanted)) or acquire(wanted, name))

    async def scenario():
        await asyncio.gather(*(send(room, {"type": "play"}) for room in rooms))
        await until(lambda: all(worker.hosts[room].broadcast.position.frame > 5 for room in rooms))
        assert worker.resources.alarms.slots
        assert (await send(rooms[0], {"type": "paint", "cells": [[0, 0]]}))[0]["population"] == 1

    run(worker, scenario)
    assert max(batches) == WOKEN_TOGETHER
    assert all(room.summary["generation"] and not room.holder for room in Room.objects.all())


def test_a_full_worker_takes_no_more_rooms(worker, settings):
    settings.ROOMS_PER_WORKER, rooms = 2, [new_room() for _ in range(3)]

    async def scenario():
        await worker.host(rooms)
        await worker.host(rooms)
        assert worker.claimed == set(rooms[:2])

    run(worker, scenario)
    assert Room.objects.get(pk=rooms[2]).epoch == 0


def test_rooms_that_are_due_together_leave_the_loop_free_between_them():
    async def rounds_of_waking():
        clock, events = alarms.Alarms(), [asyncio.Event() for _ in range(3 * alarms.WOKEN_TOGETHER)]
        waiting, woken = asyncio.gather(*(clock.wait(event, 0) for event in events)), set()
        while not waiting.done():
            woken.add(sum(event.is_set() for event in events))
            await asyncio.sleep(0)
        return woken

    with ThreadPoolExecutor(1) as thread:
        woken = thread.submit(asyncio.run, rounds_of_waking()).result()
    assert woken == {count * alarms.WOKEN_TOGETHER for count in range(4)}


def test_rooms_queue_for_their_thumbnails(monkeypatch):
    clock, shared, room = SimpleNamespace(monotonic=lambda: now), Resources(), SimpleNamespace(version="1.0")
    monkeypatch.setattr(thumbnails, "time", clock)
    drawers, due = [thumbnails.Thumbnailer(None, shared) for _ in range(100)], []
    for turn in (0, 1.5, 99.5):
        now = 1 + turn * thumbnails.WORKER_SECONDS
        due.append(sum(drawer.is_due(room) for drawer in drawers))
    assert due == [1, 2, 100]


def test_rooms_that_have_run_for_long_share_the_time_that_their_replay_may_take(worker, monkeypatch):
    monkeypatch.setattr(host, "CHECKPOINT_SECONDS", 1000)
    rooms = [new_room(), new_room()]

    def checkpoints(room):
        return sum(entry.action == "checkpoint" for entry in worker.hosts[room].room.history.entries)

    async def scenario():
        for room in rooms:
            await send(room, {"type": "play"})
        await until(lambda: len(worker.resources.running) == 2)
        for room in rooms:
            worker.hosts[room].computed.seconds = 600
        worker.hosts[rooms[0]].shares_at = 0
        await until(lambda: checkpoints(rooms[0]))
        await send(rooms[1], {"type": "paint", "cells": [[0, 0]]})
        assert [checkpoints(room) for room in rooms] == [1, 0]

    run(worker, scenario)


def test_questions_to_many_silent_rooms_are_repeated_rarely(worker, monkeypatch):
    pauses = []

    async def listen(replies, seconds):
        pauses.append(seconds)
        await asyncio.Event().wait()

    async def scenario():
        asking = [asyncio.create_task(ask(room, GetBoard(), BoardCopy)) for room in range(500)]
        await until(lambda: len(pauses) == len(asking))
        for task in asking:
            task.cancel()

    monkeypatch.setattr(RoomClient, "_listen", staticmethod(listen))
    run(worker, scenario)
    assert sum(1 / pause for pause in pauses) <= REPEATS_PER_SECOND


def test_a_room_is_not_charged_for_waiting_for_a_thread(worker, monkeypatch):
    room, compute, waited = new_room(), worker.resources.compute, 0
    monkeypatch.setattr(resources, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + waited))

    async def queued(*call):
        nonlocal waited
        waited += 1000
        return await compute(*call)

    async def scenario():
        await send(room, {"type": "step"})
        assert 0 < worker.hosts[room].computed.seconds < 1000 <= waited

    monkeypatch.setattr(host, "CHECKPOINT_SECONDS", 10**6)
    monkeypatch.setattr(worker.resources, "compute", queued)
    run(worker, scenario)
