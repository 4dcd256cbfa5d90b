"""What becomes of challenges and attempts as people come and go."""

import pytest

from play.challenges.making import load_course
from play.challenges.models import Attempt, Challenge
from rooms.models import Room
from tests.support.people import MARKUP, PASSWORD, account_client, guest_client

pytestmark = pytest.mark.django_db


def make(client, **fields):
    body = {"name": "Keep still", "goal": {"type": "is", "kind": "still life"}, **fields}
    return client.post("/api/v1/challenges/", body, "application/json").json()["slug"]


def begin(client, slug):
    return client.post(f"/api/v1/challenges/{slug}/attempts/")


def test_a_guest_who_logs_in_keeps_their_challenges_their_rooms_and_all_their_progress():
    load_course()
    account, guest = account_client("ada"), guest_client()
    older, newer = (begin(client, "birth").json()["slug"] for client in (account, guest))
    Attempt.objects.filter(room__slug=older).update(solved_at="2024-01-01T00:00Z")
    slug = make(guest)
    pupils_room = begin(guest_client(), slug).json()["slug"]
    guest.post("/accounts/login/", {"login": "ada", "password": PASSWORD})
    assert guest.get("/c/birth").url == f"/r/{newer}"
    assert guest.get("/api/v1/challenges/birth/").json()["solved"]
    for page in (f"/c/{slug}/wall", f"/r/{pupils_room}", f"/api/v1/rooms/{older}/challenge/"):
        assert account.get(page).status_code == 200


def test_an_account_takes_its_challenges_and_their_rooms_with_it():
    teacher, pupil = account_client("ada"), guest_client()
    slug = make(teacher)
    begin(pupil, slug), begin(teacher, slug)
    teacher.person.delete()
    assert (Challenge.objects.count(), Attempt.objects.count(), Room.objects.count()) == (0, 0, 0)


def test_a_full_class_takes_nobody_new_but_its_teacher(monkeypatch):
    monkeypatch.setattr("play.challenges.limits.MAX_PUPILS", 1)
    teacher, first, second = guest_client(), guest_client(), guest_client()
    slug = make(teacher)
    assert [begin(client, slug).status_code for client in (first, second, first, teacher)] == [201, 409, 200, 201]
    assert len(teacher.get(f"/api/v1/challenges/{slug}/attempts/").json()) == 1


def test_a_teachers_words_stay_text_on_every_page():
    teacher = guest_client()
    slug = make(teacher, name=MARKUP, brief=MARKUP, hint=MARKUP)
    for page in ("/challenges", f"/c/{slug}", f"/c/{slug}/wall"):
        text = teacher.get(page).text
        assert ("&lt;script&gt;alert" in text, "<script>alert" in text) == (True, False)
