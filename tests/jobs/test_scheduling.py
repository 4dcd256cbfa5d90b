"""Who gets the short lane, and what is left for idle jobs."""

from datetime import UTC, datetime

from jobs.models import Job
from jobs.scheduling import Slot, has_overstayed, has_room_for_idle, long_lane_takes, next_in_short_lane

NOW = 1000


def job(asker, age=0.0, priority=Job.Priority.AWAITED, spent=0):
    return Job(asker=asker, priority=priority, spent=spent, created=datetime.fromtimestamp(NOW - age, UTC))


def request(asker, age=0.0, spent=0):
    return job(asker, age, Job.Priority.BLOCKING, spent)


def lane(seconds, *jobs):
    return [Slot(each, NOW - seconds, is_long=False) for each in jobs]


def test_a_newcomer_goes_before_a_backlog_from_many_people():
    backlog, newcomer = [request(f"guest {number}", age=5) for number in range(50)], request("ada")
    slots = lane(0.3, request("one", age=5), request("two", age=5))
    assert next_in_short_lane([*backlog, newcomer], slots, NOW) == (newcomer, slots[0])


def test_a_new_uploads_analysis_goes_before_a_backlog_of_polled_jobs():
    analysis = job("uploads:1", priority=Job.Priority.BACKGROUND)
    assert next_in_short_lane([job("guest", age=5), analysis], [], NOW) == (analysis, None)


def test_one_who_keeps_sending_goes_after_one_who_asked_once():
    flood, patient = [request("mallory") for _ in range(20)], job("ada", age=1)
    slots = lane(0.3, request("mallory", age=0.3), request("mallory", age=0.3))
    assert next_in_short_lane([*flood, patient], slots, NOW)[0] == patient


def test_a_job_that_has_only_just_begun_is_left_alone():
    assert next_in_short_lane([request("ada")], lane(0.1, job("one", age=5), job("two", age=5)), NOW) is None


def test_a_backlog_does_not_displace_the_newcomer_until_that_proves_long():
    backlog, newcomers = [request("guest", age=5)], (request("ada", age=3), request("bob", age=3))
    assert next_in_short_lane(backlog, lane(1.5, *newcomers), NOW) is None
    assert next_in_short_lane(backlog, lane(2.5, *newcomers), NOW)


def test_a_pages_thumbnails_do_not_displace_each_other():
    assert next_in_short_lane([request("ada")], lane(1, request("ada", age=1), request("ada", age=1)), NOW) is None


def test_long_requests_take_turns_and_do_not_displace_each_other():
    slots, tried = lane(10, request("one"), request("two")), request("three", spent=3)
    assert next_in_short_lane([tried], slots, NOW) is None
    assert next_in_short_lane([tried], slots[:1], NOW) == (tried, None)


def test_a_polled_job_makes_way_before_a_request_does():
    slots = lane(3, request("one", age=5), job("two", age=5))
    assert next_in_short_lane([request("ada")], slots, NOW)[1] is slots[1]
    assert [has_overstayed(slot, NOW) for slot in slots] == [False, True]


def running(*priorities):
    return [Slot(job("ada", priority=priority), NOW, is_long=True) for priority in priorities]


def test_idle_jobs_take_nothing_from_the_long_lane_and_never_enter_it():
    assert long_lane_takes(running(*[Job.Priority.IDLE] * 4), 4) == (Job.Priority.BULK, [])


def test_idle_jobs_leave_cores_to_rooms_and_other_jobs_but_one_always_runs():
    def most_idle(others, size, cores):
        slots = running(*[Job.Priority.AWAITED] * others)
        while has_room_for_idle(slots, size, cores):
            slots += running(Job.Priority.IDLE)
        return len(slots) - others

    assert [most_idle(0, 4, cores) for cores in (1, 2, 3, 64)] == [1, 1, 2, 2]
    assert [most_idle(others, 16, 8) for others in (0, 2, 16)] == [7, 5, 1]


def test_bulk_jobs_take_half_of_the_long_lane_and_hold_up_neither_an_upload_nor_what_is_awaited():
    bulk, background, awaited = Job.Priority.BULK, Job.Priority.BACKGROUND, Job.Priority.AWAITED
    lanes = [[bulk], [bulk, bulk], [bulk, bulk, background], [bulk, background], [background, background]]
    assert [long_lane_takes(running(*each), 4)[0] for each in lanes] == [bulk, background, awaited, awaited, awaited]
    assert long_lane_takes(running(bulk), 2)[0] == awaited
